"""Time whole commands, with their peak memory. For Linux.

python benchmarks/speed.py FOLDER

FOLDER keeps the rendered photos between runs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from rootknot.detection.model_file import load_model
from rootknot.files import digest_of
from rootknot.pipeline.measuring import result_key
from rootknot.results.result import PhotoResult, Root
from rootknot.results.store import Store

PHOTOS, PLANTS, CULTIVARS = 24, 2000, 400
ROOTKNOT = (sys.executable, "-m", "rootknot")


def timed(name: str, *command: object, photos: int = 0) -> float:
    # Through a fresh, small process: a child starts with its parent's peak memory.
    peak = "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    wrapper = f"import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); {peak}"
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", wrapper, *map(str, command)], capture_output=True, text=True
    )
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(done.stderr)
    each = f", {seconds / photos:.2f} s per photo" if photos else ""
    print(
        f"{name}: {seconds:.2f} s{each}, {int(done.stdout.split()[-1]) / 1024:.0f} MB", flush=True
    )
    return seconds


def rendered(folder: Path, *options: str) -> Path:
    if not folder.exists():
        command = *ROOTKNOT, "simulate", folder, "-n", str(PHOTOS), "--seed", "77", *options
        subprocess.run(command, check=True)
    return folder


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


def main(folder: Path, out: Path) -> None:
    roots, leaves = rendered(folder / "roots"), rendered(folder / "leaves", "--leaves")
    timed("--help", *ROOTKNOT, "--help")
    timed("count, one photo", *ROOTKNOT, "count", roots / "plant_001.jpg", "-o", out / "one")
    for command, photos in (("count", roots), ("leaves", leaves)):
        for option in ("--no-overlays", "--overlays"):
            arguments = command, photos, "-o", out / f"{command}{option}", option
            timed(f"{command} {option}", *ROOTKNOT, *arguments, photos=PHOTOS)
    timed("count, unchanged", *ROOTKNOT, "count", roots, "-o", out / "count--overlays")
    with Image.open(roots / "plant_001.jpg") as photo:
        photo.resize((12248, 8165)).save(out / "scan.jpg")
    timed("count, one 100 MP photo", *ROOTKNOT, "count", out / "scan.jpg", "-o", out / "scan")
    _detected_trial(trial := out / "trial")
    arguments = trial / "photos", "-o", trial / "out", "--sheet", trial / "sheet.csv"
    name = f"scoring {PLANTS} detected plants of {CULTIVARS} cultivars"
    timed(name, *ROOTKNOT, "count", *arguments, "--check", "C0", "--no-overlays")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().folder, Path(scratch))
