"""Classes, and when they are withheld."""

from pathlib import Path

import pytest
from conftest import by, rows, score


def _cultivars():
    return by("out/cultivars.csv", "cultivar")


def test_the_edges_of_the_default_scale(plant):
    edges = {0: 0, 1: 1, 2: 1, 3: 2, 10: 2, 11: 3, 30: 3, 31: 4, 100: 4, 101: 5}
    for galls in edges:
        plant(f"{galls}.png", galls)
    assert "provisional" in score()
    plants = by("out/plants.csv", "plant")
    assert {int(name): int(row["gall_index"]) for name, row in plants.items()} == edges
    assert [plants[name]["resistance"] for name in ("0", "2", "10", "30", "100", "101")] == [
        "no galls seen",
        "highly resistant",
        "resistant",
        "moderately resistant",
        "susceptible",
        "highly susceptible",
    ]


def test_a_cultivar_is_classed_by_its_unrounded_mean_count(plant):
    plant.cultivars(Mixed=[0, 0, 120], Edge=[10, 10, 11], Sure=[60, 61, 62], Check=[150, 200, 250])
    score("--check", "check")
    table = _cultivars()
    assert [(name, row["rank"], row["borderline"]) for name, row in table.items()] == [
        ("Edge", "1", "yes"),
        ("Mixed", "2", "yes"),
        ("Sure", "3", "yes"),  # the error is pooled, and Mixed makes it large
        ("Check", "4", "yes"),
    ]
    assert table["Edge"]["resistance"] == "moderately resistant"
    names = "resistance", "mean_galls", "mean_index", "disease_index", "percent_of_check"
    assert [table["Mixed"][name] for name in names] == ["susceptible", "40", "1.67", "33.3", "20"]


@pytest.mark.parametrize("options", [(), ("--check", "B")])
def test_a_weak_check_withholds_every_class(plant, options):
    plant.cultivars(A=[1, 3], B=[25, 35])
    assert "inoculation probably failed" in score(*options)
    for row in rows("out/plants.csv") + rows("out/cultivars.csv"):
        assert row["resistance"] == ""
    assert _cultivars()["B"]["mean_galls"] == "30"


def test_fused_galls_never_make_a_cultivar_resistant(plant):
    plant.cultivars(A=[4, 6, 5], B=[70, 80], Check=[150, 160])
    plant("A/fused.png", 8, ["fused"])
    plant("B/fused.png", 60, ["fused"])
    score()
    plants, table = by("out/plants.csv", "plant"), _cultivars()
    assert (plants["A/fused"]["galls"], plants["A/fused"]["resistance"]) == ("8", "")
    assert plants["B/fused"]["resistance"] == table["B"]["resistance"] == "susceptible"
    assert (table["A"]["resistance"], table["A"]["rank"], table["A"]["flags"]) == (
        "",
        "",
        "fused_galls",
    )


def test_excluding_a_fused_plant_does_not_make_its_cultivar_resistant(plant):
    plant.cultivars(A=[4, 6], Check=[150, 160])
    plant("A/fused.png", 8, ["fused"])
    plant.review("A/fused.png", excluded="cannot be counted")
    score()
    assert (_cultivars()["A"]["plants"], _cultivars()["A"]["resistance"]) == ("2", "")


def test_confirming_a_rootless_photo_gives_no_zero(plant):
    plant("a.png", 0, ["no_root"])
    plant.review("a.png", confirmed=True)
    score(status=2)
    assert rows("out/plants.csv")[0]["galls"] == ""


@pytest.mark.parametrize(("flag", "galls"), [("blurred", 90), ("fused", 4)])
def test_one_flagged_plant_does_not_vouch_for_a_weak_check(plant, flag, galls):
    plant.cultivars(A=[1, 2], Check=[5, 6])
    plant("Check/odd.png", galls, [flag])
    assert "inoculation probably failed" in score("--check", "Check")
    assert (_cultivars()["A"]["resistance"], _cultivars()["A"]["rank"]) == ("", "")


def test_folders_of_controls_stay_out_of_the_means(plant):
    counts = {"Mi/A/1": 50, "Mi/A/2": 52, "Mock/A/1": 0, "Uninoculated/1": 0, "Control/A/1": 0}
    for name, galls in (counts | {"Mi/A/controls/1": 0}).items():
        plant(f"{name}.png", galls)
    assert "controls (4)" in score()
    assert {name: row["mean_galls"] for name, row in _cultivars().items()} == {"A": "51"}


def test_a_stunted_root_is_not_resistant(plant):
    plant.cultivars(A=[40, 45], Check=[150, 160])
    plant("A/stunted.png", 2, area=1e4)
    score()
    stunted = by("out/plants.csv", "plant")["A/stunted"]
    assert (stunted["flags"], stunted["resistance"]) == ("small_root", "")
    assert _cultivars()["A"]["resistance"] == ""  # it alone would pull the mean under 30


def test_treatments_stay_apart_and_controls_out_of_the_means(plant):
    sheet = "plant,cultivar,treatment\ndead,A,Mi\n"
    trial = {
        "Mi": (4, 6, 200, 100),
        "Mj": (50, 70, 80, 40),
        "Mock": (0, 1, 0, 0),
        "water": (0, 0, 0, 3),
    }
    for treatment, counts in trial.items():
        for number, (cultivar, galls) in enumerate(zip("AABB", counts, strict=True)):
            plant(f"{treatment}{number}.png", galls)
            sheet += f"{treatment}{number},{cultivar},{treatment}\n"
    assert "controls (8)" in score("--control", "Water", "--check", "B", sheet=sheet)
    names = "treatment", "cultivar", "plants_planned", "plants", "mean_galls", "percent_of_check"
    assert [[row[name] for name in names] for row in rows("out/cultivars.csv")] == [
        ["Mi", "A", "3", "2", "5", "3.3"],
        ["Mi", "B", "2", "2", "150", "100"],
        ["Mj", "A", "2", "2", "60", "100"],
        ["Mj", "B", "2", "2", "60", "100"],
    ]


SCALE = """
name = "Our own"
source = "Lab manual"
trait = "{}"
classes = [
    {{ index = 1, up_to = 7, name = "good", resistant = true }},
    {{ index = 2, name = "bad", resistant = false }},
]
"""


@pytest.mark.parametrize(
    ("trait", "classes"),
    [
        ("galls", ["bad", "bad", "bad"]),
        ("percent_of_check", ["good", "bad", "bad"]),
        ("galled_area_pct", ["bad", "good", "bad"]),
    ],
)
def test_a_labs_own_scale(plant, trait, classes):
    for name, galls, galled in [("A", 14, 0.1), ("B", 15, 0.065), ("C", 200, 0.2)]:
        plant(f"{name}/1.png", galls, galled=galled)
    Path("scale.toml").write_text(SCALE.format(trait))
    score("--scale", "scale.toml", "--check", "C")
    assert [_cultivars()[name]["resistance"] for name in "ABC"] == classes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SCALE.format("eggs"), "trait"),
        (SCALE.format("galls").replace("up_to = 7,", ""), "needs an `up_to`"),
        (SCALE.format("percent_of_check"), "--check"),
        ("name = ", "TOML"),
    ],
)
def test_a_bad_scale_is_named(plant, text, cause):
    plant("a.png", 1)
    Path("scale.toml").write_text(text)
    assert cause in score("--scale", "scale.toml", status=2)
