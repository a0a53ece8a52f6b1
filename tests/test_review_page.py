"""The photo view in Chromium: correcting, the slips that must change nothing, and failures."""

import shutil
from pathlib import Path

import pytest
from conftest import Planter, by, rows, run, score
from openpyxl import load_workbook
from playwright.sync_api import expect
from reviewing import Tab, row_of, saved

import rootknot
from rootknot.runs.datasets import Labelled

PHOTO, GROUND = "A1.png", (600, 600, 600, 600)
SHEET = """plant,cultivar,treatment
A1,Ashley,Mi
A2,Ashley,Mi
A10,Ashley,Mi
B1,<img src=x onerror=alert(1)>,Mi
C1,Poinsett,Mi
M1,Poinsett,uninoculated
"""


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("review"))
        plant = Planter()
        plant.scored(PHOTO, [0.99] * 5 + [0.3])
        plant.scored("A2.png", [0.99] * 4, ["blurred"])
        plant.scored("A10.png", [0.99] * 6, ["tangled"])
        plant.scored("B1.png", [0.99] * 20)
        plant.scored("C1.png", [0.99] * 60)
        plant.scored("M1.png", [])
        score(sheet=SHEET)
    return folder


@pytest.fixture
def server(counted, tmp_path, serve):
    shutil.copytree(counted, tmp_path, dirs_exist_ok=True)
    return serve()


@pytest.fixture
def tab(browser, server):
    return Tab(browser, server, PHOTO)


def _workbook_row(plant="A1"):
    header, *plants = load_workbook("out/report.xlsx")["Plants"].values
    return next(dict(zip(header, row, strict=True)) for row in plants if row[0] == plant)


def _names(tab):
    return tab["#photos button > :first-child"]


def test_edit_reload_and_corrected_workbook(tab):
    tab.click(tab.boxes[0])
    tab.press("Delete")
    tab.press("d")
    tab.click(tab.boxes[1])
    tab.shows(-2)
    tab.press("a")
    tab.click(tab.data["faint"][0]["xyxy"])
    tab.click(GROUND)
    tab.drag(100, 400, 160, 470)
    tab.click((300, 700, 300, 700))
    tab.shows(2)
    tab.press("Control+z")
    tab.press("Escape")
    tab.click((100, 400, 160, 470))
    tab.drag(160, 470, 220, 510)  # by its corner
    tab.shows(1)
    tab.page.reload()
    tab.shows(1)
    faint, clicked, drawn = tab.saved()["boxes"][-3:]
    assert faint["confidence"] == 0.3
    assert clicked["xyxy"] == pytest.approx([580, 580, 620, 620], abs=3)
    assert drawn["xyxy"] == pytest.approx([100, 400, 220, 510], abs=3)
    tab.press("Enter")
    expect(tab["#progress"]).to_have_text("1 of 6 photos reviewed")
    expect(tab["#reports"]).to_have_text("The workbook is up to date.")
    row = _workbook_row()
    assert (row["galls"], row["model_galls"], row["reviewed"]) == (6, 5, "confirmed")
    assert sum(gall["photo"] == PHOTO for gall in rows("out/galls.csv")) == 6


def test_a_slip_changes_nothing_and_a_double_click_is_one_action(tab):
    (x0, y0, x1, y1), mouse = tab.boxes[0], tab.page.mouse
    tab.drag(x0 + 20, y0 + 20, x0 + 27, y0 + 20)
    tab.click((x1 + 4, y0 + 20) * 2)
    tab.click(GROUND)
    tab.click(tab.boxes[1], click_count=2)
    tab.press("a")
    tab.drag(x0 + 20, y0 + 20, x0 + 27, y0 + 20)
    tab.click((x1 + 4, y0 + 20) * 2)
    tab.press("h")
    tab.click(GROUND)  # hidden boxes cannot be edited
    tab.press("h")
    tab.shows(0)
    assert not Path("out/rootknot-data/corrections").exists()
    mouse.dblclick(*tab.at(300, 700))
    tab.shows(1)
    tab.press("Escape")
    tab.drag(600, 600, 600, 700)  # which moves the photo
    tab.press("d")
    mouse.dblclick(*tab.at(x0 + 20, y0 + 120))
    tab.shows(0)
    assert tab.saved()["removed"] == [(x0, y0, x1, y1)]


def test_confirming_is_never_done_or_undone_by_accident(tab):
    tab["#sort"].select_option("plant")
    tab["#confirm"].dblclick(delay=60)
    tab.opens("A2.png")
    assert [saved(name)["confirmed"] for name in (PHOTO, "A2.png")] == [True, False]
    tab.press("z")
    tab.opens(PHOTO)
    assert not tab.saved()["confirmed"]
    tab.press("Control+Shift+z")
    assert tab.saved()["confirmed"]
    tab.press("d")
    tab.click(tab.boxes[0])
    assert not tab.saved()["confirmed"]
    _names(tab).last.click()
    tab.opens("M1.png")
    for _ in range(2):
        tab.page.wait_for_timeout(550)
        tab.press("Enter")
    expect(tab["#saved"]).to_have_text("Saved")
    assert saved("M1.png")["confirmed"]


