"""What `rootknot review` stores, and what follows from it."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from conftest import rows, run, score
from PIL import Image
from reviewing import edit, row_of, saved

import rootknot
from rootknot.detection.boxes import Detections
from rootknot.models.model_file import load_model, save_model
from rootknot.results.corrections import Correction, Edits, current_edits
from rootknot.results.store import Store
from rootknot.review.backend import Review, Save
from rootknot.review.pictures import whole
from rootknot.review.updater import Updater
from rootknot.runs.datasets import Labelled

PHOTO = "Line-12/004.jpg"
SHEET = ("--sheet", "photos/trial.xlsx")


def test_only_the_page_may_use_the_server(project, serve):
    server, photo = serve(), f"api/photos/{row_of(PHOTO)['id']}"
    assert server.address.startswith("http://127.0.0.1:")
    assert server.status(f"{photo}/image") == 200
    assert server.status(photo, Host="example.test") == 400
    assert server.status("api/photos/..%2F..%2Ftrial.xlsx/image") == 404
    assert server.status("page/../app.py") == 404
    edit = {"key": Review(Path("out")).photo(row_of(PHOTO)["id"])["key"], "revision": 0}
    assert server.status(photo, edit | {"edits": {}}, Origin="http://example.test") == 403
    assert server.status(photo, edit | {"edits": {"boxes": [{"xyxy": [9, 9, 1, 1]}]}}) == 400
    assert server.status(photo, edit | {"edits": {}}, Trial="another") == 421
    assert server.status(f"{photo}/crop?x=0&y=0&side=nan") == 400
    assert not Path("out/rootknot-data/corrections").exists()


def _correct(name, **changes):
    """Remove the surest box and draw two."""
    review, digest = Review(Path("out")), row_of(name)["id"]
    data = review.photo(digest)
    gone, *boxes = sorted(data["edits"]["boxes"], key=lambda box: -box["confidence"])
    boxes += [{"xyxy": (x, 0, x + 20, 20), "mine": True} for x in (0, 50)]
    edits = Edits(boxes=boxes, removed=[gone["xyxy"]], **changes)
    review.save(digest, Save(key=data["key"], revision=0, edits=edits))
    return len(boxes)


def test_corrections_survive_a_rename_a_move_and_a_new_model(project, monkeypatch):
    confirmed = _correct(PHOTO, confirmed=True)
    _correct("Line-12/005.jpg")
    Path("moved").mkdir()
    for name in ("photos", "out"):
        shutil.move(name, "moved")
    monkeypatch.chdir("moved")
    assert whole(Review(Path("out")).record(row_of(PHOTO)["id"]), Path("out"))
    Path("photos", PHOTO).rename("photos/Line-12/new.jpg")
    model = load_model("galls")
    save_model(Path("strict.model"), model.info.model_copy(update={"threshold": 0.75}), model.graph)
    plants = rootknot.count(
        "photos/Line-12", "out", model="strict.model", replace=True
    ).plants.set_index("plant")
    assert plants.loc["new", "galls"] == confirmed
    assert plants.loc["005", "galls"] == plants.loc["005", "model_galls"] + 1
    assert plants["reviewed"].tolist() == ["edited", "", "confirmed"]


def test_a_damaged_correction_stops_the_run(project):
    _correct(PHOTO)
    (file,) = Path("out/rootknot-data/corrections").iterdir()
    file.write_text("{")
    assert "holds your corrections" in run(
        "count", "photos", "-o", "out", *SHEET, "--check", "Marketmore", status=2
    )
    assert file.read_text() == "{"


@pytest.mark.parametrize("label_format", ["voc", "yolo", "coco"])
def test_what_was_confirmed_is_evaluated_and_exported(project, label_format):
    assert "Nothing in out is confirmed" in run("evaluate", "out", status=2)
    count = _correct(PHOTO, confirmed=True)
    assert f"Recall {(count - 2) / count:.3f}" in run("evaluate", "out")
    run("export", "out", "-o", "labels", "--format", label_format)
    (photo,) = Labelled([Path("labels")]).dataset(["gall"]).photos
    assert (photo.name, len(photo.labels)) == (PHOTO, count)


def test_corrections_follow_a_renamed_folder_of_photos(small_root):
    Path("photos").mkdir()
    small_root.save("photos/a.jpg")
    out = rootknot.count("photos").out
    digest = Review(out).listing()["photos"][0]["id"]
    edits = Edits(boxes=[{"xyxy": (0, 0, 9, 9)}], confirmed=True)
    Review(out).save(digest, Save(key=Review(out).photo(digest)["key"], revision=0, edits=edits))
    Path("photos").rename("spring")
    assert rootknot.count("spring").plants["galls"].tolist() == [1]


def test_a_clicked_gall_that_a_new_model_finds_counts_once():
    edits = Edits(boxes=[{"xyxy": (40, 40, 60, 60), "mine": True}])
    correction = Correction(photo="a", revision=1, detected_with="old", edits=edits)
    found = Detections(
        np.array([(25, 25, 75, 75), (80, 40, 99, 60.0)]), np.ones(2), np.zeros(2, int)
    )
    assert len(current_edits(correction, found, "new").boxes) == 2


def _plants():
    plants = rootknot.load("out").plants.astype(object).fillna("")
    return {p.plant: (p.galls, p.resistance, p.flags) for p in plants.itertuples()}


@pytest.mark.parametrize("gone", ["A1.png", "A1 (2).png"])
def test_excluding_one_copy_leaves_the_other(plant, gone):
    plant.scored("A1.png", [0.9] * 3)
    shutil.copy("photos/A1.png", "photos/A1 (2).png")
    score(sheet="plant,photo\nA1,A1.png\nA1,A1 (2).png\n")
    (kept,) = {"A1.png", "A1 (2).png"} - {gone}
    assert (row_of("A1.png")["flags"], row_of("A1 (2).png")["flags"]) == ([], ["copy"])
    edit(gone, excluded="twice")
    edit(kept, boxes=saved(kept)["boxes"][1:])
    assert _plants() == {"A1": (2, "highly resistant", "")}
    assert (row_of(gone)["state"], row_of(kept)["flags"]) == ("excluded", [])
    edit(kept, excluded="rotten")
    assert _plants()["A1"][0] == ""
    edit(gone, excluded=None)
    assert (_plants()["A1"][0], saved(kept)["excluded"]) == (2, "rotten")


def test_excluding_the_wrong_plants_copy_frees_the_right_one(plant):
    plant.scored("A1.png", [0.9] * 3)
    shutil.copy("photos/A1.png", "photos/A2.png")
    score()
    assert _plants()["A1"] == (3, "", "identical_photo")
    edit("A2.png", excluded="of A1")
    assert (_plants()["A1"], _plants()["A2"][0]) == ((3, "resistant", ""), "")


def test_her_count_is_graded_unless_galls_are_out_of_sight(plant):
    for flag in ("blurred", "tangled", "cut_off"):
        plant.scored(f"{flag}.png", [0.9] * 3, [flag])
    score()
    for flag in ("blurred", "tangled", "cut_off"):
        edit(f"{flag}.png", confirmed=True)
    assert _plants() == {
        "blurred": (3, "resistant", ""),
        "cut_off": (3, "", "cut_off"),
        "tangled": (3, "", "tangled"),
    }


def test_a_save_that_comes_twice_is_no_conflict(plant):
    plant.scored("a.png", [0.9])
    score()
    review, photo_id = Review(Path("out")), row_of("a.png")["id"]
    save = Save(key=review.photo(photo_id)["key"], revision=0, edits=Edits(confirmed=True))
    assert review.save(photo_id, save) == review.save(photo_id, save) == 1
    with pytest.raises(rootknot.RootknotError, match="another tab"):
        review.save(photo_id, save.model_copy(update={"edits": Edits()}))


def test_an_edit_during_an_update_is_not_taken_for_reported(plant, monkeypatch):
    plant.scored("a.png", [0.9] * 3)
    score()
    updater = Updater(Store(Path("out")))
    edit("a.png", boxes=saved("a.png")["boxes"][1:])
    with monkeypatch.context() as patch:
        patch.setattr(
            "rootknot.runs.reporting.figure_outputs", lambda *_: edit("a.png", boxes=[]) or []
        )
        updater.finish()
    assert (updater.current, rows("out/plants.csv")[0]["galls"]) == (False, "2")
    Updater(Store(Path("out"))).finish()  # as after a restart
    assert (updater.current, rows("out/plants.csv")[0]["galls"]) == (True, "0")


def test_closing_the_terminal_updates_the_reports(plant, serve):
    plant.scored("a.png", [0.9] * 3)
    score()
    server = serve()
    assert server.status("api/status") == 200
    edit("a.png", boxes=[])
    server.process.send_signal(signal.SIGHUP)
    server.process.wait()
    assert rows("out/plants.csv")[0]["galls"] == "0"


def test_overlays_and_cultivars_show_what_was_corrected(plant):
    plant.scored("A/1.png", [0.9] * 4)
    plant.scored("A/2.png", [0.9] * 6)
    run("count", "photos", "-o", "out")
    overlay, updater = Path("out/overlays/A/1.png.jpg"), Updater(Store(Path("out")))
    before = np.asarray(Image.open(overlay), int)
    gone, other, *boxes = saved("A/1.png")["boxes"]
    drawn = {"xyxy": (500, 500, 540, 540), "mine": True}
    edit("A/1.png", boxes=[*boxes, drawn], removed=[gone["xyxy"], other["xyxy"]])
    updater.finish()
    after = np.asarray(Image.open(overlay), int)
    changed = np.abs(after - before).sum(2) > 40
    assert changed[115:125, 115:125].any()  # crossed out
    assert changed[497:502, 510:530].any()
    assert not changed[115:125, 315:325].any()
    (row,) = rows("out/cultivars.csv")
    shown = [row[c] for c in ("mean_galls", "model_galls", "plants_edited", "plants_confirmed")]
    assert shown == ["4.5", "5", "1", "0"]

    Path("photos/A/1.png").rename("away.png")
    edit("A/1.png", confirmed=True)
    updater.finish()
    assert "marked as out of date: A/1.png" in updater.notes[0]
    marked = np.abs(np.asarray(Image.open(overlay), int) - after).sum(2) > 40
    assert marked[:50].any()
    assert marked[200:].mean() < 0.01
    Path("away.png").rename("photos/A/1.png")
    run("count", "photos", "-o", "out")
    assert np.asarray(Image.open(overlay))[:50, -100:].mean() > 30
