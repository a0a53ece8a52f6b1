"""Results and corrections survive a forgetful or failed run, and a photo viewer."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND, by, rows, run, score, snapshot
from PIL import Image

import rootknot
from rootknot.results.corrections import Edits
from rootknot.review.backend import Review, Save

FULL = ["--sheet", "photos/trial.xlsx", "--check", "Marketmore"]


def _results():
    return {
        path: content
        for path, (content, _) in snapshot("out").items()
        if "rootknot-data" not in path.parts
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["photos", "--check", "Marketmore"], "lacks --sheet"),
        (["photos", "--sheet", "photos/trial.xlsx"], "lacks --check"),
        (["photos/Marketmore", *FULL], "lacks 10 of the last one's 13 photos"),
        (["photos/Marketmore", "photos/Line-07", "photos/Line-12", *FULL], "lacks 4 of"),
        (["photos", *FULL, "--working-scale", "0.02"], "13 of 13 photos failed: no root"),
    ],
)
def test_a_poorer_run_is_refused_with_the_last_command(project, arguments, cause):
    before, counts = _results(), rootknot.load("out").plants["galls"]
    message = run("count", *arguments, "-o", "out", status=2)
    assert cause in message
    assert "rootknot count photos -o out --sheet photos/trial.xlsx --check marketmore" in message
    assert "--replace" in message
    assert _results() == before
    assert rootknot.load("out").plants["galls"].equals(counts)


def test_a_forgotten_model_is_refused_and_a_removed_photo_is_not(plant):
    plant.cultivars(A=[4, 5, 6])
    score("--model", "galls")
    assert "lacks --model" in score(status=2)
    Path("photos/A/A1.png").unlink()
    score("--model", "galls")
    score("--replace")
    assert len(rows("out/plants.csv")) == 2


def test_another_years_photos_do_not_replace_the_results_for_one_in_common(plant):
    plant.cultivars(A=[4, 5, 6])
    score()
    shutil.move("photos", "2025")
    plant.cultivars(B=[7, 8])
    shutil.copy("2025/A/A1.png", "photos/B")
    assert "lacks 2 of" in score(status=2)


def test_a_stopped_run_with_another_model_leaves_the_results_whole(project):
    before, counts = _results(), rootknot.load("out").plants["galls"]

    def stop(stage, done, total):
        if stage == "Counting" and done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rootknot.count("photos", "out", model="galls-fast", replace=True, progress=stop)
    assert _results() == before
    assert rootknot.load("out").plants["galls"].equals(counts)


def _edit(out, name, **edits):
    review = Review(Path(out))
    digest = next(photo["id"] for photo in review.listing()["photos"] if photo["name"] == name)
    data = review.photo(digest)
    review.save(digest, Save(key=data["key"], revision=data["revision"], edits=Edits(**edits)))


def _tagged(path, tag, value):
    """Changes a JPEG's EXIF alone, as a photo viewer does."""
    exif, content = Image.Exif(), Path(path).read_bytes()
    exif[tag] = value
    segment = exif.tobytes()
    Path(path).write_bytes(
        content[:2] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + content[2:]
    )


@pytest.fixture
def reviewed(small_root):
    Path("p").mkdir()
    small_root.save("p/a.jpg")
    small_root.rotate(15).save("p/b.jpg")
    run("count", "p", "-o", "out")
    _edit("out", "a.jpg", boxes=[{"xyxy": (10, 20, 40, 60), "mine": True}], confirmed=True)
    _edit("out", "b.jpg", excluded="rotten")


@pytest.mark.parametrize(
    ("tag", "value", "box"),
    [
        (0x4746, 5, [10, 20, 40, 60]),
        (0x0112, 6, [420, 10, 460, 40]),
        (0x0112, 3, [600, 420, 630, 460]),
    ],
    ids=["rated", "turned", "upside down"],
)
def test_corrections_follow_the_picture(reviewed, tag, value, box):
    for name in "ab":
        _tagged(f"p/{name}.jpg", tag, value)
    run("count", "p", "-o", "out")
    assert [row["reviewed"] for row in rows("out/photos.csv")] == ["confirmed", "excluded"]
    assert rootknot.boxes("out")[["x0", "y0", "x1", "y1"]].values.tolist() == [box]


def test_corrections_that_cannot_follow_are_named(reviewed, small_root):
    small_root.crop((0, 0, 500, 400)).save("p/a.jpg")
    assert "Review them again: a.jpg" in run("count", "p", "-o", "out")
    assert rows("out/photos.csv")[0]["reviewed"] == ""


@pytest.mark.parametrize("out", ["second", "elsewhere/deep", "rootknot-results/p"])
def test_a_new_results_folder_gets_the_corrections(reviewed, out):
    assert "corrections to 2 photos were copied" in run("count", "p", "-o", out)
    assert by(f"{out}/photos.csv", "photo")["a.jpg"]["galls"] == "1"


def test_the_galled_share_follows_corrections(reviewed):
    def share(**edits):
        _edit("out", "b.jpg", **edits)
        return rootknot.load("out").photos["galled_area_pct"][1]

    Path("out/rootknot-data/corrections").rename("set aside")
    review = Review(Path("out"))
    digest = next(photo["id"] for photo in review.listing()["photos"] if photo["name"] == "b.jpg")
    boxes = review.photo(digest)["edits"]["boxes"]
    whole = share(boxes=boxes)
    assert whole > 5
    assert share(boxes=[], confirmed=True) == 0
    assert 0.3 * whole < share(boxes=boxes[::2]) < 0.8 * whole
    assert share(boxes=[*boxes, {"xyxy": (0, 0, 100, 100), "mine": True}]) > whole + 2


def test_an_edited_agreement_table_is_kept(plant):
    plant("a.png", 5)
    score(sheet="plant,galls\na,6\n")
    run("evaluate", "out", "--counts", "sheet.csv", "-o", "e")
    Path("e/agreement.csv").write_text("mine")
    assert "kept as agreement-yours.csv" in run(
        "evaluate", "out", "--counts", "sheet.csv", "-o", "e"
    )
    assert Path("e/agreement-yours.csv").read_text() == "mine"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
@pytest.mark.parametrize("kilobytes", [900_000, 1_200_000])
def test_running_out_of_memory_is_said(small_root, kilobytes):
    small_root.resize((11000, 8000), Image.Resampling.NEAREST).save("a.jpg")
    limited = ["sh", "-c", f'ulimit -v {kilobytes}; exec "$@"', "sh", *COMMAND, "count", "a.jpg"]
    done = subprocess.run(limited, capture_output=True, text=True, timeout=100)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "run out of memory" in done.stderr
