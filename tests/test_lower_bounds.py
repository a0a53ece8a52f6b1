"""A count that may be too low never makes a cultivar look better."""

import pytest
from conftest import by, rows, score
from openpyxl import load_workbook

RANKING = ["rank", "letters", "p_vs_check", "percent_of_check", "mean_index", "disease_index"]


@pytest.fixture
def others(plant):
    plant.cultivars(Low=[20, 22, 25], Mid=[55, 60, 65], Check=[180, 200, 220])


def _cultivars():
    return by("out/cultivars.csv", "cultivar")


@pytest.mark.parametrize("flag", ["fused", "tangled", "cut_off", "blurred"])
def test_a_cultivar_of_flagged_roots_is_not_ranked_tested_or_charted(plant, others, flag):
    for galls in (1, 4, 7):
        plant(f"X/{galls}.png", galls, [flag])
    score("--check", "Check")
    row = _cultivars()["X"]
    assert row["mean_galls"] == "4"
    assert [row[name] for name in [*RANKING, "resistance", "ci_high"]] == [""] * 8
    assert [name for name, own in _cultivars().items() if own["letters"] == "a"] == ["Low"]
    for own in rows("out/plants.csv")[-3:]:
        assert (own["galls"] != "", own["gall_index"], own["percent_of_check"]) == (True, "", "")
    for own in rows("out/traits.csv"):
        if own["cultivar"] == "X" and own["trait"].startswith("gall"):
            assert own["letters"] == own["p_vs_check"] == own["percent_of_check"] == ""
    book = load_workbook("out/report.xlsx")
    assert book["Cultivars"]._charts[0].series[0].val.numRef.f.endswith("$6")
    assert book["Table"]["B5"].value in ("≥ 4.0", "(4.0)")


@pytest.mark.parametrize("flag", ["tangled", "cut_off", "blurred"])
def test_one_flagged_root_does_not_pull_its_cultivar_down(plant, others, flag):
    plant.cultivars(X=[66, 70])
    plant("X/low.png", 7, [flag])
    score()
    row = _cultivars()["X"]
    assert (row["mean_galls"], row["rank"], row["flags"]) == ("68", "3", "plants_left_out")


def test_a_fused_root_is_neither_averaged_in_nor_forgotten(plant, others):
    plant.cultivars(X=[36, 40])
    plant("X/fused.png", 7, ["fused"])
    score("--check", "Check")
    row = _cultivars()["X"]
    assert (row["mean_galls"], row["resistance"], row["flags"]) == (
        "38",
        "susceptible",
        "fused_galls",
    )
    assert [row[name] for name in RANKING] == [""] * 6
    assert float(row["galled_area_pct"]) > 15


def test_the_worst_cultivar_stays_the_check_with_one_fused_root(plant, others):
    plant("Check/fused.png", 90, ["fused"])
    score("--check", "Check")
    table = _cultivars()
    assert (table["Check"]["rank"], table["Mid"]["percent_of_check"]) == ("3", "30")
    assert table["Mid"]["p_vs_check"] != ""


@pytest.mark.parametrize("options", [(), ("--check", "Fused")])
@pytest.mark.parametrize("counts", [(7, 11, 18), (40, 50, 60)])
def test_nothing_is_compared_with_a_fused_check_though_it_shows_infection(plant, options, counts):
    plant.cultivars(Line=[20, 21, 23])
    for galls in counts:
        plant(f"Fused/{galls}.png", galls, ["fused"])
    message = score(*options)
    assert ("probably failed" in message, "nothing is compared with it" in message) == (False, True)
    line = _cultivars()["Line"]
    assert (line["percent_of_check"], line["p_vs_check"]) == ("", "")
    assert line["resistance"] == "moderately resistant"
    assert {row["percent_of_check"] for row in rows("out/plants.csv")} == {""}


def test_a_check_without_a_photo_lets_nothing_be_resistant(plant):
    for name, galls in {"a1": 4, "a2": 6, "b1": 90, "b2": 95}.items():
        plant(f"{name}.png", galls)
    score("--check", "C", sheet="plant,cultivar\na1,A\na2,A\nb1,B\nb2,B\nc1,C\n")
    assert [row["resistance"] for row in rows("out/plants.csv")] == [
        "",
        "",
        *["susceptible"] * 2,
        "",
    ]
    assert (_cultivars()["A"]["resistance"], _cultivars()["A"]["flags"]) == ("", "no_check")


@pytest.mark.parametrize(
    "endings", [("_a", "_b", "_c"), ("", " (2)", " (3)"), ("-piece1", "-piece2", "-piece3")]
)
def test_pieces_are_summed_without_a_sheet(plant, endings):
    for ending, galls in zip(endings, (18, 17, 18), strict=True):
        plant(f"X/A12{ending}.png", galls)
    plant("X/A13.png", 40)
    score("--several", "pieces")
    assert {row["plant"]: row["galls"] for row in rows("out/plants.csv")} == {
        "X/A12": "53",
        "X/A13": "40",
    }
    assert "were summed" in load_workbook("out/report.xlsx")["Guide"]["A2"].value


def test_pieces_that_cannot_be_told_from_plants_are_refused(plant):
    plant.cultivars(A12_=[18, 17])
    assert "_piece1" in score("--several", "pieces", status=2)
    score()
    assert "were summed" not in load_workbook("out/report.xlsx")["Guide"]["A2"].value


@pytest.mark.parametrize("other", ["A12_2", "A12b", "A12 second"])
def test_an_unmatched_piece_withholds_the_class_without_several_too(plant, other):
    plant("A12.png", 8)
    plant(f"{other}.png", 90)
    score(sheet="plant\nA12\n")
    assert [(row["flags"], row["resistance"]) for row in rows("out/plants.csv")] == [
        ("piece_missing", "")
    ]
