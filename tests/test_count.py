"""`rootknot count`, with the shipped model."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import SAMPLE_LEAVES, SAMPLES, by, rows, run, snapshot
from PIL import Image, ImageEnhance, ImageFilter

import rootknot
from rootknot.simulation.backgrounds import background
from rootknot.simulation.roots import whole_plant


def test_samples_are_counted_and_ranked(project):
    photos = by("out/photos.csv", "photo")
    for true in rows(SAMPLES / "true_counts.csv"):
        photo = photos[true["photo"]]
        assert int(photo["galls"]) == pytest.approx(int(true["galls"]), rel=0.25, abs=4)
        assert photo["flags"] == photo["error"] == ""
        assert Image.open(f"out/overlays/{true['photo']}").size == (2592, 1728)
    assert [(row["cultivar"], row["resistance"]) for row in rows("out/cultivars.csv")] == [
        ("Line-07", "resistant"),
        ("Line-12", "moderately resistant"),
        ("Line-31", "susceptible"),
        ("Marketmore", "highly susceptible"),
    ]
    total = sum(int(photo["galls"]) for photo in photos.values())
    assert len(rows("out/galls.csv")) == total
    true_total = sum(int(true["galls"]) for true in rows(SAMPLES / "true_counts.csv"))
    assert total == pytest.approx(true_total, rel=0.1)
    dead = by("out/plants.csv", "plant")["014"]
    assert (dead["galls"], dead["Notes"]) == ("", "Died; no photo")


def test_the_cpu_path_imports_neither_torch_nor_usage_reporting(counted_samples):
    imported = {line.split("|")[-1].strip() for line in counted_samples[1].stderr.splitlines()}
    assert "openvino" in imported
    assert "torch" not in imported
    assert not [name for name in imported if "telemetry" in name]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rootknot", "count", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--sheet" in done.stdout
    assert "numpy" not in done.stderr


def test_the_api_returns_the_same_tables_and_leaves_the_photos_alone(project):
    before, written = snapshot("photos"), pd.read_csv("out/cultivars.csv")
    report = rootknot.count("photos", "out", sheet="photos/trial.xlsx", check="Marketmore")
    assert list(report.cultivars) == list(written)
    assert report.cultivars["mean_galls"].round(2).tolist() == written["mean_galls"].tolist()
    pd.testing.assert_frame_equal(rootknot.load("out").plants, report.plants)
    assert len(rootknot.boxes("out")) == report.photos["galls"].sum()
    assert snapshot("photos") == before


def test_failures_get_a_row_and_no_count(small_root):
    Path("p").mkdir()
    small_root.save("p/good.JPG")
    Path("p/empty.jpg").touch()
    Path("p/text.png").write_text("not a photo")
    Path("p/cut.jpg").write_bytes(Path("p/good.JPG").read_bytes()[:9000])
    Image.new("1", (15000, 14000)).save("p/vast.png")
    Image.new("RGB", (640, 400), "black").save("p/blank.jpg")
    cloth = background(np.random.default_rng(1), (480, 640), "cloth")
    Image.fromarray((cloth.clip(0, 1) * 255).astype(np.uint8)).save("p/cloth.jpg")
    shutil.copy(SAMPLE_LEAVES / "Line-07/101.jpg", "p/leaves.jpg")
    Path("p/raw.CR2").write_bytes(b"raw")
    assert "raw.CR2" in run("count", "p", status=1)
    photos = by("rootknot-results/p/photos.csv", "photo")
    assert int(photos.pop("good.JPG")["galls"]) > 10
    causes = {"empty.jpg": "empty", "text.png": "not a JPEG", "cut.jpg": "a part is lost"}
    causes |= {"vast.png": "limit of 200", "blank.jpg": "no root", "cloth.jpg": "no root"}
    causes |= {"leaves.jpg": "no root"}
    assert photos.keys() == causes.keys()
    for name, cause in causes.items():
        assert cause in photos[name]["error"]
        assert photos[name]["galls"] == ""
    plants = rows("rootknot-results/p/plants.csv")
    assert [row["plant"] for row in plants if row["galls"] or row["resistance"]] == ["good"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no file or folder"),
        (["."], "No JPEG"),
        ([SAMPLES, "--model", "best"], "no model 'best'"),
        ([SAMPLES, "--model", "leaves"], "Use `rootknot leaves`"),
        ([SAMPLES, "--check", "Poinsett"], "Choose from: Line-07"),
        ([SAMPLES, "--working-scale", "0"], "must be from"),
    ],
)
def test_nothing_to_do_is_status_2_and_writes_nothing(arguments, cause):
    assert cause in run("count", *arguments, status=2)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("model", ["galls", "galls-fast"])
def test_a_leaf_is_no_root_with_0_galls(model):
    Path("p").mkdir()
    for number, path in enumerate(sorted(SAMPLE_LEAVES.rglob("*.jpg"))[:4]):
        Image.open(path).crop((0, 0, 500, 400)).save(f"p/{number}.jpg")
    run("count", "p", "-o", "out", "--model", model, "--no-overlays", status=2)
    assert {(row["galls"], row["flags"]) for row in rows("out/photos.csv")} == {("", "no_root")}


def test_the_fast_model_counts_about_as_the_usual_one_does(project):
    run("count", "photos", "-o", "fast", "--model", "galls-fast", "--no-overlays")
    usual, fast = ([int(row["galls"]) for row in rows(f"{o}/photos.csv")] for o in ("out", "fast"))
    assert sum(fast) == pytest.approx(sum(usual), rel=0.1)
    assert fast == pytest.approx(usual, rel=0.3, abs=3)


def test_copies_of_a_photo_are_counted_once_and_each_get_a_row(small_root):
    Path("p").mkdir()
    for name in "abc":
        small_root.save(f"p/{name}.jpg")
    run("count", "p", "-o", "out")
    assert len(list(Path("out").glob("*/detections/*/*.json"))) == 1
    assert len(list(Path("out/overlays").iterdir())) == 3
    assert all(int(row["galls"]) > 50 for row in rows("out/photos.csv"))


def test_counts_hold_when_a_photo_is_resized_turned_or_flipped():
    Path("p").mkdir()
    photo = Image.open(SAMPLES / "Marketmore/010.jpg")
    upright = Image.Exif()
    upright[0x0112] = 6
    photo.save("p/same.jpg", quality=95)
    photo.resize((5184, 3456)).save("p/enlarged.jpg", quality=95)
    photo.resize((1944, 1296)).save("p/shrunk.jpg", quality=95)
    photo.rotate(90, expand=True).save("p/turned.jpg", quality=95)
    photo.rotate(90, expand=True).save("p/exif.jpg", quality=95, exif=upright)
    photo.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save("p/flipped.jpg", quality=95)
    counts = rootknot.count("p", "out", overlays=False).photos.set_index("plant")["galls"]
    assert counts.tolist() == pytest.approx([counts["same"]] * 6, rel=0.1)
    middles = rootknot.boxes("out").groupby("photo")[["x0", "y0"]].mean()
    assert middles.loc["exif.jpg"].tolist() == pytest.approx(
        middles.loc["same.jpg"].tolist(), abs=30
    )
    assert (middles.loc["enlarged.jpg"] / 2).tolist() == pytest.approx(
        middles.loc["same.jpg"].tolist(), abs=30
    )


def test_poor_photos_are_flagged_and_keep_their_count_but_not_their_class():
    Path("p").mkdir()
    photo = Image.open(SAMPLES / "Line-07/002.jpg")
    photo.filter(ImageFilter.GaussianBlur(5)).save("p/blurred.jpg")
    photo.filter(ImageFilter.GaussianBlur(10)).save("p/blurred-far.jpg")
    ImageEnhance.Brightness(photo).enhance(0.13).save("p/underexposed.jpg")
    ImageEnhance.Brightness(photo).enhance(4).save("p/overexposed.jpg")
    photo.resize((480, 320), Image.Resampling.LANCZOS).save("p/too_small.jpg")
    photo.crop((700, 500, 1900, 1250)).save("p/cut_off.jpg")
    fused = whole_plant(np.random.default_rng(3), 4, tangle=0.15, background="cloth", fused=0.8)
    Image.fromarray(fused.rgb).save("p/fused.jpg")
    mat = whole_plant(np.random.default_rng(1), 40, tangle=1.2, background="cloth")
    Image.fromarray(mat.rgb).save("p/tangled.png", compress_level=1)
    run("count", "p", "-o", "out", "--no-overlays")
    for plant in rows("out/plants.csv"):
        assert plant["plant"].split("-")[0] in plant["flags"].split(";")
        assert plant["galls"] != ""
        assert plant["resistance"] in ("", "susceptible", "highly susceptible")


def test_a_photo_with_a_thousand_galls_has_no_cap():
    scene = whole_plant(np.random.default_rng(2), 1300, tangle=0.7, background="cloth")
    Image.fromarray(scene.rgb).save("dense.jpg", quality=93)
    counted = rootknot.count("dense.jpg", overlays=False).plants["galls"][0]
    assert counted > 1000
    assert counted == pytest.approx(len(scene.boxes_xyxy), rel=0.12)


def test_a_named_file_is_written_beside_the_default_folder(project):
    Path("rootknot-results").mkdir()
    Path("out").rename("rootknot-results/photos")
    run("count", "photos", "-o", "table.csv", "--replace")
    assert Path("table.csv").read_bytes() == Path("rootknot-results/photos/plants.csv").read_bytes()
    assert by("table.csv", "plant")["Line-07/001"]["cultivar"] == "Line-07"
    run("count", "photos", "-o", "book.xlsx")
    assert pd.read_excel("book.xlsx", None, engine="openpyxl").keys() >= {"Cultivars", "Plants"}
    message = run(
        "count", "photos", "--sheet", "photos/trial.xlsx", "-o", "photos/trial.xlsx", status=2
    )
    assert "would replace your sheet" in message
