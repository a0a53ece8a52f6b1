"""`rootknot leaves` and `rootknot explain`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLE_LEAVES, SAMPLES, by, rows, run, score
from openpyxl import load_workbook
from PIL import Image

import rootknot
from rootknot.models.model_file import load_model
from rootknot.traits.leaf_counts import LEAF_CLASSES


def test_the_samples_are_boxed_and_classed():
    assert "do not diagnose" in run("leaves", SAMPLE_LEAVES, "-o", "out", "--check", "Marketmore")
    photos, true = by("out/photos.csv", "photo"), rows(SAMPLE_LEAVES / "true_counts.csv")
    wrong = [abs(int(photos[t["photo"]][c]) - int(t[c])) for t in true for c in LEAF_CLASSES]
    assert sum(wrong) <= 0.35 * len(rows("out/leaves.csv"))
    assert {row["class"] for row in rows("out/leaves.csv")} >= set(LEAF_CLASSES[:3])
    assert by("out/cultivars.csv", "cultivar")["Marketmore"]["downy_mildew_rank"] == "3"
    assert len(list(Path("out/overlays").rglob("*.jpg"))) == len(true)
    assert not {"galls", "resistance"} & set(rows("out/plants.csv")[0])


def test_a_photo_without_a_leaf_has_no_incidence():
    Path("p").mkdir()
    shutil.copy(next(SAMPLE_LEAVES.rglob("*.jpg")), "p/leaves.jpg")
    shutil.copy(SAMPLES / "Line-07/001.jpg", "p/root.jpg")
    Image.new("RGB", (900, 600), "grey").save("p/wall.jpg")
    Image.new("RGB", (900, 600), "green").save("p/tray.jpg")
    run("leaves", "p", "-o", "out", status=1)
    for name in ("root", "wall", "tray"):
        plant = by("out/plants.csv", "plant")[name]
        assert (plant["healthy"], plant["downy_mildew_pct"], plant["flags"]) == ("", "", "no_leaf")


def test_incidence_by_photo_plant_and_cultivar(plant):
    counts = {"A1_a": (3, 1, 0, 0), "A1_b": (4, 0, 1, 1), "A2": (7, 3, 0, 0), "A3": (0, 0, 0, 0)}
    counts |= {"B1": (1, 3, 0, 0), "B2": (1, 17, 1, 1)}
    for name, leaves in counts.items():
        plant.leaves(f"{name}.png", *leaves)
    sheet = "plant,cultivar\nA1,A\nA2,A\nA3,A\nB1,B\nB2,B\n"
    score("--several", "pieces", "--check", "B", sheet=sheet, command="leaves", status=1)
    report = rootknot.load("out")
    assert report.photos["main_finding"].tolist()[:2] == ["downy_mildew", "powdery_mildew"]
    assert report.plants["main_finding"][0] == "both_mildews"
    expected = [10, 30, np.nan, 75, 85]
    assert report.plants["downy_mildew_pct"].tolist() == pytest.approx(expected, nan_ok=True)
    best = report.cultivars.iloc[0]
    names = ["plants", "leaves", *(f"downy_mildew_{n}" for n in ("pct", "se", "percent_of_check"))]
    assert best[names].tolist() == pytest.approx([2, 20, 20, 10, 25])
    # From R: anova(lm(asin(sqrt(c(.1, .3, .75, .85))) ~ c("A", "A", "B", "B")))
    assert best["downy_mildew_p_vs_check"] == pytest.approx(0.044228, rel=1e-4)
    assert len(load_workbook("out/report.xlsx")["Cultivars"]._charts[0].series) == 3


def test_leaves_are_evaluated_and_fine_tuned_like_galls():
    run("simulate", "d", "--leaves", "-n", 5, "--size", 800, 640)
    assert "mAP50 regardless of class" in run("evaluate", "d", "-o", "e")
    assert json.loads(Path("e/evaluation.json").read_text())["boxes"]["map50_any_class"] > 0.7
    run("evaluate", "d/counts.csv", "--model", "leaves", "-o", "f")
    assert rows("f/agreement.csv") == [
        row | {"plant": Path(row["plant"]).stem} for row in rows("e/agreement.csv")
    ]
    assert "Before (leaves)" in run("train", "d", "-o", "lab.model", "--minutes", 0.03)
    assert load_model("lab.model").info.classes == LEAF_CLASSES


def test_explain_is_hottest_on_what_was_detected(small_root):
    photo = Image.new("RGB", (1280, 640), (20, 20, 20))
    photo.paste(small_root, (0, 80))
    photo.save("a.jpg")
    run("explain", "a.jpg", "-o", "heat.png")
    red, _, blue = np.asarray(Image.open("heat.png"), int).transpose(2, 0, 1)
    hot = red - blue > 90
    assert hot[:, :800].any()
    assert not hot[:, 900:].any()
    assert "map is empty" not in run(
        "explain", next(SAMPLE_LEAVES.rglob("*.jpg")), "--model", "leaves", "-o", "heat.png"
    )
    assert "exists already" in run("explain", "a.jpg", "-o", "a.jpg", status=2)
