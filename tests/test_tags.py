"""From a sheet to printed tags, through a camera, to the table."""

import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
import zxingcpp
from conftest import SAMPLES, by, run, score
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from PIL import Image

from rootknot.commands.tags import print_tags
from rootknot.reports.fonts import fonts_for
from rootknot.tags.finding import find_tags, pixels_per_mm, without_tags

PER_MM, SIZE, FOCAL = 12, (2592, 1728), 3000  # of the print; of the photo, in pixels
CHINESE = "黄瓜-07"


def _printed(pdf):
    if not shutil.which("pdftoppm"):
        pytest.skip("needs pdftoppm")
    subprocess.run(
        ["pdftoppm", "-r", str(PER_MM * 25.4), "-l", "1", "-singlefile", pdf, pdf], check=True
    )
    return np.asarray(Image.open(f"{pdf}.ppm"))


@pytest.fixture(scope="module")
def tag(tmp_path_factory):
    """The first tag of a page of A4, cut out."""
    (sheet := tmp_path_factory.mktemp("tags") / "sheet.csv").write_text("plant\n007\n008")
    print_tags(sheet, pdf := sheet.with_name("tags.pdf"))
    return _printed(pdf)[10 * PER_MM : 50 * PER_MM, 12 * PER_MM : 74 * PER_MM]


def _photo(tag, ground=None, scale=7.0, turn=0, tilt=0, blur=0.7, at=(0, 0)):
    """The tag `at` so many pixels from the middle, where it is tilted about the photo's rows."""
    cos, sin, lean = np.cos(np.radians(turn)), np.sin(np.radians(turn)), np.radians(tilt)
    centred = np.array([[1, 0, -tag.shape[1] / 2], [0, 1, -tag.shape[0] / 2], [0, 0, PER_MM]])
    x, y, one = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ centred
    space = [
        x + at[0] / scale * one,
        y * np.cos(lean) + at[1] / scale * one,
        y * np.sin(lean) + FOCAL / scale * one,
    ]
    camera = np.array([[FOCAL, 0, SIZE[0] / 2], [0, FOCAL, SIZE[1] / 2], [0, 0, 1]])
    rgb = np.full((*SIZE[::-1], 3), 35, np.uint8) if ground is None else ground.copy()
    lit = cv2.GaussianBlur((tag * 0.8 + 25).astype(np.uint8), (0, 0), blur * PER_MM / scale)
    return cv2.warpPerspective(
        lit, camera @ np.array(space), SIZE, rgb, borderMode=cv2.BORDER_TRANSPARENT
    )


def _scale(rgb):
    return pixels_per_mm(find_tags(rgb), SIZE)


@settings(max_examples=20)
@given(
    st.floats(5, 12),
    st.floats(0, 360),
    st.floats(-7, 7),
    st.floats(0.5, 2),
    st.integers(-800, 800),
    st.integers(-400, 400),
)
def test_the_scale_is_within_two_percent(tag, scale, turn, tilt, blur, x, y):
    rgb = _photo(tag, None, scale, turn, tilt, blur, (x, y))
    assert _scale(rgb) == pytest.approx(scale, rel=0.02)
    assert without_tags(rgb, find_tags(rgb)).max() == 35


def test_an_oblique_or_covered_tag_gives_no_scale_but_is_hidden(tag):
    covered = tag.copy()
    covered[: 15 * PER_MM, : 8 * PER_MM] = 200
    for rgb in (_photo(tag, tilt=25, turn=30), _photo(tag, tilt=14, at=(0, 700)), _photo(covered)):
        assert _scale(rgb) is None
        assert without_tags(rgb, find_tags(rgb)).max() == 35


def test_from_the_page_to_the_table(tag):
    root = np.asarray(Image.open(SAMPLES / "Line-12/004.jpg"))
    Path("photos").mkdir()
    for name, tilt in (("IMG_1.jpg", 5), ("IMG_2.jpg", 30)):
        rgb = _photo(tag, root, 6, 20, tilt, 1.2, (-1000, -600))
        Image.fromarray(rgb).save(f"photos/{name}", quality=90)
    Image.fromarray(root).save("photos/008.jpg", quality=90)
    score("--id-from", "barcode", "--several", "views", sheet="plant\n007\n008\n")
    tagged, oblique, bare = map(
        by("out/photos.csv", "photo").get, ("IMG_1.jpg", "IMG_2.jpg", "008.jpg")
    )
    assert (tagged["plant"], oblique["plant"], bare["plant"]) == ("007", "007", "008")
    assert (oblique["pixels_per_mm"], oblique["flags"], bare["root_length_cm"]) == (
        "",
        "no_scale",
        "",
    )
    got = {name: float(value) for name, value in tagged.items() if value.replace(".", "").isdigit()}
    assert got["pixels_per_mm"] == pytest.approx(6, rel=0.02)
    assert got["root_length_px"] == pytest.approx(float(bare["root_length_px"]), rel=0.03)
    assert got["root_length_cm"] == pytest.approx(got["root_length_px"] / 60, rel=0.02)


def test_a_scale_can_be_given_without_tags(plant):
    plant("a.png", 12, area=20_000)  # 2,000 pixels of root, and galls of 8
    score()
    assert "root_length_cm" not in by("out/plants.csv", "plant")["a"]
    score("--pixels-per-mm", "4")
    row = by("out/plants.csv", "plant")["a"]
    names = ("pixels_per_mm", "root_length_cm", "galls_per_metre", "median_gall_mm")
    assert [row[name] for name in names] == ["4", "50", "24", "2"]
    assert "--pixels-per-mm" in score(status=2)
    assert "must be from" in score("--pixels-per-mm", "0", status=2)


@pytest.mark.parametrize(("paper", "height"), [("a4", 297), ("letter", 279.4)])
def test_a_filled_template_is_printed_at_its_true_size(paper, height):
    names = ["007", "1-2", "$a_1$ <b>", "x" * 50, *[CHINESE] * (not fonts_for(CHINESE)[1])]
    run("template")
    assert "must be a new file" in run("template", status=2)
    book = load_workbook("plants.xlsx")
    for name in names:
        book["Plants"].append([name, "Marketmore"])
    book.save("plants.xlsx")
    assert f"Wrote {len(names)} tags" in run("tags", "plants.xlsx", "--paper", paper)
    page = _printed("tags.pdf")
    assert len(page) == pytest.approx(height * PER_MM, abs=2)
    assert {code.text for code in zxingcpp.read_barcodes(page)} == set(names)
    rule = np.flatnonzero(page[255 * PER_MM, :, 0] < 200)
    assert np.ptp(rule) == pytest.approx(100 * PER_MM, abs=4)


def test_tags_never_replace_the_sheet_or_hold_too_much():
    Path("sheet.csv").write_text(f"plant\n{'x' * 51}")
    assert "ends in .pdf" in run("tags", "sheet.csv", "-o", "sheet.csv", status=2)
    assert "Shorten" in run("tags", "sheet.csv", status=2)
