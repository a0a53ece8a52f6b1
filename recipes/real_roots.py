"""Training images from photos of gall-free roots, most with galls grafted into them."""

import json
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from grafts import graft_galls
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.detection.tiling import TILE
from rootknot.simulation.noise import log_uniform
from rootknot.simulation.scene import Scene

PERLITE_TRAINED_TO = 740  # the column; what lies right of it is kept to measure on


@dataclass(frozen=True)
class RealRoot:
    rgb: Array
    mask: Array
    length: Array | None = None  # of centre line in each pixel, where it was traced


def _any_photo(rng: Generator, real: Path, pattern: str) -> Path:
    files = sorted((real / "clean/train").glob(pattern))
    return files[rng.integers(len(files))]


def _read(path: Path) -> Array:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))


def _grafted(rng: Generator, root: RealRoot, zoom: float, most: int) -> Scene:
    """A turned square of the photo, with up to `most` galls."""
    centre = rng.choice(np.argwhere(root.mask[::4, ::4]))[::-1] * 4.0
    if rng.random() < 0.15:  # tags, folds and the frame
        centre, most = rng.random(2) * root.rgb.shape[1::-1], 0
    move = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(0, 360), zoom)
    move[:, 2] += TILE / 2 - centre

    def moved(image: Array) -> Array:
        size = (TILE, TILE)
        return cv2.warpAffine(image, move, size, None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT)

    count = int(most * rng.uniform(0.2, 1)) if rng.random() < 0.8 else 0
    scene = graft_galls(rng, moved(root.rgb), moved(root.mask.astype(np.uint8) * 255) > 127, count)
    if root.length is not None:
        scene.root_map[..., 3] = moved(root.length).clip(0) / zoom
    return scene


@cache
def _maize(path: Path) -> RealRoot:
    rgb = _read(path)
    mask = rgb[..., 0] > 115
    mask[:, :1150] = mask[:, 2700:] = False  # the tag, the marker and a cable
    return RealRoot(rgb, mask)


@cache
def _rapeseed(path: Path) -> RealRoot:
    rgb = _read(path)
    length = np.zeros(rgb.shape[:2], np.float32)
    for trace in json.loads(path.with_suffix(".json").read_text()):
        for start, end in pairwise(np.array(trace)):
            distance = np.linalg.norm(end - start)
            points = np.linspace(start, end, int(2 * distance) + 1, endpoint=False)
            x, y = np.rint(points).clip(0, np.array(rgb.shape[1::-1]) - 1).astype(int).T
            np.add.at(length, (y, x), distance / len(points))
    red = cv2.GaussianBlur(rgb[..., 0], (0, 0), 0.8)
    bright = cv2.morphologyEx(red, cv2.MORPH_TOPHAT, np.ones((13, 13))) > 18
    traced = cv2.dilate(length, np.ones((11, 11))) > 0
    return RealRoot(rgb, bright & traced | (length > 0), cv2.GaussianBlur(length, (0, 0), 1))


@cache
def _perlite(path: Path) -> RealRoot:
    rgb = _read(path)[250:, :PERLITE_TRAINED_TO]
    red, _, blue = cv2.split(cv2.GaussianBlur(rgb, (0, 0), 0.6).astype(np.int16))
    lumps = cv2.morphologyEx((blue > 165).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    return RealRoot(
        rgb, (red > 135) & (red - blue > 35) & (cv2.dilate(lumps, np.ones((3, 3))) == 0)
    )


def maize(rng: Generator, real: Path, number: int) -> Scene:
    return _grafted(rng, _maize(_any_photo(rng, real, "maize_*")), log_uniform(rng, 0.55, 1.4), 45)


def rapeseed(rng: Generator, real: Path, number: int) -> Scene:
    root = _rapeseed(_any_photo(rng, real, "rapeseed_*.jpg"))
    return _grafted(rng, root, log_uniform(rng, 0.8, 1.8), 14)


def perlite(rng: Generator, real: Path, number: int) -> Scene:
    root = _perlite(_any_photo(rng, real, "perlite.jpg"))
    return _grafted(rng, root, log_uniform(rng, 1.3, 2.6), 25)
