"""How much of a leaf is diseased, from the photo to the class."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from conftest import REPOSITORY, by, rows, run, score
from PIL import Image
from reviewing import edit, saved

import rootknot
from rootknot.detection.boxes import ious
from rootknot.detection.lesions import lesions_of
from rootknot.simulation.leaves import leafy

SCALE = ["--scale", REPOSITORY / "sample_sheets/severity.toml"]
SHEET = "plant,cultivar\n" + "".join(f"{c}{n},{c}\n" for c in "ABC" for n in (1, 2))


def _leaves(*options, **more):
    return score(*options, command="leaves", **more)


def _trial(plant, folder="", **percents):
    for cultivar, own in percents.items():
        for number, percent in enumerate(own, 1):
            plant.leaves(f"{folder}{cultivar}{number}.png", 0, 2, 0, 0, percents=[percent] * 2)


@pytest.mark.parametrize("radius", [0, 10, 22, 33])
@pytest.mark.parametrize("ground", [(20, 20, 20), (200, 180, 90)])
def test_yellow_patches_on_green_are_measured_without_the_ground(radius, ground):
    leaf, patches = np.zeros((2, 900, 1200), np.uint8)
    cv2.ellipse(leaf, (600, 450), (480, 360), 0, 0, 360, (1,), cv2.FILLED)
    for x, y in np.ndindex(15, 12) if radius else ():
        cv2.circle(patches, (80 * x, 80 * y), radius, (1,), cv2.FILLED)
    rgb = np.array([ground, (55, 125, 50), (210, 195, 65)], np.uint8)[leaf * (1 + patches)]
    ((in_box, diseased),) = lesions_of(rgb, np.array([[120, 90, 1080, 810]])).shares
    assert in_box == pytest.approx(np.pi / 4, abs=0.05)
    assert diseased / in_box == pytest.approx(patches[leaf > 0].mean(), abs=0.05)


def test_each_leaf_of_a_photo_gets_its_severity_and_outlines():
    scene = leafy(np.random.default_rng(3), (1296, 864), shares=(0.25, 0.75, 0, 0), leaves=4)
    Path("photos").mkdir()
    Image.fromarray(scene.rgb).save("photos/a.png")
    run("leaves", "photos", "-o", "out")
    found = rootknot.boxes("out")
    number = ious(found[["x0", "y0", "x1", "y1"]].to_numpy(), scene.boxes_xyxy).argmax(1) + 1
    true = [100 * scene.leaf_map[scene.leaf_map[..., 0] == n, 1].mean() for n in number]
    assert np.ptp(true) > 15
    assert found["lesion_area_pct"].tolist() == pytest.approx(true, abs=5)
    mean = float(rows("out/photos.csv")[0]["lesion_area_pct"])
    assert mean == pytest.approx(found["lesion_area_pct"].mean(), abs=0.051)
    overlay = np.asarray(Image.open("out/overlays/a.png.jpg"), int)
    drawn = (np.abs(overlay - (0, 60, 255)).sum(2) < 200)[60:]
    near = cv2.dilate(scene.leaf_map[..., 1], np.ones((15, 15)))[60:]
    assert drawn.sum() > 500
    assert near[drawn].mean() > 0.9


def test_cultivars_of_equal_incidence_are_ranked_by_severity(plant):
    _trial(plant, A=[50, 58], B=[2, 4], C=[20, 22])
    _leaves("--check", "A", sheet=SHEET)
    table = rootknot.load("out").cultivars
    assert table[["rank", "cultivar", "downy_mildew_pct"]].values.tolist() == [
        [1, "B", 100],
        [2, "C", 100],
        [3, "A", 100],
    ]
    assert table["lesion_area_pct"].tolist() == pytest.approx([3, 21, 54])
    assert table["letters"].nunique() == 3
    assert not {"resistance", "severity_index", "borderline"} & {*table, *rows("out/plants.csv")[0]}


def test_a_plant_is_the_mean_of_its_leaves_and_not_of_its_photos(plant):
    plant.leaves("A1_a.png", 0, 3, 0, 0, percents=[10, 20, 30])
    plant.leaves("A1_b.png", 0, 1, 0, 0, percents=[60])
    _leaves("--several", "pieces")
    assert rootknot.load("out").plants["lesion_area_pct"].tolist() == pytest.approx([30])


def test_severity_follows_corrections(plant):
    plant.leaves("a.png", 0, 3, 0, 0, percents=[10, 20, 60])
    _leaves()
    first, second, third = saved("a.png")["boxes"]

    def after(*boxes):
        edit("a.png", boxes=list(boxes))
        return rootknot.load("out").photos.loc[0, ["lesion_area_pct", "flags"]].tolist()

    drawn = {"xyxy": (500, 20, 600, 90), "class_id": 1, "mine": True}
    assert after(first, second) == [pytest.approx(15), ""]
    assert after(first, second, third | {"class_id": 0, "mine": True}) == [pytest.approx(10), ""]
    assert after(first, second, drawn) == [pytest.approx(15), "unmeasured_leaf"]
    assert np.isnan(after(drawn)[0])


def test_a_scale_gives_classes_unless_the_check_stayed_healthy(plant):
    _trial(plant, A=[50, 58], B=[2, 4], C=[8, 9])
    _leaves("--check", "A", *SCALE, sheet=SHEET)
    assert rootknot.load("out").cultivars["resistance"].tolist() == [
        "resistant",
        "moderately resistant",
        "highly susceptible",
    ]
    own = by("out/plants.csv", "plant")["C1"]
    assert (own["severity_index"], own["percent_of_check"]) == ("1", "14.8")
    assert "C averages only 8.5% severity" in _leaves("--check", "C", *SCALE, sheet=SHEET)
    assert rootknot.load("out").cultivars["resistance"].isna().all()


def test_over_dates_only_the_last_is_classed_and_judges_the_check(plant):
    _trial(plant, "2026-06-01/", A=[1, 1], B=[0, 0], C=[1, 1])
    _trial(plant, "2026-06-11/", A=[17, 19], B=[2, 4], C=[8, 9])
    _leaves("--check", "A", *SCALE, sheet=SHEET)
    report = rootknot.load("out")
    assert report.plants["audpc"].tolist() == pytest.approx([90, 100, 10, 20, 45, 50])
    assert report.cultivars["resistance"].tolist()[::2] == ["resistant", "susceptible"]
    assert report.dates.groupby("date")["resistance"].count().tolist() == [0, 6]


def test_her_own_estimates_validate_the_classes_and_her_ratings_are_learned(plant):
    percents = [1, 2, 3, 4, 3, 8, 9, 10, 12, 13, 20, 22, 25, 28, 30, 45, 50, 55, 60, 70]
    _trial(plant, P=percents)
    own = "".join(f"P{n},{p + 1}%,{min(p // 10, 5)}\n" for n, p in enumerate(percents, 1))
    _leaves("--rating", "Score", sheet="plant,Severity (%),Score\n" + own)
    assert rootknot.load("out").plants["predicted_rating"].tolist()[::19] == [0, 5]
    message = run("evaluate", "out", "--counts", "sheet.csv", *SCALE, "-o", "e")
    assert "Severity bias -1.0" in message
    assert "The model passes" in message
    assert "Add the --scale" in _leaves("--validation", "e", "--replace", status=2)
    message = _leaves("--validation", "e", *SCALE, "--replace")
    assert "own estimates of 20 plants: the class agreed for 100%" in message
    Path("fractions.csv").write_text("plant,severity\nP1,0.02\nP2,0.7")
    message = run("evaluate", "out", "--counts", "fractions.csv", *SCALE, "-o", "f", status=2)
    assert "may not be percentages" in message


def test_results_from_before_severity_still_get_their_reports():
    shutil.copytree(REPOSITORY / "tests/data/version-1/leaves/out", "out")
    report = rootknot.load("out")
    assert report.cultivars["lesion_area_pct"].isna().all()
    assert report.cultivars["downy_mildew_rank"].notna().all()
    assert [trait.name for trait in report.ranked_traits][:1] == ["downy_mildew_pct"]