def test_an_excluded_photo_stays_excluded(tab):
    tab["#sort"].select_option("plant")
    tab["#exclude"].click()
    tab.page.get_by_label("Why leave this photo out?").fill("<b>rotten</b>")
    tab.press("Enter")
    expect(tab["#flags"]).to_contain_text("<b>rotten</b>")
    for key in ("Space", "x", "Enter"):
        tab.press(key)
    tab.opens("A2.png")
    assert (tab.saved()["excluded"], tab.saved()["confirmed"]) == ("<b>rotten</b>", False)
    tab.press("x")
    expect(tab["#reason"]).to_be_visible()
    expect(tab["#reason"]).to_have_value("")
    tab.press("Escape")
    assert by("out/photos.csv", "plant")["A2"]["reviewed"] == row_of("A2.png")["state"] == ""


def test_only_a_photo_that_she_sees_with_its_boxes_is_confirmed(tab):
    tab["#search"].press_sequentially("poinsett mi")
    tab.press("Enter")
    tab.press("Enter")
    tab.opens("C1.png")
    tab.press("h")
    tab.page.wait_for_timeout(550)
    tab.press("Enter")
    expect(tab["#hide"]).to_have_attribute("aria-pressed", "false")
    tab.press("a")
    tab.press("x")
    tab.page.get_by_role("button", name="Cancel").dblclick(delay=40)  # the second hits the photo
    expect(tab["#undo"]).to_be_disabled()


def test_a_region_can_be_confirmed(tab):
    tab.press("r")
    tab.drag(50, 50, 400, 300)
    tab.shows(0)
    (taught,) = Labelled([Path("out")]).dataset(["gall"]).photos
    assert taught.regions.tolist() == [pytest.approx([50, 50, 400, 300], abs=3)]


def test_fingers_zoom_and_pan(browser, server):
    tab = Tab(browser, server, PHOTO, has_touch=True)
    session, (x, y) = tab.page.context.new_cdp_session(tab.page), tab.at(600, 400)

    def touch(*moments):
        for number, points in enumerate(moments):
            fingers = [{"x": x + dx, "y": y + dy, "id": n} for n, (dx, dy) in enumerate(points)]
            kind = "touchMove" if number else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    tab["#add"].tap()
    touch(*([(-gap, 0), (gap, 0)] for gap in range(50, 101, 10)))  # twice as large
    touch(*([(0, dy)] for dy in range(0, 101, 20)))
    tab.shows(0)
    tab.page.touchscreen.tap(x + 100, y + 100)
    tab.shows(1)
    x0, y0, x1, y1 = tab.saved()["boxes"][-1]["xyxy"]
    pixel = 100 / (tab.at(100, 0)[0] - tab.at(0, 0)[0])
    assert ((x0 + x1) / 2, (y0 + y1) / 2) == pytest.approx((600 + 50 * pixel, 400), abs=8)


def test_the_list_is_searched_filtered_and_sorted_and_stays_still(tab):
    expect(tab["#photos"]).to_contain_text("<img src=x")
    tab["#sort"].select_option("plant")
    expect(_names(tab)).to_have_text(["A1", "A2", "A10", "B1", "C1", "M1"])
    tab["#search"].press_sequentially("ASHley")
    tab["#sort"].select_option("most")
    expect(_names(tab)).to_have_text(["A10", "A1", "A2"])
    tab["#search"].fill("")
    for name, value, found in [("flag", "control", "M1"), ("grade", "susceptible", "C1")]:
        tab[f"#{name}"].select_option(value)
        expect(_names(tab)).to_have_text([found])
        tab[f"#{name}"].select_option("")
    tab["#state"].select_option("not reviewed")
    places = [name.bounding_box() for name in _names(tab).all()]
    tab["#photos"].get_by_text("A2", exact=True).click()
    tab.opens("A2.png")
    tab.press("Enter")
    expect(tab["#progress"]).to_contain_text("1 of 6")
    assert [name.bounding_box() for name in _names(tab).all()] == places


def test_every_reason_for_a_missing_class_is_told(browser, server):
    tab = Tab(browser, server, "A2.png")
    expect(tab["#details"]).to_contain_text("No class")
    expect(tab["#flags"]).to_contain_text("out of focus or shaken. Withholds any class.")
    tab.press("Enter")
    tab["#photos"].get_by_text("A2", exact=True).click()
    expect(tab["#class"]).to_have_text("resistant")
    tab["#photos"].get_by_text("A10", exact=True).click()
    expect(tab["#flags"]).to_contain_text("Confirming leaves this flag")
    score("--check", "Ashley", "--replace", sheet=SHEET)
    expect(tab["#flags"]).to_contain_text("inoculation failed")


