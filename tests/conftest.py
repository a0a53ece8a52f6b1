import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image
from typer.testing import CliRunner

from rootknot.arrays import Packed
from rootknot.cli import app
from rootknot.detection.boxes import Detections, as_boxes
from rootknot.detection.prediction import LesionEvidence, Prediction, RootEvidence, pack_boxes
from rootknot.detection.predictor import prediction_key
from rootknot.detection.quality import Quality
from rootknot.detection.root_map import RootMap, StoredRootMap
from rootknot.files import digest_of
from rootknot.models.model_file import load_model
from rootknot.options import TrialOptions
from rootknot.results.corrections import Edits
from rootknot.results.store import Store
from rootknot.sheets.sheet import Wanted, read_sheet

REPOSITORY = Path(__file__).parents[1]
SAMPLES, SAMPLE_LEAVES = REPOSITORY / "sample_images", REPOSITORY / "sample_leaves"
COMMAND = [sys.executable, "-m", "rootknot"]

os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads would spin on the other worker's core
pytest_plugins = ["reviewing"]
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0):
    """The command's output, with its line breaks and padding taken out."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by(path, key):
    return {row[key]: row for row in rows(path)}


def plants_of(path, **options):
    """The plants of a sheet, as `count` reads them."""
    wanted = Wanted(numbers=["root_weight", "eggs", "inoculum"])
    return read_sheet(Path(path), TrialOptions(sheet=Path(path), **options), wanted).plants


def snapshot(folder):
    return {
        p: (p.read_bytes(), p.stat().st_mtime_ns) for p in Path(folder).rglob("*") if p.is_file()
    }


@pytest.fixture(scope="session")
def counted_samples(tmp_path_factory):
    """A project folder in which the samples were counted, and the process that did it."""
    project = tmp_path_factory.mktemp("project")
    shutil.copytree(SAMPLES, project / "photos")
    arguments = "count photos -o out --sheet photos/trial.xlsx --check marketmore --device cpu"
    command = [sys.executable, "-X", "importtime", "-m", "rootknot", *arguments.split()]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return project, done


@pytest.fixture
def project(counted_samples, tmp_path):
    """`photos` and `out`, moved to the working folder."""
    shutil.copytree(counted_samples[0], tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def small_root():
    """A part of a sample that one tile covers."""
    return Image.open(SAMPLES / "Marketmore/011.jpg").crop((900, 600, 1540, 1080))


SOUND = {"sharpness": 1, "brightness": 200, "burnt": 0, "matted": 0, "at_border": 0}
SOUND |= {"longest_piece": 5000, "fullest": 0.9, "green": 0}
FLAWS = {"blurred": {"sharpness": 0.3}, "tangled": {"matted": 0.9}, "cut_off": {"at_border": 99}}


class Planter:
    """Tiny photos whose predictions are stored already, so that a test chooses the counts."""

    def __init__(self):
        self.keys = {name: prediction_key(load_model(name), None) for name in ("galls", "leaves")}
        self.made = 0

    def _photo(self, name, exif=b""):
        self.made += 1
        path = Path("photos", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        pixels = np.random.default_rng(self.made).integers(256, size=(8, 8, 3), dtype=np.uint8)
        Image.fromarray(pixels).save(path, exif=exif)
        return path

    def _store(self, name, model, class_ids, root, exif=b"", unsure=0, **more):
        path = self._photo(name, exif)
        xyxy = as_boxes([(10 * n, 0, 10 * n + 8, 8) for n in range(len(class_ids))])
        xyxy[:1] = 0, 0, 9000, 8  # over all that is galled, but for fused galls
        confidence = np.where(np.arange(len(xyxy)) < len(xyxy) - unsure, 0.9, 0.55)
        boxes = pack_boxes(Detections(xyxy, confidence, np.array(class_ids, int)))
        prediction = Prediction(
            width=9000, height=100, boxes=boxes, threshold=0.5, root=root, **more
        )
        prediction.save(Store(Path("out")).prediction_file(digest_of(path), self.keys[model]))

    def __call__(self, name, galls, flags=(), area=1e5, galled=0.0, exif=b"", unsure=0):
        root, swollen = np.ones((2, 100), np.float32), np.zeros((2, 100), np.float32)
        swollen[0, : round(200 * galled)], swollen[1] = 1, "fused" in flags
        flaws = {name: value for flag in flags for name, value in FLAWS.get(flag, {}).items()}
        evidence = RootEvidence(
            map=StoredRootMap.of(RootMap(root, swollen, root, (area / 200) ** 0.5)),
            width_px=5,
            quality=Quality(**SOUND | flaws),
        )
        shown = None if "no_root" in flags else evidence
        self._store(name, "galls", [0] * galls, shown, exif, unsure)

    def scored(self, name, confidences, flags=(), class_id=None):
        """A photo of 1200×800 with a row-by-row grid of candidates. The threshold is 0.5."""
        path = self._photo(name)
        Image.open(path).resize((1200, 800)).save(path)
        corners = [(100 + 100 * (n % 10), 100 + 60 * (n // 10)) for n in range(len(confidences))]
        xyxy = as_boxes([(x, y, x + 40, y + 40) for x, y in corners])
        found = Detections(xyxy, np.array(confidences), np.full(len(xyxy), class_id or 0))
        root = np.ones((40, 60), np.float32)
        galled = RootMap(root, root, root, 20).cells_under(found.above(0.5).xyxy) * root / 2
        flaws = {name: value for flag in flags for name, value in FLAWS[flag].items()}
        evidence = RootEvidence(
            map=StoredRootMap.of(RootMap(root, galled, root, 20)),
            width_px=5,
            quality=Quality(**SOUND | flaws),
        )
        model, root = ("galls", evidence) if class_id is None else ("leaves", None)
        Prediction(width=1200, height=800, boxes=pack_boxes(found), threshold=0.5, root=root).save(
            Store(Path("out")).prediction_file(digest_of(path), self.keys[model])
        )

    def cultivars(self, **counts):
        for cultivar, plants in counts.items():
            for number, galls in enumerate(plants, 1):
                self(f"{cultivar}/{cultivar}{number}.png", galls)

    def review(self, name, **edits):
        digest = digest_of(Path("photos", name))
        Store(Path("out")).correct(digest, name, self.keys["galls"], 0, Edits(**edits))

    def leaves(self, name, *counts, percents=None):
        """So many leaves of each class. By default a diseased one has 30% of lesions."""
        class_ids = np.repeat(range(4), counts)
        shares = [(0.5, percent / 200) for percent in percents or 30 * (class_ids > 0)]
        maps = Packed.of(np.zeros((len(shares), 8, 1), np.uint8))
        lesions = LesionEvidence(shares=shares, maps=maps)
        self._store(name, "leaves", class_ids.tolist(), None, lesions=lesions)


@pytest.fixture
def plant():
    return Planter()


def score(*options, sheet=None, status=0, command="count"):
    """Score what was planted."""
    if sheet is not None:
        Path("sheet.csv").write_text(sheet, encoding="utf-8")
        options += ("--sheet", "sheet.csv")
    return run(command, "photos", "-o", "out", "--no-overlays", *options, status=status)
