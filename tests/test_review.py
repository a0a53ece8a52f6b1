"""`rootknot review`: the real server, and the page in Chromium."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pytest
from conftest import COMMAND, SAMPLE_LEAVES, by, rows, run
from openpyxl import load_workbook
from playwright.sync_api import expect, sync_playwright

import rootknot
from rootknot.detection.boxes import Detections
from rootknot.models.model_file import load_model, save_model
from rootknot.results.corrections import Correction, Edits, current_edits
from rootknot.review.backend import Review, Save
from rootknot.runs.datasets import Labelled

PHOTO, PLANT = "Line-12/004.jpg", "004"
SHEET = ("--sheet", "photos/trial.xlsx")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
expect.set_options(timeout=20_000)


class Server:
    def __init__(self):
        command = [*COMMAND, "review", "out", "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().split()[-1]

    def status(self, path, body=None, **headers):
        data, method = (json.dumps(body).encode(), "PUT") if body else (None, "GET")
        request = Request(
            self.address + path,
            data,
            {"Content-Type": "application/json", **headers},
            method=method,
        )
        try:
            return build_opener(ProxyHandler({})).open(request).status
        except HTTPError as error:
            return error.code

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def serve():
    servers = []
    yield lambda: servers.append(Server()) or servers[-1]
    for server in servers:
        server.kill()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


class Tab:
    def __init__(self, browser, server, name=PHOTO):
        self.page, self.errors = browser.new_page(viewport={"width": 1500, "height": 950}), []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.id = _digest(name)
        self.data = Review(Path("out")).photo(self.id)
        self.boxes = [box["xyxy"] for box in self.data["edits"]["boxes"]]
        self.page.goto(f"{server.address}#{self.id}")
        self.shows(0)

    def at(self, x, y):
        """Where a pixel of the photo is on the screen, while the photo is fitted."""
        canvas, width, height = (
            self.page.locator("#view").bounding_box(),
            self.data["width"],
            self.data["height"],
        )
        zoom = min(canvas["width"] / width, canvas["height"] / height)
        return (
            canvas["x"] + canvas["width"] / 2 + (x - width / 2) * zoom,
            canvas["y"] + canvas["height"] / 2 + (y - height / 2) * zoom,
        )

    def middle(self, box):
        return self.at((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)

    def click(self, box):
        self.page.mouse.click(*self.middle(box))

    def drag(self, x0, y0, x1, y1):
        self.page.mouse.move(*self.at(x0, y0))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(x1, y1), steps=3)
        self.page.mouse.up()

    def shows(self, change):
        expect(self.page.locator("#count")).to_contain_text(f"Count: {len(self.boxes) + change} ")
        expect(self.page.locator("#saved")).to_have_text("Saved")
        assert not self.errors

    def saved(self):
        return Review(Path("out")).photo(self.id)["edits"]


def _digest(name):
    return next(p["id"] for p in Review(Path("out")).listing()["photos"] if p["name"] == name)


def test_edit_reload_and_corrected_workbook(project, serve, browser):
    tab = Tab(browser, serve())
    count, overlay = len(tab.boxes), Path("out/overlays", PHOTO).read_bytes()
    tab.click(tab.boxes[0])
    tab.shows(-1)
    tab.click((30, 30, 30, 30))
    tab.drag(100, 20, 160, 70)
    tab.click((300, 30, 300, 30))
    tab.shows(2)
    tab.page.keyboard.press("Control+z")
    tab.drag(160, 70, 220, 110)  # by its corner
    tab.shows(1)
    tab.page.reload()
    tab.shows(1)
    assert tab.saved()["boxes"][-1]["xyxy"] == pytest.approx([100, 20, 220, 110], abs=4)
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("#progress")).to_have_text("1 of 13 photos reviewed")
    expect(tab.page.locator("#reports")).to_have_text("The workbook is up to date.")
    header, *plants = load_workbook("out/report.xlsx")["Plants"].values
    row = next(dict(zip(header, row, strict=True)) for row in plants if row[0] == PLANT)
    assert (row["galls"], row["model_galls"], row["reviewed"]) == (count + 1, count, "confirmed")
    assert sum(gall["photo"] == PHOTO for gall in rows("out/galls.csv")) == count + 1
    assert Path("out/overlays", PHOTO).read_bytes() != overlay


def test_faint_boxes_regions_hiding_and_exclusion(project, serve, browser):
    tab = Tab(browser, serve(), "Marketmore/011.jpg")
    faint = max(tab.data["faint"], key=lambda box: box["xyxy"][2] - box["xyxy"][0])
    tab.page.keyboard.press("h")
    tab.click(tab.boxes[0])  # hidden boxes cannot be edited
    tab.page.keyboard.press("h")
    tab.click(faint["xyxy"])
    tab.shows(1)
    assert tab.saved()["boxes"][-1]["confidence"] == faint["confidence"]
    tab.page.keyboard.press("r")
    tab.drag(800, 500, 1500, 1100)
    tab.shows(1)
    (taught,) = Labelled([Path("out")]).dataset(["gall"]).photos
    assert taught.regions.tolist() == [pytest.approx([800, 500, 1500, 1100], abs=4)]
    tab.page.keyboard.press("x")
    tab.page.get_by_label("Why leave this photo out?").fill("<b>rotten</b>")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("#flags")).to_have_text("Excluded: <b>rotten</b>")
    expect(tab.page.locator("#saved")).to_have_text("Saved")
    assert rootknot.load("out").cultivars["plants"].tolist() == [3, 3, 3, 2]


def test_a_second_tab_and_a_failed_save_are_shown(project, serve, browser):
    server = serve()
    first, second = Tab(browser, server), Tab(browser, server)
    first.click(first.boxes[0])
    first.shows(-1)
    second.click((30, 30, 30, 30))
    expect(second.page.get_by_role("alert")).to_contain_text("another tab")
    server.kill()
    first.click(first.boxes[1])
    expect(first.page.get_by_role("alert")).to_contain_text("Not saved")
    assert len(first.saved()["boxes"]) == len(first.boxes) - 1
    third = Tab(browser, serve())  # the crash came before the reports were written
    expect(third.page.locator("#reports")).to_have_text("The workbook is up to date.")
    assert by("out/plants.csv", "plant")[PLANT]["galls"] == str(len(first.boxes) - 1)


def test_names_are_text_and_can_be_hidden(project, serve, browser):
    name = "<img src=x onerror=alert(1)>"
    Path("sheet.csv").write_text(f"plant,cultivar\n{PLANT},{name}\n")
    run("count", "photos", "-o", "out", "--sheet", "sheet.csv", "--replace")
    page = Tab(browser, serve()).page
    expect(page.locator("#photos li").last).to_contain_text(name)  # the flagged ones are first
    page.get_by_label("Hide names").check()
    expect(page.locator("#photos")).not_to_contain_text(name)
    expect(page.locator("body")).not_to_contain_text("Line-12")


def test_a_leaf_can_be_given_another_class(serve, browser):
    shutil.copy(next(SAMPLE_LEAVES.rglob("*.jpg")), "a.jpg")
    run("leaves", "a.jpg", "-o", "out")
    tab = Tab(browser, serve(), "a.jpg")
    before = rootknot.load("out").plants["other_damage"][0]
    tab.page.mouse.move(*tab.middle(tab.boxes[0]))
    tab.page.keyboard.press("4")
    tab.shows(0)
    plant = rootknot.load("out").plants.iloc[0]
    assert (plant["other_damage"], plant["model_other_damage"]) == (before + 1, before)


def test_only_the_page_may_use_the_server(project, serve):
    server, photo = serve(), f"api/photos/{_digest(PHOTO)}"
    assert server.address.startswith("http://127.0.0.1:")
    assert server.status(f"{photo}/image") == 200
    assert server.status(photo, Host="example.test") == 400
    assert server.status("api/photos/..%2F..%2Ftrial.xlsx/image") == 404
    assert server.status("page/../app.py") == 404
    edit = {"key": Review(Path("out")).photo(_digest(PHOTO))["key"], "revision": 0}
    assert server.status(photo, edit | {"edits": {}}, Origin="http://example.test") == 403
    assert server.status(photo, edit | {"edits": {"boxes": [{"xyxy": [9, 9, 1, 1]}]}}) == 400
    assert not Path("out/rootknot-data/corrections").exists()


def _correct(name, **changes):
    """Remove the surest box and draw two."""
    review, digest = Review(Path("out")), _digest(name)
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
    assert Review(Path("out")).image(_digest(PHOTO))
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
