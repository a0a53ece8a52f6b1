"""The grid of uncertain galls: what is asked, what an answer does, and what it teaches."""

from pathlib import Path

import numpy as np
import pytest
from conftest import REPOSITORY, run, score
from playwright.sync_api import expect
from reviewing import Tab, edit, row_of, saved

import rootknot
from rootknot.models.model_file import load_model
from rootknot.review.backend import Review
from rootknot.review.questions import Asking, questions
from rootknot.runs.datasets import Labelled
from rootknot.training.augment import Augmentation
from rootknot.training.batches import Source, draw_batch
from rootknot.training.examples import load_examples
from rootknot.training.lab_examples import save_lab_examples
from rootknot.training.recipe import TrainingImage

SURE = [0.99]


def _asked():
    review = Review(Path("out"))
    return [
        (review.record(q["id"]).name, q["box"]["confidence"])
        for q in questions(review.trial.standing(), Asking())
    ]


def _open():
    listing = Review(Path("out")).listing()
    return listing["open_plants"], listing["open_cultivars"]


def test_only_boxes_that_can_change_a_class_are_asked(plant):
    plant.scored("edge.png", SURE * 2 + [0.52])
    plant.scored("missed.png", SURE * 10 + [0.42])
    plant.scored("middle.png", SURE * 20 + [0.5, 0.49, 0.51])
    plant.scored("blurred.png", SURE * 2 + [0.52], ["blurred"])
    plant.scored("tangled.png", SURE * 2 + [0.52], ["tangled"])  # no resistant class either way
    score()
    assert _asked()[:2] == [("edge.png", 0.52), ("missed.png", 0.42)]
    assert {name for name, _ in _asked()} == {"edge.png", "missed.png"}
    assert _open() == (2, 0)
    *sure, unsure = saved("edge.png")["boxes"]
    edit("edge.png", boxes=sure, removed=[unsure["xyxy"]])
    edit("missed.png", regions=[(0, 0, 1200, 800)])
    assert (_asked(), _open()) == ([], (0, 0))


def test_a_gall_that_she_drew_is_not_offered_again(plant):
    plant.scored("a.png", [0.45])
    score()
    assert _asked() == [("a.png", 0.45)]
    edit("a.png", boxes=[{"xyxy": (112, 112, 126, 126), "mine": True}])
    assert _asked() == []


def test_an_unfamiliar_photo_gets_its_class_once_its_boxes_are_judged(plant):
    plant.scored("a.png", SURE * 4 + [0.45] * 14)
    score()
    faint = [box["xyxy"] for box in Review(Path("out")).photo(row_of("a.png")["id"])["faint"]]
    assert len(_asked()) == 12
    for judged, grade in ((8, None), (9, "resistant")):
        edit("a.png", removed=faint[:judged])
        assert row_of("a.png")["grade"] == grade


def test_a_stunted_root_is_explained(plant):
    for name, area in (("a", 1e5), ("b", 1e5), ("c", 1e4)):
        plant(f"{name}.png", 5, area=area)
    score()
    assert (row_of("c.png")["grade"], row_of("c.png")["flags"]) == (None, ["small_root"])


def test_a_cultivars_class_is_asked_about_when_its_plants_are_settled(plant):
    plant.scored("A/1.png", SURE * 5 + [0.5])
    plant.scored("A/2.png", SURE * 15)
    plant.scored("B/1.png", SURE * 60 + [0.5])
    score()
    assert _open() == (0, 1)
    assert _asked()[0] == ("A/1.png", 0.5)
    assert "B/1.png" not in dict(_asked())


@pytest.mark.parametrize(("several", "galls"), [("pieces", 5), ("views", 10)])
def test_a_plants_photos_are_judged_together(plant, several, galls):
    plant.scored("a.png", SURE * galls)
    plant.scored("b.png", SURE * galls + [0.5])
    score("--several", several, sheet="plant,photo\nP,a.png\nP,b.png\n")
    assert _asked()[0] == ("b.png", 0.5)


@pytest.mark.parametrize(("trait", "is_open"), [("galls_per_gram", 1), ("galled_area_pct", 0)])
def test_a_labs_own_scale_sets_the_edges(plant, trait, is_open):
    plant.scored("P.png", SURE * 20 + [0.5])
    scale = (REPOSITORY / "rootknot/assays/gall_index.toml").read_text()
    Path("own.toml").write_text(scale.replace('trait = "galls"', f'trait = "{trait}"'))
    score("--scale", "own.toml", sheet="plant,root weight\nP,2\n")
    assert _open() == (is_open, 0)


