"""What a release stored opens in every later one. Add a folder for each new format; change none."""

import shutil
from pathlib import Path

import numpy as np
from conftest import REPOSITORY

import rootknot
from rootknot.detection.cpu_runtime import CpuRuntime
from rootknot.detection.model_file import load_model
from rootknot.detection.torch_runtime import TorchRuntime
from rootknot.evaluation.validation import Evaluation

VERSION_1 = REPOSITORY / "tests/data/version-1"


def test_results_and_corrections():
    shutil.copytree(VERSION_1 / "results", "out")
    plants = rootknot.load("out").plants
    assert plants[["plant", "cultivar", "galls", "model_galls", "reviewed"]].values.tolist() == [
        ["007", "A", 2, 3, "confirmed"],
        ["008", "B", 40, 40, ""],
    ]
    assert Evaluation.load(Path(VERSION_1, "evaluation.json")).plants == 2


def test_a_trained_model_still_counts_and_trains():
    model, tiles = load_model(VERSION_1 / "narrow.model"), [np.full((640, 640, 3), 90, np.uint8)]
    (counting,), (training,) = CpuRuntime(model)(tiles), TorchRuntime(model, "cpu")(tiles)
    np.testing.assert_allclose(counting.xyxy, training.xyxy, atol=0.01)
