"""Time every command on small and large input, with its peak memory.

python benchmarks/speed.py FOLDER
"""

import os
import time
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from timing import PHOTOS, rendered, report, run

from rootknot.assays import GALLS
from rootknot.detection.predictor import Predictor, prediction_key
from rootknot.files import digest_of
from rootknot.models.model_file import load_model
from rootknot.photos.decoding import read_photo
from rootknot.results.corrections import Edits
from rootknot.results.store import Store
from rootknot.review.app import create_app
from rootknot.review.backend import Review
from rootknot.review.updater import Updater

PLANTS, CULTIVARS = 2000, 400


def _detected_trial(folder: Path, roots: Path) -> None:
    """Makes stand-in photos of 2 MB, each with the stored prediction of one of `roots`."""
    predict = Predictor(GALLS.detector, load_model("galls"), "cpu")
    predictions = [predict(read_photo(path)).dump() for path in sorted(roots.glob("*.jpg"))]
    rng, key = np.random.default_rng(0), prediction_key(load_model("galls"), None)
    (folder / "photos").mkdir(parents=True)
    sheet = ["plant,cultivar,block,root weight,Pi,eggs,egg masses"]
    for plant in range(PLANTS):
        path = folder / "photos" / f"P{plant}.jpg"
        Image.new("RGB", (8, 8)).save(path, comment=str(plant))
        os.truncate(path, 2_000_000)
        file = Store(folder / "out").prediction_file(digest_of(path), key)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(predictions[rng.integers(len(predictions))])
        numbers = f"{rng.uniform(5, 20):.1f},5000,{rng.integers(50_000)},{rng.integers(200)}"
        sheet.append(f"P{plant},C{plant % CULTIVARS},{plant // CULTIVARS},{numbers}")
    (folder / "sheet.csv").write_text("\n".join(sheet))


def _review(name: str, out: Path) -> None:
    """What the page asks its server for, as it opens and after an edit."""
    review = Review(out)
    client = create_app(review, Updater(review.store)).test_client()

    def ask(what: str, path: str, method: str = "GET", **content: object) -> Any:
        started = time.perf_counter()
        answer = client.open(f"/api/{path}", method=method, json=content)
        assert answer.status_code == 200, answer.text
        print(f"review, {name}, {what}: {time.perf_counter() - started:.2f} s", flush=True)
        return answer.json

    path = f"photos/{ask('opening', 'photos')['photos'][0]['id']}"
    key = ask("a photo's boxes", path)["key"]
    ask("its image", f"{path}/image")
    ask("a page of uncertain galls", "questions", "PUT")
    ask("saving", path, "PUT", key=key, revision=0, edits=Edits(confirmed=True).model_dump())
    ask("the list after an edit", "photos")


def main(folder: Path, out: Path) -> None:
    roots, leaves = rendered(folder / "roots"), rendered(folder / "leaves", "--leaves")
    report("--help", "--help")
    for command, photos in (("count", roots), ("leaves", leaves)):
        one, counted = photos / "plant_001.jpg", out / command
        report(f"{command}, one photo", command, one, "-o", out / f"one-{command}")
        report(f"{command}, {PHOTOS} photos", command, photos, "-o", counted)
        report(f"{command}, unchanged", command, photos, "-o", counted)
        report(f"evaluate, {PHOTOS} {photos.name}", "evaluate", photos, "-o", counted / "e")
        model = "galls" if command == "count" else command
        report(f"explain, {model}", "explain", one, "--model", model, "-o", counted / "heat.jpg")
    report(f"export, {PHOTOS} photos", "export", out / "count", "-o", out / "labels", "--all")
    report(f"train for 6 s, {PHOTOS} photos", "train", roots, "-o", out / "m", "--minutes", 0.1)
    report("simulate, 4 photos", "simulate", out / "simulated", "-n", 4)
    _review(f"{PHOTOS} photos", out / "count")
    _detected_trial(trial := out / "trial", roots)
    arguments = trial / "photos", "-o", trial / "out", "--sheet", trial / "sheet.csv"
    name = f"scoring {PLANTS} detected plants of {CULTIVARS} cultivars"
    report(name, "count", *arguments, "--check", "C0", "--no-overlays")
    _review(f"{PLANTS} photos", trial / "out")


if __name__ == "__main__":
    run(main, __doc__)
