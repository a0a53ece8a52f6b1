"""What a release stored opens in every later one. Add a folder for each new format; change none."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import REPOSITORY, by, run, snapshot

import rootknot
from rootknot.evaluation.validation import Evaluation
from rootknot.models.cpu_runtime import CpuRuntime
from rootknot.models.model_file import load_model
from rootknot.models.torch_runtime import TorchRuntime
from rootknot.review.backend import Review
from rootknot.stored import Stored

VERSION_1 = REPOSITORY / "tests/data/version-1"
LIFTED = "blurred|too_small"
ROOTS = ["--sheet", "sheet.csv", "--check", "Check", "--id-from", "barcode", "--several", "pieces"]


def _as_written(report, name, changed=()):
    """Holds a table to the CSV file that the old release wrote, but for the `changed` columns."""
    old = pd.read_csv(f"out/{name}.csv", dtype={"plant": str, "block": str}).drop(
        columns=list(changed)
    )
    new, confirmed = getattr(report, name)[list(old)], old["reviewed"] == "confirmed"
    # Her own count is now free of the flags that doubt the model's.
    old["flags"] = old["flags"].mask(confirmed, old["flags"].replace(LIFTED, "", regex=True))
    if "resistance" in old:
        old.loc[old["plant"] == "confirmed", "resistance"] = "susceptible"
    for column in old:
        if pd.api.types.is_numeric_dtype(old[column]) and old[column].count():
            np.testing.assert_allclose(
                new[column], old[column], rtol=1e-3, atol=0.051, err_msg=column
            )
        else:
            words = [
                [{*str(v).split(";")} - {"", "nan", "None"} for v in t[column]] for t in (new, old)
            ]
            assert words[0] == words[1], column


def test_results_and_corrections():
    shutil.copytree(VERSION_1 / "results", "out")
    plants = rootknot.load("out").plants
    assert plants[["plant", "cultivar", "galls", "model_galls", "reviewed"]].values.tolist() == [
        ["007", "A", 2, 3, "confirmed"],
        ["008", "B", 40, 40, ""],
    ]
    assert Evaluation.load(Path(VERSION_1, "evaluation.json")).counts.mae == 1


def test_a_whole_trial_keeps_its_counts_flags_and_validation_without_its_photos():
    shutil.copytree(VERSION_1 / "roots/out", "out")
    before, report = snapshot("out"), rootknot.load("out")
    _as_written(report, "photos")
    _as_written(report, "plants", changed=["gall_index", "percent_of_check"])  # withheld if flagged
    assert report.plants["root_length_px"].isna().all()
    assert (report.rules.check, report.rules.controls) == ("Check", ["mock"])
    assert "own counts of 24 plants" in report.caveat
    assert "excluded in review: rotten" in " ".join(report.notes)
    assert len(rootknot.boxes("out")) == len(pd.read_csv("out/galls.csv"))
    assert snapshot("out") == before
    assert Evaluation.load(VERSION_1 / "roots/evaluation/evaluation.json").plants == 24


def test_leaves_keep_their_classes():
    shutil.copytree(VERSION_1 / "leaves/out", "out")
    for name in ("photos", "plants"):
        _as_written(rootknot.load("out"), name)


def test_counting_again_keeps_the_corrections_and_is_safe_to_interrupt(monkeypatch):
    shutil.copytree(VERSION_1 / "roots", ".", dirs_exist_ok=True)
    old, save = rootknot.load("out").photos.set_index("plant"), Stored.save
    assert "--sheet, --check, --validation and --id-from" in run(
        "count", "photos", "-o", "out", status=2
    )

    def killed(stored, path):
        if path.name == "trial.json":
            raise KeyboardInterrupt
        save(stored, path)

    with monkeypatch.context() as patch:
        patch.setattr(Stored, "save", killed)
        run("count", "photos", "-o", "out", *ROOTS, "--replace", "--no-overlays", status=130)
    pd.testing.assert_frame_equal(rootknot.load("out").photos.set_index("plant"), old)
    run("count", "photos", "-o", "out", *ROOTS, "--replace", "--no-overlays", status=1)
    new = by("out/photos.csv", "plant")
    assert float(new["confirmed"]["galls"]) == old.loc["confirmed", "galls"]
    assert [new[name]["reviewed"] for name in ("edited", "region", "excluded")] == [
        "edited",
        "edited",
        "excluded",
    ]
    assert not list(Path("out").glob("*-yours*"))
    review = Review(Path("out"))
    region = next(photo for photo in review.listing()["photos"] if photo["plant"] == "region")
    assert review.photo(region["id"])["edits"]["regions"] == [(50, 50, 300, 250)]


@pytest.mark.parametrize("name", ["narrow.model", "leaf.model"])
def test_a_trained_model_still_counts_and_trains(name):
    model = load_model(VERSION_1 / name)
    tiles = [np.full((model.info.side, model.info.side, 3), 90, np.uint8)]
    (counting,), (training,) = CpuRuntime(model)(tiles), TorchRuntime(model, "cpu")(tiles)
    np.testing.assert_allclose(
        counting.xyxy, training.xyxy, atol=0.01 if name == "narrow.model" else 0.2
    )
