"""Against R 4.2.2 with emmeans 1.8.4. tests/data/statistics.R prints the expected values."""

from itertools import combinations

import numpy as np
import pytest
from conftest import score

import rootknot

GALLS = {
    "A": [2, 5, 0, 3],
    "B": [6, 14, 4, 9],
    "C": [18, 35, 12, 22],
    "D": [60, 41, 30, 95],
    "E": [150, 210, 88, 170],
}
LOST = {"A2", "C3", "C4", "E1"}
CASES = {
    "balanced": {
        "df": [3, 4, 12],
        "sum_sq": [3.058811, 37.528924, 1.034096],
        "p": [0.00067507, 2.543e-09],
        "adjusted_mean": [1.91295063, 7.51216093, 20.2658048, 51.5476155, 147.392305],
        "p_vs_check": [1.0550375e-09, 3.0881084e-08, 1.4577105e-06, 3.0864998e-04],
        "alike": set(),
    },
    "unbalanced": {
        "df": [3, 4, 8],
        "sum_sq": [5.7593229, 29.3860427, 0.7712544],
        "p": [0.00045552, 2.0951e-06],
        "adjusted_mean": [1.52241476, 7.51216093, 21.7678789, 51.5476155, 145.871352],
        "p_vs_check": [1.2893045e-06, 7.4279161e-06, 6.0553936e-04, 2.8009271e-03],
        "alike": {"CD"},  # and BC differ, at p = 0.048
    },
    "unbalanced, no blocks": {
        "df": [4, 11],
        "sum_sq": [32.854261, 3.062359],
        "p": [7.9355e-06],
        "adjusted_mean": [1.28942849, 7.51216093, 25.1533937, 51.5476155, 146.533119],
        "p_vs_check": [4.1328352e-06, 6.1478212e-05, 8.4591276e-03, 2.6438043e-02],
        "alike": {"BC", "CD", "DE"},  # and AB differ, at p = 0.048
    },
}


def _scored(plant, lost=(), blocks=True, spreads=(0,)):
    sheet = f"plant,cultivar,{'block' if blocks else 'bench'}\n"
    for cultivar, counts in GALLS.items():
        for block, galls in enumerate(counts, 1):
            for number, spread in enumerate(spreads):
                sheet += f"{cultivar}{block}x{number},{cultivar},{block}\n"
                if f"{cultivar}{block}" not in lost:
                    plant(f"{cultivar}{block}x{number}.png", galls + spread * (galls > 0))
    score("--check", "E", sheet=sheet)
    return rootknot.load("out")


@pytest.mark.parametrize(
    ("case", "layout"),
    [
        ("balanced", {}),
        ("balanced", {"spreads": (-1, 1)}),  # plants in a block are subsamples of a plot
        ("unbalanced", {"lost": LOST}),
        ("unbalanced, no blocks", {"lost": LOST, "blocks": False}),
    ],
)
def test_anova_means_and_comparisons(plant, case, layout):
    report, expected = _scored(plant, **layout), CASES[case]
    anova, table = report.statistics, report.cultivars.set_index("cultivar").sort_index()
    for name in ("df", "sum_sq", "p", "adjusted_mean", "p_vs_check"):
        found = (anova if name in anova else table)[name].dropna().tolist()
        assert found == pytest.approx(expected[name], rel=1e-4, abs=0), name
    letters = table["letters"]
    alike = {a + b for a, b in combinations(GALLS, 2) if set(letters[a]) & set(letters[b])}
    assert alike == expected["alike"]
    cultivar_ms, error_ms = np.divide(expected["sum_sq"], expected["df"])[-2:]
    assert anova["repeatability"].max() == pytest.approx(1 - error_ms / cultivar_ms)
    interval = table.loc["D", ["se", "ci_low", "ci_high"]].tolist()
    assert interval == pytest.approx([14.25073098, 11.14781386, 101.85218614])


def test_no_replication_no_test(plant):
    plant.cultivars(A=[5], B=[200])
    assert "not replicated" in score()
    report = rootknot.load("out")
    assert report.statistics.empty
    assert report.cultivars[["se", "letters", "p_vs_check"]].isna().all(axis=None)
    assert report.cultivars["borderline"].tolist() == ["yes", "yes"]


def test_many_cultivars_are_compared_with_the_check_instead_of_lettered(plant):
    plant.cultivars(**{f"L{n}x": [n, n + 2] for n in range(40)})
    score("--check", "L39x")
    table = rootknot.load("out").cultivars
    assert table["letters"].isna().all()
    assert table["p_vs_check"].count() == 39