def test_a_page_is_answered_accepted_and_undone(plant, serve, browser):
    plant.scored("a.png", [0.9, 0.9, 0.51])
    plant.scored("b.png", [0.4])
    score()
    tab = Tab(browser, serve(), "a.png")
    expect(tab["#open"]).to_have_text("Classes still open: 2 plants, 0 cultivars")
    tab["#to-grid"].click()
    tiles = tab["#crops li"]
    expect(tiles).to_have_count(4)
    expect(tiles.first).to_have_attribute("data-answer", "true")
    for key in "yzn":  # undo goes back to the crop
        tab.press(key)
    tiles.nth(1).get_by_role("button", name="Gall", exact=True).dblclick()
    tab.press("?")
    expect(tab["#open"]).to_contain_text("0 plants")
    assert rootknot.load("out").plants["galls"].tolist() == [2, 1]

    tiles.nth(1).locator(".crop").click()
    tab.opens("b.png")
    canvas = tab["#view"].bounding_box()
    tab.page.mouse.click(canvas["x"] + canvas["width"] / 2, canvas["y"] + canvas["height"] / 2)
    expect(tab["#remove-selected"]).to_be_visible()  # it is the box in the middle
    tab.press("Enter")  # which confirms nothing here
    expect(tiles.first).to_be_visible()
    tab.page.wait_for_timeout(550)
    expect(tiles.nth(2)).to_have_attribute("data-answer", "null")
    tab.press("Enter")
    expect(tab["#no-crops"]).to_contain_text("No uncertain gall is left")
    assert sorted(box["mine"] for box in tab.saved()["boxes"]) == [False, True]
    assert not tab.saved()["confirmed"]
    for _ in range(4):
        tab.press("z")
    expect(tiles).to_have_count(4)
    expect(tab["#open"]).to_contain_text("2 plants")
    plants = rootknot.load("out").plants
    assert (plants["galls"].tolist(), plants["reviewed"].tolist()) == ([3, 0], ["", ""])


def test_a_crop_that_cannot_be_shown_is_not_accepted(plant, serve, browser):
    plant.scored("a.png", [0.51])
    plant.scored("b.png", [0.51])
    score()
    tab = Tab(browser, serve(), "a.png")
    Path("photos/b.png").unlink()
    tab["#to-grid"].click()
    expect(tab["#crops"]).to_contain_text("has moved")
    tab["#accept-page"].dblclick()
    expect(tab["#no-crops"]).to_contain_text("could not tell")
    assert rootknot.load("out").plants["reviewed"].tolist() == ["edited", ""]


@pytest.fixture
def decided(plant):
    """Of four counted boxes, the first is a gall and the second is none."""
    for name in ("a.png", "b.png"):
        plant.scored(name, [0.6] * 4)
    score()
    for name in ("a.png", "b.png"):
        gall, none, *others = saved(name)["boxes"]
        edit(name, boxes=[gall | {"mine": True}, *others], removed=[none["xyxy"]])


def test_agreeing_with_a_box_leaves_the_galled_share(plant):
    plant.scored("a.png", [0.6] * 4)
    score()
    before = rootknot.load("out").plants["galled_area_pct"][0]
    edit("a.png", boxes=[box | {"mine": True} for box in saved("a.png")["boxes"]])
    assert rootknot.load("out").plants["galled_area_pct"][0] == before


def test_training_sees_the_decisions_and_nothing_else_of_the_photo(decided):
    photo = Labelled([Path("out")]).dataset(["gall"], with_spots=True).photos[0]
    painted = np.zeros((800, 1200, 3), np.uint8)
    painted[80:160, 80:160] = painted[80:160, 180:260] = 200  # around the two decisions
    image = TrainingImage(painted, 1.0, None, np.zeros((0, 2)))
    save_lab_examples([photo], lambda *_: image, ["gall"], Path("examples"), lambda *_: None)
    (example,) = load_examples(Path("examples"))
    assert example.boxes_xyxy.tolist() == [[100, 100, 140, 140]]
    plain = Augmentation(rotate=0, recolour=0, degrade=0, overview=0, zoom=(1, 1))
    batch = draw_batch(np.random.default_rng(0), [Source([example], 1, plain)], 20, 320)
    near = batch.rgb.numpy()[..., 0].reshape(20, 40, 8, 40, 8).max((2, 4)) > 100
    assert near[batch.judged].all()
    assert batch.judged.sum() > 20 * 100
    assert len(batch.boxes_xyxy) <= 20


def test_train_needs_only_decisions(small_root):
    for name, turn in (("a.jpg", 0), ("b.jpg", 180)):
        small_root.rotate(turn).save(name)
    run("count", "a.jpg", "b.jpg", "-o", "out")
    for name in ("a.jpg", "b.jpg"):
        gall, none, *others = saved(name)["boxes"]
        edit(name, boxes=[gall | {"mine": True}, *others], removed=[none["xyxy"]])
    trained = rootknot.train("out", "own.model", minutes=0.01)
    assert (trained.trained_on, trained.counts[0].mae) == (1, 1)  # judged on the two decisions
    assert load_model("own.model").info.threshold == load_model("galls").info.threshold


def test_decisions_are_no_sample_to_evaluate_or_export(decided):
    assert "Nothing in out is confirmed" in run("evaluate", "out", status=2)
    assert "Nothing in out is confirmed" in run("export", "out", "-o", "labels", status=2)
