"""Time every command on small and large input, with its peak memory.

python benchmarks/speed.py FOLDER
"""

import os
import time
from pathlib import Path

import numpy as np
from PIL import Image
from timing import PHOTOS, rendered, report, run

from rootknot.detection.model_file import load_model
from rootknot.files import digest_of
from rootknot.pipeline.measuring import result_key
from rootknot.pipeline.reviewing import Review
from rootknot.results.corrections import Edits
from rootknot.results.result import PhotoResult, Root
from rootknot.results.store import Store
from rootknot.review.app import create_app
from rootknot.review.updater import Updater

PLANTS, CULTIVARS = 2000, 400


def _detected_trial(folder: Path) -> None:
    """Stand-in photos of 2 MB, with stored results of up to 400 galls."""
    rng, key = np.random.default_rng(0), result_key(load_model("galls"), None)
    (folder / "photos").mkdir(parents=True)
    sheet, means = ["plant,cultivar,block"], np.exp(rng.uniform(0, np.log(400), CULTIVARS))
    for plant in range(PLANTS):
        path = folder / "photos" / f"P{plant}.jpg"
        Image.new("RGB", (8, 8)).save(path, comment=str(plant))
        os.truncate(path, 2_000_000)
        corners = rng.uniform(0, 1700, (rng.poisson(means[plant % CULTIVARS]), 2)).round(1)
        rows = [(x, y, x + 20, y + 20, 0.8, 0) for x, y in corners]
        root = Root(scale=1, area=3e5, galled_area=300 * len(rows))
        result = PhotoResult(width=2592, height=1728, rows=rows, threshold=0.5, root=root, flags=[])
        result.save(Store(folder / "out").result_file(digest_of(path), key))
        sheet.append(f"P{plant},C{plant % CULTIVARS},{plant // CULTIVARS}")
    (folder / "sheet.csv").write_text("\n".join(sheet))


def _review(name: str, out: Path) -> None:
    """What the page asks its server for, as it opens and after an edit."""
    client = create_app(Review(out), Updater(list)).test_client()

    def ask(what: str, path: str, method: str = "GET", **content: object) -> dict:
        started = time.perf_counter()
        answer = client.open(f"/api/{path}", method=method, json=content)
        assert answer.status_code == 200, answer.text
        print(f"review, {name}, {what}: {time.perf_counter() - started:.2f} s", flush=True)
        return answer.json

    path = f"photos/{ask('opening', 'photos')['photos'][0]['id']}"
    key = ask("a photo's boxes", path)["key"]
    ask("its image", f"{path}/image")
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
    _detected_trial(trial := out / "trial")
    arguments = trial / "photos", "-o", trial / "out", "--sheet", trial / "sheet.csv"
    name = f"scoring {PLANTS} detected plants of {CULTIVARS} cultivars"
    report(name, "count", *arguments, "--check", "C0", "--no-overlays")
    _review(f"{PLANTS} photos", trial / "out")


if __name__ == "__main__":
    run(main, __doc__)
