"""The training images of the `leaves` model, each made from its own seed."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.leaves import CLASSES, leafy
from rootknot.simulation.repainting import repaint
from rootknot.simulation.roots import close_up
from rootknot.simulation.scene import Scene
from rootknot.training.augment import LEAF_SPAN

_HEALTHY = {1, 3, 5, 6, 10, 11, 14, 15, 16, 18, 21, 28}
_POWDERY = 17
_SPOTS = [2, 4, 20, 22, 26]  # apple rust, bacterial spots, Septoria and tomato leaf mould
OUR_CLASS = np.array(
    [
        CLASSES.index(
            "healthy" if n in _HEALTHY else "powdery_mildew" if n == _POWDERY else "other_damage"
        )
        for n in range(30)
    ]
)


@cache
def plantdoc(real: Path, split: str) -> list[tuple[Path, Array, Array]]:
    """Each labelled photo of the split, with its boxes and PlantDoc's 30 classes."""
    photos = []
    for path in sorted((real / "plantdoc" / split / "images").iterdir()):
        text = (path.parent.with_name("labels") / f"{path.stem}.txt").read_text()
        rows = np.array(text.split(), np.float32).reshape(-1, 5)
        if len(rows := rows[(rows[:, 3:] > 0.005).all(1)]):
            boxes = np.hstack([rows[:, 1:3] - rows[:, 3:] / 2, rows[:, 1:3] + rows[:, 3:] / 2])
            photos.append((path, boxes.clip(0, 1) * LEAF_SPAN, rows[:, 0].astype(int)))
    return photos


def read(path: Path) -> Array:
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)


@cache
def _with_large(real: Path, name: str) -> list[tuple[Path, Array, Array]]:
    """The training photos that have a large leaf of this class."""
    return [
        (path, boxes, ids)
        for path, boxes, ids in plantdoc(real, "train")
        if ((OUR_CLASS[ids] == CLASSES.index(name)) & (np.ptp(boxes[:, ::2], axis=1) > 110)).any()
    ]


def as_labelled(rng: Generator, real: Path, number: int) -> Scene:
    """Each photo comes twice. The second time, its small leaf spots stand in for downy mildew.

    Otherwise every real lesion would be other damage, and only painted ones downy mildew.
    """
    again, number = divmod(number, len(plantdoc(real, "train")))
    path, boxes, ids = plantdoc(real, "train")[number]
    ours = np.where(again & np.isin(ids, _SPOTS), CLASSES.index("downy_mildew"), OUR_CLASS[ids])
    return Scene(read(path), boxes, boxes[:0], class_ids=ours)


def squash(rng: Generator, real: Path, number: int) -> Scene:
    """The only real cucurbit leaves, and the only real mildew: shown more often than the rest."""
    photos = _with_large(real, "powdery_mildew")
    path, boxes, ids = photos[number % len(photos)]
    return Scene(read(path), boxes, boxes[:0], class_ids=OUR_CLASS[ids])


def repainted(rng: Generator, real: Path, number: int) -> Scene:
    cucurbit = rng.random() < 0.4
    photos = _with_large(real, "powdery_mildew" if cucurbit else "healthy")
    path, boxes, ids = photos[rng.integers(len(photos))]
    chances = (0.45, 0.45, 0.05, 0.05) if cucurbit else (0.15, 0.62, 0.17, 0.06)
    return repaint(rng, read(path), boxes, OUR_CLASS[ids], rng.choice(len(CLASSES), p=chances))


def rendered(rng: Generator, real: Path, number: int) -> Scene:
    photos = plantdoc(real, "train")
    backdrop = read(photos[rng.integers(len(photos))][0]) if rng.random() < 0.65 else None
    return leafy(rng, (LEAF_SPAN, LEAF_SPAN), backdrop)


def leafless(rng: Generator, real: Path, number: int) -> Scene:
    nothing = np.zeros((0, 4), np.float32)
    return Scene(close_up(rng, LEAF_SPAN).rgb, nothing, nothing)
