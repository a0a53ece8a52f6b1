"""The training images of the lesion network, each made from its own seed.

Lesions are too fine for an example's coarse maps, so a scene's `leaf_map` rides as two more
channels of its pixels.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from leaf_data import OUR_CLASS, plantdoc, read
from leaf_outlines import outlined
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.detection.boxes import areas
from rootknot.simulation.leaves import CLASSES, leafy
from rootknot.simulation.lesions import paint
from rootknot.simulation.noise import blurred, field, log_uniform
from rootknot.simulation.scene import Scene
from rootknot.training.augment import LEAF_SPAN
from rootknot.training.examples import Example, load_examples

UNKNOWN = 2  # in the channel of lesions
HEALTHY, DOWNY, POWDERY, OTHER = range(len(CLASSES))
_CUCUMBER_CLASS = np.array([HEALTHY, OTHER, OTHER, DOWNY, OTHER])
_SIDE = 448
Boxed = tuple[Path, Array, Array]  # a photo, its boxes from 0 to 1, and their classes


def stacked(scene: Scene) -> Scene:
    return replace(scene, rgb=np.dstack([scene.rgb, scene.leaf_map]))


@cache
def cucumbers(real: Path, split: str) -> list[Boxed]:
    photos = []
    for path in sorted((real / "cucumber_leaves" / split).glob("*.jpg")):
        rows = np.array(path.with_suffix(".txt").read_text().split(), float).reshape(-1, 5)
        boxes = np.hstack([rows[:, 1:3] - rows[:, 3:] / 2, rows[:, 1:3] + rows[:, 3:] / 2])
        if len(rows):
            photos.append((path, boxes.clip(0, 1), _CUCUMBER_CLASS[rows[:, 0].astype(int)]))
    return photos


@cache
def _others(real: Path) -> list[Boxed]:
    """PlantDoc's photos with large leaves: all its squash first, then other crops by chance."""
    photos = []
    for path, boxes, ids in plantdoc(real, "train"):
        if (large := (boxes[:, 2:] - boxes[:, :2]).min(1) > 170).any():
            photos.append((path, boxes[large] / LEAF_SPAN, OUR_CLASS[ids[large]]))
    shuffled = [photos[n] for n in np.random.default_rng(0).permutation(len(photos))]
    return sorted(shuffled, key=lambda photo: POWDERY not in photo[2])


def _by_colour(rgb: Array, leaf: Array, powdery: bool) -> Array:
    """What is plainly a lesion on a diseased leaf, and plainly none. The rest is unknown."""
    red, green, blue = blurred(rgb.astype(np.float32) / 255, 1).transpose(2, 0, 1)
    if powdery:
        paleness = np.minimum(red, blue) / (green + 0.02) + green / 2
        above = paleness - np.quantile(paleness[leaf], 0.15)
        sick, sound = (above > 0.22) & (np.minimum(red, blue) > 0.72 * green), above < 0.08
    else:
        redness = (red - green) / (red + green + blue + 0.15)
        above = redness - min(np.quantile(redness[leaf], 0.2), -0.03)
        around = blurred(redness * leaf, len(rgb) / 16) / (
            blurred(leaf * 1.0, len(rgb) / 16) + 1e-3
        )
        # Light shifts a leaf's green too, but gradually, and never as far as red.
        sick = (
            (above > 0.04) & (red > blue + 0.05) & ((redness > around + 0.02) | (redness > 0.005))
        )
        sound = (above < 0.018) | ((redness < around + 0.005) & (redness < -0.05))
    broad = cv2.morphologyEx(sick.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))  # no vein
    return np.where(broad, 1, np.where(sound, 0, UNKNOWN))


def _real(photo: Boxed) -> Scene:
    scene = outlined(*photo)
    assert scene.class_ids is not None
    for number, class_id in enumerate(scene.class_ids, 1):
        if class_id != HEALTHY and (leaf := scene.leaf_map[..., 0] == number).any():
            scene.leaf_map[leaf, 1] = _by_colour(scene.rgb, leaf, class_id == POWDERY)[leaf]
    return stacked(scene)


def cucumber(rng: Generator, real: Path, number: int) -> Scene:
    return _real(cucumbers(real, "train")[number])


def other_crops(rng: Generator, real: Path, number: int) -> Scene:
    return _real(_others(real)[number])


