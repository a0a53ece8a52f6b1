"""Against R 4.2.2 with emmeans 1.8.4. tests/data/statistics.R prints the expected values."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import REPOSITORY, rows, score

import rootknot
from rootknot.analysis.anova import analyse
from rootknot.analysis.comparisons import letters, p_against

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
        "interval": [37.164996538, 71.350377060],
    },
    "unbalanced": {
        "df": [3, 4, 8],
        "sum_sq": [5.7593229, 29.3860427, 0.7712544],
        "p": [0.00045552, 2.0951e-06],
        "adjusted_mean": [1.52241476, 7.51216093, 21.7678789, 51.5476155, 145.871352],
        "p_vs_check": [1.2893045e-06, 7.4279161e-06, 6.0553936e-04, 2.8009271e-03],
        "alike": {"CD"},  # and BC differ, at p = 0.048
        "interval": [35.7345962867, 74.167612254],
    },
    "unbalanced, no blocks": {
        "df": [4, 11],
        "sum_sq": [32.854261, 3.062359],
        "p": [7.9355e-06],
        "adjusted_mean": [1.28942849, 7.51216093, 25.1533937, 51.5476155, 146.533119],
        "p_vs_check": [4.1328352e-06, 6.1478212e-05, 8.4591276e-03, 2.6438043e-02],
        "alike": {"BC", "CD", "DE"},  # and AB differ, at p = 0.048
        "interval": [28.402032551, 92.913639651],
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
    assert interval == pytest.approx([14.25073098, *expected["interval"]])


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


def _design(plant, name, *options):
    sheet = "plant,trial,treatment,cultivar,block\n"
    for number, plot in enumerate(rows(REPOSITORY / "tests/data/designs.csv")):
        if plot["design"] == name:
            plant(f"{number}.png", int(plot["galls"]))
            sheet += "{},{trial},{treatment},{cultivar},{block}\n".format(number, **plot)
    score(*options, sheet=sheet)
    report, of_galls = rootknot.load("out"), "trait == 'galls' and trial == 'all'"
    means = report.traits.query(of_galls).sort_values(["cultivar", "treatment"])
    return report.anova.query(of_galls).set_index("source"), means, report


def _same(column, expected):
    assert column.dropna().tolist() == pytest.approx(expected, rel=1e-4, abs=0)


def test_unbalanced_seasons_are_combined(plant):
    anova, means, report = _design(plant, "seasons", "--check", "C")
    assert list(anova.index) == ["trial", "block", "cultivar", "trial × cultivar", "residual"]
    _same(anova["df"], [1, 6, 2, 2, 9])
    _same(anova["mean_square"], [1.4704794, 0.2074843, 10.5330352, 0.1378558, 0.0751307])
    _same(anova["F"], [1.4704794 / 0.2074843, 2.76164, 140.19607, 1.83488])
    _same(means["adjusted_mean"], [13.93896839, 18.28804743, 127.0099267])
    _same(means["ci_low"], [10.69164018, 13.43246938, 101.81019829])
    _same(means["p_vs_check"], [2.568448329e-07, 9.032692096e-07])
    _same(anova["repeatability"], [1 - 0.1378558 / 10.5330352])
    assert means["letters"].tolist() == ["a", "a", "b"]
    assert set(report.anova["trial"]) == set(report.traits["trial"]) == {"all", "spring", "autumn"}
    assert len(report.cultivars) == 3


def test_cultivars_that_differ_between_seasons_are_tested_against_that(plant):
    anova, means, report = _design(plant, "seasons that differ")
    assert anova.loc["cultivar", "F"] == pytest.approx(17.4680113 / 1.7195412)
    assert anova.loc["cultivar", "tested_against"] == "trial × cultivar"
    _same(means["adjusted_mean"], [14.28567232, 29.76926316, 159.24384568])
    margin = 2.776445 * (1.7195412 / 12) ** 0.5  # Student's t for its 4 degrees of freedom
    _same(means["ci_high"], np.expm1(np.array([2.72691594, 3.426516242, 5.076696691]) + margin))
    assert means["letters"].tolist() == ["a", "ab", "b"]
    assert "differ between trials" in " ".join(report.notes)


def test_treatments_are_compared_with_the_untreated(plant):
    anova, means, _ = _design(plant, "products", "--untreated", "Untreated")
    _same(anova["p"], [0.00097862, 4.9717e-07])
    _same(means["ci_high"], [78.068572098, 4.692691618, 140.370410003])
    _same(means["p_vs_check"], [1.154323236e-03, 4.240170304e-07])
    assert means["letters"].tolist() == ["b", "a", "c"]
    treated, untreated = means.iloc[:2], means["mean"].iloc[2]
    _same(means["percent_control"], (100 * (1 - treated["mean"] / untreated)).tolist())
    assert (treated["control_ci_low"] < treated["percent_control"]).all()
    assert (treated["percent_control"] < treated["control_ci_high"]).all()


def test_treatments_are_compared_within_each_cultivar(plant):
    anova, means, _ = _design(plant, "products on cultivars", "--untreated", "untreated")
    _same(anova["F"], [0.43763, 271.46521, 391.55486, 24.0986])
    _same(means["p_vs_check"], [5.784304772e-09, 4.74637113e-12, 1.560778123e-02, 1.61535622e-10])
    _same(means["ci_low"].iloc[3:], [74.435141919, 9.109126884, 104.697722882])


@pytest.mark.parametrize(
    ("factors", "trials", "interaction"),
    [
        (["cultivar"], 1, 0),
        (["cultivar"], 2, 0),
        (["cultivar"], 3, 1),
        (["cultivar", "treatment"], 1, 0),
    ],
)
def test_trials_with_no_true_difference_give_about_5_percent_false_findings(
    factors, trials, interaction
):
    rng, found = np.random.default_rng(0), []
    levels = {"trial": range(trials), "block": range(4), "cultivar": range(5)}
    levels["treatment"] = range(len(factors))
    plots = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    plots = plots.drop(index=[3, 7])
    for _ in range(300):
        effects = rng.normal(0, 0.3, (trials, 4))[plots["trial"], plots["block"]]
        effects += interaction * rng.normal(0, 0.6, (trials, 5))[plots["trial"], plots["cultivar"]]
        galls = rng.poisson(60 * np.exp(effects + rng.normal(0, 0.4, len(plots))))
        anova = analyse(plots, np.log1p(galls), factors)
        family = np.arange(len(anova.means.means))
        found.append(
            [
                anova.table.set_index("source").loc["cultivar", "p"] < 0.05,
                p_against(anova.means, family[1:], 0).min() < 0.05,
                not set.intersection(*map(set, letters(anova.means, family))),
            ]
        )
    assert np.mean(found, 0) == pytest.approx([0.05] * 3, abs=0.035)


def test_only_a_named_check_is_tested_against(plant):
    plant.cultivars(A=[40, 45, 50], B=[90, 100, 120])
    score()
    table = rootknot.load("out").cultivars
    assert (table["p_vs_check"].count(), table["letters"].tolist()) == (0, ["a", "b"])


def test_intervals_rest_on_the_pooled_error(plant):
    plant.cultivars(Edge=[3, 3], Mid=[45, 60], Check=[129, 237])
    score()
    table = rootknot.load("out").cultivars.set_index("cultivar")
    assert (table.loc["Edge", "ci_low"] < 2, table.loc["Edge", "borderline"]) == (True, "yes")
    assert 80 < table.loc["Check", "ci_low"] < table.loc["Check", "ci_high"] < 350


def test_the_tests_are_of_the_trait_that_the_scale_reads(plant):
    for name, galls, galled in [
        ("A1", 200, 0.02),
        ("A2", 210, 0.03),
        ("B1", 205, 0.12),
        ("B2", 204, 0.13),
    ]:
        plant(f"{name[0]}/{name}.png", galls, galled=galled)
    classes = '[{index=0,up_to=7,name="a",resistant=true},{index=1,name="b",resistant=false}]'
    Path("area.toml").write_text(
        f'name="x"\nsource="y"\ntrait="galled_area_pct"\nclasses={classes}'
    )
    score("--scale", "area.toml", "--check", "B")
    best = rootknot.load("out").cultivars.iloc[0]
    assert best["ci_low"] < 2.5 < best["ci_high"] < 7
    assert (best["letters"], best["p_vs_check"] < 0.02, best["borderline"]) == ("a", True, "no")
