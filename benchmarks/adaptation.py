"""Does correcting 10 photos mend a look that the shipped model gets wrong?

python benchmarks/adaptation.py NEW_FOLDER [--minutes N]

The look is rendered roots from a potting mix with fertiliser beads, which cling to them. The
renderer's own boxes stand in for a breeder's corrections.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import rootknot
from rootknot.arrays import Array
from rootknot.labels.annotation import Label
from rootknot.labels.writing import write_labelled
from rootknot.pipeline.reviewing import Review, Save
from rootknot.pipeline.simulating import GALL, RENDERED, labels_of
from rootknot.results.corrections import Box, Edits
from rootknot.simulation.roots import whole_plant

STREAM = 5_000_000


def _add_bead(rgb: Array, x: int, y: int, radius: int) -> None:
    away = np.hypot(*np.mgrid[-radius : radius + 1, -radius : radius + 1]) / radius
    shaded = np.sqrt(1 - 0.8 * away.clip(max=1) ** 2)[..., None] * (190, 205, 120)
    patch, alpha = (
        rgb[y - radius : y + radius + 1, x - radius : x + radius + 1],
        (1 - away) * radius,
    )
    patch[:] = patch + alpha.clip(0, 1)[..., None] * (shaded - patch)


def _photos(numbers: range) -> Iterator[tuple[str, Array, list[Label]]]:
    for number in numbers:
        rng = np.random.default_rng([STREAM, number])
        scene = whole_plant(rng, int(rng.integers(5, 150)), ground="cloth")
        free = np.pad(scene.cover[20:-20, 20:-20, 0] > 0.5, 20)
        free &= cv2.dilate(scene.cover[..., 1], np.ones((31, 31))) == 0
        for y, x in rng.choice(np.argwhere(free), rng.integers(30, 90)):
            _add_bead(scene.rgb, x, y, int(rng.integers(8, 14)))
        yield f"{number:02}", scene.rgb, labels_of(scene)


def main(folder: Path, minutes: float) -> None:
    def command(*words: str) -> None:
        subprocess.run([sys.executable, "-m", "rootknot", *words], cwd=folder, check=True)

    corrected = list(_photos(range(10)))
    write_labelled(folder / "photos", corrected, GALL, "coco", RENDERED)
    write_labelled(folder / "others", _photos(range(10, 22)), GALL, "coco", RENDERED)
    rootknot.count(folder / "photos", folder / "out", overlays=False)
    review = Review(folder / "out")
    digests = {photo["plant"]: photo["id"] for photo in review.listing()["photos"]}
    for name, _, labels in corrected:
        boxes = [Box(xyxy=label.xyxy, mine=True) for label in labels if not label.doubtful]
        key = review.photo(digests[name])["key"]
        review.save(
            digests[name], Save(key=key, revision=0, edits=Edits(boxes=boxes, confirmed=True))
        )
    started = time.monotonic()
    command("train", "out", "-o", "lab.model", "--minutes", str(minutes))
    print(
        f"rootknot train took {(time.monotonic() - started) / 60:.1f} minutes in all.", flush=True
    )
    for model in ("galls", "lab.model"):
        command("evaluate", "others", "--model", model)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=2.5)
    main(**vars(parser.parse_args()))