def with_lesions(rng: Generator, pixels: Array, number: int) -> Array:
    """Paints a disease on one healthy leaf of a stacked photo."""
    pixels, leaf = pixels.copy(), pixels[..., 3] == number
    rgb, mask = pixels[..., :3].astype(np.float32) / 255, blurred(leaf.astype(np.float32), 0.8)
    lesions = paint(rng, rgb, mask, rng.choice([DOWNY, POWDERY, OTHER], p=[0.55, 0.3, 0.15]))
    pixels[..., :3], pixels[leaf, 4] = rgb.clip(0, 1) * 255, lesions[leaf]
    return pixels


@cache
def _healthy(work: Path, maker: str) -> list[tuple[Example, int]]:
    return [
        (example, number)
        for example in load_examples(work / maker)
        for number, class_id in enumerate(example.class_ids, 1)
        if class_id == HEALTHY and areas(example.boxes_xyxy)[number - 1] > 120**2
    ]


def painted(rng: Generator, work: Path, number: int) -> Scene:
    """From the real photos that are in `work` already."""
    leaves = _healthy(work, (cucumber if number % 3 else other_crops).__name__)
    example, number = leaves[rng.integers(len(leaves))]
    x0, y0, x1, y1 = (example.boxes_xyxy[number - 1] + [-40, -40, 40, 40]).clip(0).astype(int)
    pixels = np.array(example.pixels()[y0:y1, x0:x1])
    pixels[..., 3] = pixels[..., 3] == number
    box = example.boxes_xyxy[[number - 1]] - [x0, y0, x0, y0]
    return Scene(with_lesions(rng, pixels, 1), box, box[:0])


def rendered_leaves(rng: Generator, real: Path, number: int) -> Scene:
    photos = plantdoc(real, "train")
    backdrop = read(photos[rng.integers(len(photos))][0]) if rng.random() < 0.4 else None
    leaves = int(rng.choice([1, 1, 2, 2, 3, 4]))
    return stacked(leafy(rng, (_SIDE, _SIDE), backdrop, (0.2, 0.4, 0.25, 0.15), leaves))


def plain_leaf(rng: Generator, side: int) -> Scene:
    """An evenly green leaf with round patches, on an even ground: a diagram of severity."""
    rows, columns = np.indices((side, side)) / side - 0.5
    turn, reach = np.arctan2(rows, columns), np.hypot(rows * rng.uniform(1, 1.4), columns)
    lobes = rng.uniform(0, 0.06) * np.cos(rng.choice([3, 5, 7]) * turn + rng.uniform(0, 7))
    leaf, patches = reach < rng.uniform(0.33, 0.42) + lobes, np.zeros((side, side), np.uint8)
    share, size = rng.uniform(-0.08, 0.7), side * log_uniform(rng, 0.008, 0.09)
    while patches[leaf].mean() < share:
        for _ in range(1 + int(side / size / 8)):
            axes = (size * rng.lognormal(0, 0.3, 2) + 1).astype(int).tolist()
            middle = rng.integers(side, size=2).tolist()
            cv2.ellipse(patches, middle, axes, rng.uniform(0, 180), 0, 360, (1,), cv2.FILLED)
    colours = [(215, 200, 60), (190, 180, 70), (140, 100, 50), (225, 228, 220)]
    grounds = [(25, 25, 25), (128, 128, 128), (235, 235, 235), (110, 85, 60), (40, 60, 130)]
    green = np.array([rng.uniform(0.25, 0.7), 1, rng.uniform(0.2, 0.6)]) * rng.uniform(85, 165)
    palette = np.array([rng.choice(grounds), green, rng.choice(colours)]) + rng.normal(0, 7, (3, 3))
    rgb = blurred(palette[leaf * (1 + patches)].astype(np.float32), log_uniform(rng, 0.4, 2))
    rgb += (field(rng, leaf.shape, log_uniform(rng, 1, 20)) * rng.uniform(0, 8))[..., None]
    x, y, width, height = cv2.boundingRect(leaf.view(np.uint8))
    box = np.array([[x, y, x + width, y + height]], np.float32)
    leaf_map = np.dstack([leaf, patches & leaf]).astype(np.uint8)
    return Scene(rgb.clip(0, 255).astype(np.uint8), box, box[:0], leaf_map=leaf_map)


def plain(rng: Generator, real: Path, number: int) -> Scene:
    return stacked(plain_leaf(rng, 320))
