"""Runs that are repeated, interrupted, or meet a fault."""

import errno
import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import COMMAND, by, rows, run, score, snapshot

import rootknot
from rootknot.results.store import Store

TABLES = ("plants.csv", "cultivars.csv", "photos.csv", "galls.csv")


@pytest.fixture
def roots(small_root):
    Path("p").mkdir()
    for number in range(8):
        small_root.rotate(10 * number).save(f"p/{number}.jpg")


def _tables(out):
    return [Path(out, name).read_bytes() for name in TABLES]


def _stored():
    return snapshot("out/rootknot-data/detections")


def test_new_photos_names_sheets_and_checks_repeat_no_detection(project, small_root):
    before = _stored()
    Path("photos/Line-07/001.jpg").rename("photos/Line-07/renamed.jpg")
    small_root.save("photos/Line-07/new.jpg")
    run("count", "photos", "-o", "out", "--check", "Line-31", "--replace")
    after = _stored()
    assert len(after) == len(before) + 1
    assert after.items() >= before.items()
    assert by("out/cultivars.csv", "cultivar")["Line-31"]["percent_of_check"] == "100"
    overlays = {path.name for path in Path("out/overlays/Line-07").iterdir()}
    assert overlays == {"002.jpg", "003.jpg", "new.jpg", "renamed.jpg"}


def test_a_changed_photo_or_setting_is_counted_again(small_root):
    Path("p").mkdir()
    small_root.save("p/a.jpg")
    small_root.rotate(90).save("p/b.jpg")
    run("count", "p", "-o", "out")
    small_root.crop((0, 0, 320, 480)).save("p/a.jpg")
    run("count", "p", "-o", "out")
    assert len(_stored()) == 3
    run("count", "p", "-o", "out", "--working-scale", "0.8")
    assert len(_stored()) == 5


def test_a_killed_run_resumes_to_the_same_tables(roots):
    process = subprocess.Popen([*COMMAND, "count", "p", "-o", "out"], stderr=subprocess.DEVNULL)
    while process.poll() is None and not list(Path("out").glob("*/detections/*/*.json")):
        time.sleep(0.005)
    process.kill()
    process.wait()
    assert not Path("out/plants.csv").exists()
    run("count", "p", "-o", "out")
    run("count", "p", "-o", "unbroken")
    assert _tables("out") == _tables("unbroken")
    assert not list(Path("out").rglob("*.part"))


def test_a_full_disk_is_named_and_loses_nothing(plant, monkeypatch):
    plant("a.png", 5)
    score()
    before = _tables("out")
    plant("b.png", 7)

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left on device" in score(status=2)
    assert _tables("out") == before
    score()
    assert len(rows("out/plants.csv")) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize(
    ("locked", "out"), [("out", "out"), ("out/**", "out"), ("out/*/*/*", "out"), ("out", "out/new")]
)
def test_a_read_only_folder_is_named_and_loses_nothing(plant, small_root, locked, out):
    plant("a.png", 5)
    score()
    small_root.save("photos/b.jpg")
    before, folders = _tables("out"), [path for path in Path().glob(locked) if path.is_dir()]
    for folder in folders:
        folder.chmod(0o555)
    # The administrator may write anywhere, unless that right is dropped.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    done = subprocess.run(
        [*as_a_user, *COMMAND, "count", "photos", "-o", out], capture_output=True, text=True
    )
    for folder in folders:
        folder.chmod(0o755)
    assert done.returncode == 2
    assert done.stderr.startswith(f"Error: Permission denied: {out}")
    assert _tables("out") == before
    score()
    assert len(rows("out/plants.csv")) == 2


def test_a_photo_that_vanishes_during_the_run_has_no_count(roots):
    def remove(stage, done, total):
        if stage == "Counting":
            Path("p/7.jpg").unlink(missing_ok=True)

    photos = rootknot.count("p", "out", progress=remove).photos.set_index("photo")
    assert photos["galls"].isna().tolist() == [False] * 7 + [True]
    assert "No such file" in photos.loc["7.jpg", "error"]


def test_a_damaged_stored_result_is_made_again(project):
    before = _tables("out")
    next(iter(_stored())).write_text('{"format_version": 1, "rows": [')
    message = run(
        "count", "photos", "-o", "out", "--sheet", "photos/trial.xlsx", "--check", "Marketmore"
    )
    assert "stored results were damaged" in message
    assert _tables("out") == before


def test_files_of_a_newer_release_are_not_touched(project):
    file = Path("out/rootknot-data/trial.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format_version": 99}))
    before = snapshot("out")
    assert "Upgrade rootknot" in run("count", "photos", "-o", "out", status=2)
    assert snapshot("out") == before


def test_a_run_waits_for_the_reports_of_an_open_review(plant):
    plant("a.png", 5)
    with ThreadPoolExecutor() as pool:
        with Store(Path("out")).reporting():
            counting = pool.submit(rootknot.count, "photos", "out", overlays=False)
            with pytest.raises(TimeoutError):
                counting.result(1)
        assert counting.result().photos["galls"].tolist() == [5]


def test_a_second_run_on_the_folder_is_refused(plant):
    plant("a.png", 5)
    with Store(Path("out")).writing():
        done = subprocess.run([*COMMAND, "count", "photos", "-o", "out"], capture_output=True)
    assert (done.returncode, b"Another rootknot run" in done.stderr) == (2, True)


def test_another_trial_is_refused_and_the_users_files_are_left(project, roots):
    Path("out/mine.txt").write_text("mine")
    shutil.copy("p/0.jpg", "out/overlays/mine.jpg")
    before = snapshot("out")
    assert "no photo in common" in run("count", "p", "-o", "out", status=2)
    assert "another trial, of galls" in run("leaves", "photos", "-o", "out", status=2)
    assert snapshot("out") == before
    run("count", "photos", "-o", "out", "--replace")
    for name in ("out/mine.txt", "out/overlays/mine.jpg"):
        assert Path(name).read_bytes() == before[Path(name)][0]


def test_a_folder_with_the_users_own_plants_csv_is_refused(roots):
    Path("p/plants.csv").write_text("mine")
    assert "was not written by rootknot" in run("count", "p", "-o", "p", status=2)
    assert Path("p/plants.csv").read_text() == "mine"
