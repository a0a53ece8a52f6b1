"""The training images of the `galls` model, each made from its own seed."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from grafts import graft_galls
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation import camera, grounds
from rootknot.simulation.leaves import leafy
from rootknot.simulation.noise import log_uniform, sometimes
from rootknot.simulation.props import add_props
from rootknot.simulation.roots import close_up, whole_plant
from rootknot.simulation.scene import Scene

SIDE = 640


@cache
def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern))


def _pick(rng: Generator, folder: Path, pattern: str) -> Array:
    files = _files(folder, pattern)
    return cv2.imread(str(files[rng.integers(len(files))]), cv2.IMREAD_COLOR_RGB)


def _leaf_photo(rng: Generator, real: Path) -> Array:
    return _pick(rng, real / "plantdoc/train/images", "*")


def rendered(rng: Generator, real: Path, number: int) -> Scene:
    return close_up(rng, SIDE, _leaf_photo(rng, real) if rng.random() < 0.1 else None)


def whole(rng: Generator, real: Path, number: int) -> Scene:
    galls = int(log_uniform(rng, 10, 1000)) if rng.random() < 0.75 else 0
    return whole_plant(rng, galls, fused=sometimes(rng, 0.08, 0.3, 0.9) if galls else 0)


def rootless(rng: Generator, real: Path, number: int) -> Scene:
    shape, unit = (SIDE, SIDE), log_uniform(rng, 0.5, 3)
    if rng.random() < 0.5:
        surface = grounds.backdrop(rng, shape, _leaf_photo(rng, real))
    else:
        surface = grounds.ground(rng, shape)
    add_props(rng, surface, unit, crowded=rng.random() < 0.6)
    nothing = np.zeros((0, 4), np.float32)
    return Scene(camera.photograph(rng, surface, unit), nothing, nothing, np.zeros_like(surface))


def foliage(rng: Generator, real: Path, number: int) -> Scene:
    """Veins and stalks, at the sizes to which the working scale would enlarge them."""
    rgb = leafy(rng, (SIDE, SIDE)).rgb if rng.random() < 0.1 else _leaf_photo(rng, real)
    size = (len(rgb) / log_uniform(rng, 1, 3.5),) * 2
    middle = len(rgb) / 2 + rng.uniform(-0.5, 0.5, 2) * (len(rgb) - size[0])
    part = cv2.getRectSubPix(rgb, tuple(map(int, size)), middle.tolist())
    rgb = cv2.resize(part, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    nothing = np.zeros((0, 4), np.float32)
    return Scene(rgb, nothing, nothing, np.zeros(rgb.shape, np.float32))


def _real_root(rng: Generator, rgb: Array, mask: Array, zoom: float, most: int) -> Scene:
    """A turned square of a gall-free photo, usually with galls grafted in."""
    centre = rng.choice(np.argwhere(mask[::4, ::4]))[::-1] * 4.0
    if rng.random() < 0.2:  # tags, folds and the frame
        centre, most = rng.random(2) * rgb.shape[1::-1], 0
    move = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(0, 360), zoom)
    move[:, 2] += SIDE / 2 - centre
    rgb, mask = (
        cv2.warpAffine(v, move, (SIDE, SIDE), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
        for v in (rgb, mask.astype(np.uint8) * 255)
    )
    count = int(most * rng.uniform(0.2, 1)) if rng.random() < 0.8 else 0
    return graft_galls(rng, rgb, mask > 127, count)


def maize(rng: Generator, real: Path, number: int) -> Scene:
    rgb = _pick(rng, real / "clean/train", "maize_*")
    mask = rgb[..., 0] > 115
    mask[:, :1150] = mask[:, 2700:] = False  # the tag, the marker and a cable
    return _real_root(rng, rgb, mask, log_uniform(rng, 0.55, 1.4), 45)


def rapeseed(rng: Generator, real: Path, number: int) -> Scene:
    rgb = _pick(rng, real / "clean/train", "rapeseed_*")
    red = cv2.GaussianBlur(rgb[..., 0], (0, 0), 0.8)
    mask = cv2.morphologyEx(red, cv2.MORPH_TOPHAT, np.ones((13, 13))) > 24
    mask[:130] = mask[2380:] = mask[:, :200] = mask[:, 1700:] = False  # the pouch's edges
    return _real_root(rng, rgb, mask, log_uniform(rng, 0.8, 1.5), 14)


MAKERS = [rendered, whole, rootless, maize, rapeseed, foliage]
