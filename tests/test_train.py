"""`rootknot train`, the loop under it, and the images that it learns from."""

from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import rows, run, snapshot
from hypothesis import given
from hypothesis import strategies as st

from rootknot.commands.train import train
from rootknot.models.model_file import load_model, save_model
from rootknot.networks.yolov5 import YoloV5
from rootknot.training.anchors import STOCK_ANCHORS
from rootknot.training.augment import Augmentation, random_crop
from rootknot.training.batches import Source, draw_batch
from rootknot.training.examples import load_examples, save_example
from rootknot.training.gall_loss import GallLoss
from rootknot.training.loop import Phase, Plan, fit

SMALL = ("--size", 800, 640)


def _disc():
    y, x = np.indices((300, 400))
    disc = np.hypot(x - 230.5 + 0.5, y - 120 + 0.5) < 25
    rgb, box = np.dstack([disc] * 3).astype(np.uint8) * 255, np.array([[205.5, 95, 255.5, 145]])
    save_example(Path("disc/0"), rgb, box, box[:0], (rgb[..., [0] * 4] / 255).astype(np.float32))
    return load_examples(Path("disc"))


@given(st.integers(0, 10**6))
def test_boxes_follow_the_pixels_through_augmentation(seed):
    how = Augmentation(rotate=0.7, recolour=0, degrade=0, overview=0)
    crop = random_crop(np.random.default_rng(seed), _disc()[0], 320, how)
    for x0, y0, x1, y1 in crop.boxes_xyxy:
        if min(x0, y0) > 0 and max(x1, y1) < 320:
            y, x = np.nonzero(crop.rgb[..., 0] > 0.85 * crop.rgb.max())
            assert [x0, y0, x1, y1] == pytest.approx(
                [x.min(), y.min(), x.max() + 1, y.max() + 1], abs=2
            )


def test_a_resumed_run_ends_with_the_same_weights(monkeypatch):
    monkeypatch.setattr("rootknot.training.loop._SAVE_EVERY_S", 0)
    sources, plan = [Source(_disc(), 1, Augmentation())], Plan(np.inf, 0.01, [Phase(1, 64, 8)], 5)

    def trained(checkpoint, stop_at=None):
        def report(progress):
            if progress.step == stop_at:
                raise KeyboardInterrupt

        torch.manual_seed(0)
        network = YoloV5(STOCK_ANCHORS, 0.25)
        fit(
            network,
            GallLoss(network.anchors_wh),
            sources,
            plan,
            Path(checkpoint),
            torch.device("cpu"),
            report,
        )
        return network.state_dict()

    with pytest.raises(KeyboardInterrupt):
        trained("broken", stop_at=3)
    torch.testing.assert_close(trained("broken"), trained("unbroken"))


def test_simulate_repeats_itself_for_a_seed():
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        run("simulate", folder, "-n", 1, "--seed", seed, "--galls", 20, *SMALL)
    a, b, c = (Path(folder, "plant_001.jpg").read_bytes() for folder in "abc")
    assert a == b != c
    assert 12 <= int(rows("a/counts.csv")[0]["galls"]) <= 20
    assert "is not empty" in run("simulate", "a", status=2)


def test_fine_tuning_resumes_and_gives_a_model_that_counts(monkeypatch):
    monkeypatch.setattr("rootknot.training.loop._SAVE_EVERY_S", 0)
    run("simulate", "d", "-n", 3, "--galls", 30, "--ground", "cloth", "--format", "yolo", *SMALL)
    before = snapshot("d")

    def interrupt(stage, done, total):
        if stage == "Training" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train([Path("d")], Path("lab.model"), minutes=0.05, progress=interrupt)
    message = run("train", "d", "-o", "lab.model", "--minutes", 0.05)
    assert "goes on from where it was stopped" in message
    assert "Before (galls) After (lab)" in message
    assert snapshot("d") == before
    assert sorted(path.name for path in Path().iterdir()) == ["d", "lab.model"]
    info = load_model("lab.model").info
    assert "on 2 labelled photos" in info.provenance[-1]
    assert "2 plants are left out" in run("evaluate", "d", "--model", "lab.model")
    run("count", "d", "-o", "out", "--model", "lab.model")
    assert all(int(plant["galls"]) > 5 for plant in rows("out/plants.csv"))
    assert "exists already" in run("train", "d", "-o", "lab.model", status=2)


def test_training_improves_a_model_that_misses_galls():
    run("simulate", "d", "-n", 4, "--galls", 30, "--ground", "cloth", "--format", "yolo", *SMALL)
    shipped = load_model("galls")
    timid = shipped.info.model_copy(update={"threshold": 0.95})
    save_model(Path("timid.model"), timid, shipped.graph)
    trained = train("d", "lab.model", start="timid.model", minutes=0.02)
    before, after = trained.counts
    assert trained.improved
    assert after.mae < 0.9 * before.mae


def test_a_new_network_learns_to_find_what_it_is_shown():
    how = Augmentation(recolour=0, degrade=0, overview=0, zoom=(0.4, 0.6))
    sources, cpu = [Source(_disc(), 1, how)], torch.device("cpu")
    torch.manual_seed(0)
    network = YoloV5(STOCK_ANCHORS, 0.25, maps=5).eval()
    loss, unseen = (
        GallLoss(network.anchors_wh),
        draw_batch(np.random.default_rng(9), sources, 16, 64),
    )
    before = loss(network(unseen.rgb), unseen).item()
    plan = Plan(np.inf, 0.01, [Phase(1, 64, 8)], 60)
    fit(network, loss, sources, plan, Path("checkpoint"), cpu, lambda _: None)
    assert loss(network(unseen.rgb), unseen).item() < before / 2


def test_the_additions_switch_off_from_scratch(monkeypatch):
    monkeypatch.setattr("rootknot.training.courses.Phase", lambda *_: Phase(1, 96, 8))  # for speed
    run("simulate", "d", "-n", 2, "--galls", 30, "--ground", "cloth", "--format", "coco", *SMALL)
    off = "--no-attention", "--no-kmeans", "--no-siou"
    run("train", "d", "-o", "plain.model", "--from", "scratch", "--minutes", 0.01, *off)
    info = load_model("plain.model").info
    assert (info.design.cbam, info.design.anchors_wh) == (False, STOCK_ANCHORS)
    assert info.provenance[0].startswith("Trained from scratch")


def test_one_plant_is_too_few():
    run("simulate", "d", "-n", 1, *SMALL)
    assert "at least 2 plants" in run("train", "d", "-o", "lab.model", status=2)
