"""`rootknot evaluate` and its measures."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLES, rows, run, score
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import rootknot
from rootknot.assays import GALLS
from rootknot.detection.boxes import Detections, as_boxes
from rootknot.evaluation.boxes import box_scores, match
from rootknot.evaluation.counts import PlantCount, count_scores, counting_threshold
from rootknot.files import digest_of
from rootknot.labels.annotation import Annotation, Label
from rootknot.labels.coco import coco_bytes
from rootknot.labels.writing import write_labelled
from rootknot.models.model_file import load_model, save_model
from rootknot.photos.orientation import oriented, oriented_boxes
from rootknot.results.corrections import Edits
from rootknot.review.backend import Review, Save
from rootknot.traits.scale import load_scale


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
    pairs = [PlantCount(true=true, model=model) for true, model in [(0, 3), (20, 18), (100, 110)]]
    scores = count_scores(pairs, load_scale(GALLS.scale))
    assert [scores.bias, scores.mae, scores.mae_pct] == pytest.approx([11 / 3, 5, 10])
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


def _evaluated(plant, pairs, *options):
    sheet = "plant,galls\n"
    for number, (true, model) in enumerate(pairs):
        plant(f"{number}.png", model)
        sheet += f"{number},{true}\n"
    Path("counts.csv").write_text(sheet)
    score()
    return run("evaluate", "out", "--counts", "counts.csv", "-o", "e", *options)


def test_clean_roots_do_not_vouch_for_galled_ones(plant):
    message = _evaluated(plant, [(0, 0)] * 23 + [(20, 2), (60, 5), (90, 8), (150, 9)])
    assert "only 0 of its 3 susceptible plants" in message
    assert "does not validate" in score("--validation", "e", status=2)


def test_a_pass_on_a_loose_scale_is_none_on_a_stricter_one(plant):
    classes = '[{index=0,up_to=300,name="a",resistant=true},{index=1,name="b",resistant=false}]'
    Path("loose.toml").write_text(f'name="x"\nsource="y"\ntrait="galls"\nclasses={classes}')
    Path("area.toml").write_text(
        Path("loose.toml").read_text().replace('"galls"', '"galled_area_pct"')
    )
    pairs = [(n, n + 25) for n in range(16)] + [(n, n) for n in (400, 500, 600, 700)]
    assert "The model passes" in _evaluated(plant, pairs, "--scale", "loose.toml")
    assert "of classes agree" in score("--validation", "e", status=2)
    assert "reads galled_area_pct" in score("--validation", "e", "--scale", "area.toml", status=2)
    assert "provisional" not in score("--validation", "e", "--scale", "loose.toml")


def test_counts_over_a_limit_settle_a_class_and_no_error(plant):
    message = _evaluated(plant, [(5, 6), (">100", 400), ("100+", 50), (">20", 25)])
    assert "3 counts such as >100 are left out" in message
    assert "Count bias +1.0" in message
    assert "Same class 67%" in message


def test_copies_of_a_photo_are_one_plant(small_root):
    Path("p").mkdir()
    for number in range(3):
        small_root.save(f"p/{number}.jpg", quality=90 + number)
    Path("p/counts.csv").write_text("plant,galls\n0,50\n1,50\n2,50\n")
    outcome = rootknot.evaluate("p/counts.csv")
    assert (outcome.evaluation.plants, outcome.validates) == (1, False)


def test_boxes_that_began_as_the_models_validate_nothing(plant):
    for number in range(20):
        plant(f"{number}.png", 7 * number + 1)
    score()
    review = Review(Path("out"))
    for photo in review.listing()["photos"]:
        data = review.photo(photo["id"])
        edits = Edits(**data["edits"] | {"confirmed": True})
        review.save(photo["id"], Save(key=data["key"], revision=0, edits=edits))
    assert "began as the model's own" in run("evaluate", "out", "-o", "e")
    assert "does not validate" in score("--validation", "e", status=2)


def test_the_export_of_a_training_photo_is_not_scored(small_root):
    Path("p").mkdir()
    small_root.save("p/a.jpg")
    small_root.rotate(20).save("p/b.jpg")
    assert rootknot.export(rootknot.count("p").out, "labels", unconfirmed=True).images == 2
    model = load_model("galls")
    info = model.info.model_copy(update={"trained_on": [digest_of(Path("p/a.jpg"))]})
    save_model(Path("lab.model"), info, model.graph)
    assert rootknot.evaluate("labels", model="lab.model").plants["plant"].tolist() == ["b.jpg"]


def _labelled_sample():
    coco = json.loads((SAMPLES / "annotations.json").read_text())
    image = next(i for i in coco["images"] if i["file_name"].endswith("011.jpg"))
    boxes = as_boxes([a["bbox"] for a in coco["annotations"] if a["image_id"] == image["id"]])
    boxes = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]) - (900, 600, 900, 600)
    return boxes[((boxes >= 0) & (boxes <= (640, 480) * 2)).all(1)]


@pytest.mark.parametrize("label_format", ["yolo", "coco"])
@pytest.mark.parametrize("tool_turns", [False, True])
@pytest.mark.parametrize(("orientation", "back"), [(3, 3), (6, 8)])
def test_labels_fit_whether_or_not_their_tool_turned_the_photo(
    small_root, label_format, tool_turns, orientation, back
):
    stored, boxes = oriented(np.asarray(small_root), back), _labelled_sample()
    size = stored.shape[1::-1]
    shown = np.asarray(small_root) if tool_turns else stored
    boxes = boxes if tool_turns else oriented_boxes(boxes, back, size)
    write_labelled(
        Path("d"),
        [("a", shown, [Label(tuple(b), "gall") for b in boxes.tolist()])],
        ["gall"],
        label_format,
    )
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(stored).save("d/a.jpg", exif=exif, quality=95)
    if label_format == "coco":  # Label Studio notes the stored size either way
        coco = json.loads(Path("d/annotations.json").read_text())
        coco["images"][0] |= {"width": size[0], "height": size[1]}
        Path("d/annotations.json").write_text(json.dumps(coco))
    assert rootknot.evaluate("d").evaluation.boxes.recall > 0.7


def test_a_galled_photo_that_a_coco_file_only_lists_is_not_clean(small_root):
    labels = [Label(tuple(box), "gall") for box in _labelled_sample().tolist()]
    photos = [
        ("W\u00fcrzel", np.asarray(small_root), labels),
        ("b", np.asarray(small_root.rotate(9)), []),
    ]
    write_labelled(Path("d"), photos, ["gall"], "coco")
    Path("d/W\u00fcrzel.jpg").rename("d/Wu\u0308rzel.jpg")  # as macOS spells it
    file = Path("d/annotations.json")
    file.write_text(file.read_text().replace(', "labelled": true', ""))
    outcome = rootknot.evaluate("d")
    assert (outcome.evaluation.plants, "may never have been labelled" in outcome.problems[0]) == (
        1,
        True,
    )
    Path("d/b.txt").touch()
    assert rootknot.evaluate("d").evaluation.plants == 2