def test_another_tab_follows(browser, server, tab):
    second = Tab(browser, server, PHOTO)
    for name in ("B1", "A1"):
        tab["#photos"].get_by_text(name, exact=True).click()
        tab.opens(f"{name}.png")
        if name == "B1":
            tab.press("Enter")
    for own, box in ((tab, 0), (second, 1)):
        own.press("d")
        own.click(tab.boxes[box])
        for each in (tab, second):
            each.shows(-1 - box)
    expect(tab["#undo"]).to_be_disabled()  # it would undo the other tab's edit, or skip a step
    second.page.route("**/api/status", lambda route: None)  # it hears of no change
    second.page.wait_for_event("request", lambda request: "status" in request.url)
    tab.click(tab.boxes[2])
    tab.shows(-3)
    second.click(tab.boxes[3])
    expect(second["#problem"]).to_contain_text("another tab")
    second.shows(-3)


def test_a_photo_that_leaves_the_trial_leaves_the_page(tab):
    tab.press("d")
    tab.click(tab.boxes[0])
    tab.shows(-1)
    expect(tab["#reports"]).to_have_text("The workbook is up to date.")
    Path("photos", PHOTO).unlink()
    score("--replace", sheet=SHEET)
    expect(tab["#name"]).not_to_have_text(PHOTO)
    expect(tab["#count"]).to_contain_text("model")
    expect(tab["#undo"]).to_be_disabled()


def test_edits_outlive_a_killed_server(tab, server, serve):
    server.kill()
    tab.press("d")
    tab.click(tab.boxes[0])
    tab.click(tab.boxes[1])
    expect(tab["#problem"]).to_contain_text("Not saved")
    assert serve().address == server.address
    tab.shows(-2)
    expect(tab["#problem"]).to_be_hidden()
    expect(tab["#reports"]).to_have_text("The workbook is up to date.")
    assert _workbook_row()["galls"] == 3


def test_the_workbook_catches_up_when_excel_lets_go(tab):
    Path("out/~$report.xlsx").touch()
    tab.press("d")
    tab.click(tab.boxes[0])
    expect(tab["#reports"]).to_contain_text("still has the old results")
    assert _workbook_row()["galls"] == 5
    Path("out/~$report.xlsx").unlink()
    expect(tab["#reports"]).to_have_text("The workbook is up to date.")
    assert _workbook_row()["galls"] == 4
    assert not Path("out/report-new.xlsx").exists()


def test_blind_review_shows_no_name(plant, browser, serve):
    for name in (PHOTO, "A10.png", "M1.png"):
        plant.scored(name, [0.99] * 3)
    score(sheet=SHEET)
    photo_id, moved = row_of(PHOTO)["id"], row_of("M1.png")["id"]
    server = serve("--blind")
    tab = Tab(browser, server, None, photo_id)
    Path("photos/M1.png").unlink()
    tab[f"#photos [value='{moved}']"].click()
    expect(tab["#problem"]).to_contain_text("has moved")
    for name in ("M1", "A10", "Ashley", "Poinsett", "control", "uninoculated"):
        expect(tab["body"]).not_to_contain_text(name)
    second = Tab(browser, server, None, photo_id)
    second["#blind"].click()
    expect(tab["#photos"]).to_contain_text("Ashley")
    second["#blind"].click()
    expect(tab["#photos"]).not_to_contain_text("Ashley")


def test_the_selected_leaf_gets_the_class(plant, serve, browser):
    plant.scored("a.png", [0.9] * 3, class_id=1)
    run("leaves", "photos", "-o", "out")
    tab = Tab(browser, serve(), "a.png")
    expect(tab["#facts"]).to_contain_text("Incidence of downy mildew100.0%")
    tab.page.mouse.move(*tab.middle(tab.boxes[2]))
    tab.page.get_by_role("button", name="other damage").click()
    tab.click(tab.boxes[0])
    tab.click(tab.boxes[1], click_count=2)
    tab.page.mouse.move(*tab.middle(tab.boxes[2]))
    tab.press("1")
    tab.press("3")  # the first was a wrong key
    tab.click(tab.boxes[2])
    tab.shows(0)
    classes = {box["xyxy"]: box["class_id"] for box in tab.saved()["boxes"]}
    assert [classes[box] for box in tab.boxes] == [3, 2, 1]
    expect(tab["#facts"]).to_contain_text("Incidence of downy mildew33.3%")
    assert rootknot.load("out").plants["model_downy_mildew"][0] == 3
