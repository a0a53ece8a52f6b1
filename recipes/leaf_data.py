"""The training images of the `leaves` model, each made from its own seed."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from repainting import leaf_mask, repaint, spots_of

from rootknot.arrays import Array
from rootknot.simulation import backgrounds, camera
from rootknot.simulation.leaves import CLASSES, leafy
from rootknot.simulation.props import add_props
from rootknot.simulation.roots import close_up
from rootknot.simulation.scene import Scene
from rootknot.training.augment import LEAF_SPAN

_HEALTHY = {1, 3, 5, 6, 10, 11, 14, 15, 16, 18, 21, 28}
_POWDERY = 17
_SPOTS = [2, 4, 20, 22, 26]  # apple rust, bacterial spots, Septoria and tomato leaf mould
_BLOTCHES = [0, 12, 19, 29]  # apple scab, early blights and black rot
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
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))


@cache
def _with_large(real: Path, name: str) -> list[tuple[Path, Array, Array]]:
    """The training photos that have a large leaf of this class."""
    return [
        (path, boxes, ids)
        for path, boxes, ids in plantdoc(real, "train")
        if ((OUR_CLASS[ids] == CLASSES.index(name)) & (np.ptp(boxes[:, ::2], axis=1) > 150)).any()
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


@cache
def _spotted(real: Path, kinds: tuple[int, ...]) -> list[tuple[Path, Array]]:
    return [
        (path, box.astype(int))
        for path, boxes, ids in plantdoc(real, "train")
        for box in boxes[np.isin(ids, kinds) & (np.minimum(*(boxes[:, 2:] - boxes[:, :2]).T) > 150)]
    ]


def _donor(rng: Generator, real: Path, kinds: list[int], pieces: range) -> tuple[Array, Array]:
    """A real leaf with so many separate lesions, and where they are."""
    leaves = _spotted(real, tuple(kinds))
    while True:
        path, (x0, y0, x1, y1) = leaves[rng.integers(len(leaves))]
        patch = read(path)[y0:y1, x0:x1]
        donor = patch.astype(np.float32) / 255
        spots = spots_of(donor, leaf_mask(patch))
        _, _, stats, _ = cv2.connectedComponentsWithStats((spots > 0.6).astype(np.uint8))
        if 0.035 < spots.mean() < 0.25 and (stats[1:, cv2.CC_STAT_AREA] > 25).sum() in pieces:
            return donor, spots


def repainted(rng: Generator, real: Path, number: int) -> Scene:
    cucurbit = rng.random() < 0.55
    photos = _with_large(real, "powdery_mildew" if cucurbit else "healthy")
    path, boxes, ids = photos[rng.integers(len(photos))]
    chances = (0.42, 0.48, 0.04, 0.06) if cucurbit else (0.15, 0.6, 0.17, 0.08)
    name, donor = rng.choice(CLASSES, p=chances), None
    if name == "downy_mildew" and rng.random() < 0.35:
        donor = _donor(rng, real, [*_SPOTS, *_BLOTCHES], range(14, 1000))
    return repaint(rng, read(path), boxes, OUR_CLASS[ids], CLASSES.index(name), donor)


def rendered(rng: Generator, real: Path, number: int) -> Scene:
    photos = plantdoc(real, "train")
    backdrop = read(photos[rng.integers(len(photos))][0]) if rng.random() < 0.65 else None
    return leafy(rng, (LEAF_SPAN, LEAF_SPAN), backdrop)


def filling(rng: Generator, real: Path, number: int) -> Scene:
    """A leaf so near that its edge is out of the frame."""
    while True:
        scene = (repainted, repainted, rendered, squash)[number % 4](
            rng, real, int(rng.integers(9999))
        )
        sizes = scene.boxes_xyxy[:, 2:] - scene.boxes_xyxy[:, :2]
        if len(large := np.flatnonzero(sizes.min(1) > 240)):
            break
    leaf = large[0]
    middle = scene.boxes_xyxy[leaf, :2] + sizes[leaf] * rng.uniform(0.44, 0.56, 2)
    size = (sizes[leaf] * rng.uniform(0.5, 0.8)).astype(int)
    part = cv2.getRectSubPix(scene.rgb, size.tolist(), middle.tolist())
    rgb = cv2.resize(part, (LEAF_SPAN, LEAF_SPAN), interpolation=cv2.INTER_CUBIC)
    box = np.array([[0, 0, LEAF_SPAN, LEAF_SPAN]], np.float32)
    assert scene.class_ids is not None
    return Scene(rgb, box, box[:0], class_ids=scene.class_ids[[leaf]])


def leafless(rng: Generator, real: Path, number: int) -> Scene:
    """Roots, bare benches and blank frames."""
    shape, draw = (LEAF_SPAN, LEAF_SPAN), rng.random()
    if draw < 0.1:
        roots = sorted((real / "clean/train").iterdir())
        rgb = cv2.resize(read(roots[rng.integers(len(roots))]), shape, interpolation=cv2.INTER_AREA)
    elif draw < 0.45:
        background = backgrounds.background(
            rng, shape, str(rng.choice(["cloth", "paper", "tray", "bench"]))
        )
        rgb = close_up(rng, LEAF_SPAN, (background.clip(0, 1) * 255).astype(np.uint8)).rgb
    elif draw < 0.8:
        background = backgrounds.background(
            rng, shape, str(rng.choice(["cloth", "paper", "tray", "bench"]))
        )
        add_props(rng, background, 0.7)
        rgb = camera.photograph(rng, background, 1)
    else:
        rgb = camera.photograph(rng, np.full((*shape, 3), rng.random(3), np.float32), 1)
    nothing = np.zeros((0, 4), np.float32)
    return Scene(rgb, nothing, nothing)
