"""`rootknot evaluate` and its measures."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import rows, run, score
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from rootknot.detection.boxes import Detections
from rootknot.evaluation.boxes import box_scores, match
from rootknot.evaluation.counts import count_scores, counting_threshold
from rootknot.labels.annotation import Annotation, Label
from rootknot.labels.coco import coco_bytes
from rootknot.trial.scale import load_scale


@pytest.mark.parametrize("seed", range(4))
def test_average_precision_agrees_with_pycocotools(seed):
    rng, classes = np.random.default_rng(seed), ["a", "b"][: 1 + seed % 2]
    photos, results, matched = {}, [], [[] for _ in classes]
    for image in range(1, 6):
        labels = []
        for class_id, name in enumerate(classes):
            corner = rng.integers(0, 400, (rng.integers(0, 25), 2))
            true = np.hstack([corner, corner + rng.integers(15, 50, corner.shape)]).astype(float)
            crowd = rng.random(len(true)) < 0.15
            xyxy = true[rng.integers(len(true), size=30 * bool(len(true)))] if len(true) else true
            xyxy = xyxy + rng.normal(0, 2.5, xyxy.shape)
            found = Detections(xyxy, rng.random(len(xyxy)), np.zeros(len(xyxy), int))
            matched[class_id].append(match(found, true[~crowd], true[crowd]))
            labels += [Label(tuple(b), name, c) for b, c in zip(true.tolist(), crowd, strict=True)]
            for (x0, y0, x1, y1), confidence in zip(xyxy, found.confidence, strict=True):
                box = {"bbox": [x0, y0, x1 - x0, y1 - y0], "score": confidence}
                results.append(box | {"image_id": image, "category_id": class_id + 1})
        photos[f"{image}.jpg"] = Annotation(labels, (500, 500))
    Path("truth.json").write_bytes(coco_bytes(photos, classes))
    truth = COCO("truth.json")
    theirs = COCOeval(truth, truth.loadRes(results), "bbox")
    theirs.evaluate()
    theirs.accumulate()
    theirs.summarize()
    ours = box_scores(matched, 0.5)
    assert [ours.map50_95, ours.map50] == pytest.approx(theirs.stats[:2], abs=1e-6)


def test_precision_and_recall_are_at_the_threshold():
    true = np.array([(x, 0, x + 10, 10) for x in (0, 20, 40, 60)], float)
    found = Detections(true[[0, 1, 1, 2]], np.array([0.9, 0.8, 0.7, 0.3]), np.zeros(4, int))
    scores = box_scores([[match(found, true, true[:0])]], 0.5)
    assert [scores.precision, scores.recall, scores.f1] == pytest.approx([2 / 3, 1 / 2, 4 / 7])


def test_count_agreement():
    scores = count_scores(np.array([0, 20, 100.0]), np.array([3, 18, 110.0]), load_scale())
    assert [scores.bias, scores.mean_error, scores.mean_error_pct] == pytest.approx([11 / 3, 5, 10])
    assert scores.same_class == pytest.approx(1 / 3)
    assert scores.concordance == pytest.approx(2 * 2040 / (5600 / 3 + 20138 / 9 + 121 / 9))


def test_the_counting_threshold_lies_between_galls_and_noise():
    assert 0.3 < counting_threshold([np.array([0.3] * 9 + [0.4] * 5)], np.array([5])) <= 0.4


def test_boxes_of_rendered_photos_are_called_rendered():
    run("simulate", "d", "-n", 2, "--galls", 40, "--size", 1280, 860, "--ground", "cloth")
    message = run("evaluate", "d", "-o", "e")
    assert "2 rendered photos" in message
    assert "not enough to validate" in message
    assert json.loads(Path("e/evaluation.json").read_text())["boxes"]["map50"] > 0.5
    assert [r["true_count"] for r in rows("e/agreement.csv")] == [
        r["galls"] for r in rows("d/counts.csv")
    ]
    assert Image.open("e/agreement.png").width > 500


def _own_counts(plant, error):
    sheet = "Counted in May\nPlant;Galls counted\n"
    for number in range(20):
        plant(f"{number:03}.png", 7 * number)
        sheet += f"{number:03};{7 * number * error}\n"
    Path("counts.csv").write_text(sheet + "lost;5\nrotten;NA\n")
    score()
    return run("evaluate", "out", "--counts", "counts.csv", "-o", "e")


def test_a_labs_own_counts_lift_the_word_provisional(plant):
    message = _own_counts(plant, 1)
    assert "Same class 100%" in message
    assert "no photo (1): lost" in message
    message = score("--validation", "e")
    assert "own counts of 20 plants" in message
    assert "provisional" not in message
    assert "another model" in score("--validation", "e", "--working-scale", "1", status=2)


def test_poor_agreement_does_not_validate(plant):
    assert "not enough to validate" in _own_counts(plant, 3)
    assert "does not validate" in score("--validation", "e", status=2)


def test_the_models_own_counts_do_not_validate_it(plant):
    _own_counts(plant, 1)
    assert "model's own count" in run("evaluate", "out", "--counts", "out/plants.csv", status=2)


def test_a_photo_excluded_in_review_is_not_evaluated(plant):
    plant("A_a.png", 20)
    plant("A_b.png", 90)
    plant.review("A_b.png", excluded="another plant")
    score("--several", "views", sheet="plant,galls\nA,21\n")
    run("evaluate", "out", "--counts", "sheet.csv", "-o", "e")
    assert rows("e/agreement.csv")[0]["model_count"] == "20"
