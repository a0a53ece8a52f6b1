"""The training images of the `galls` model, each made from its own seed."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from making import Maker
from numpy.random import Generator
from real_roots import maize, perlite, rapeseed

from rootknot.arrays import Array
from rootknot.simulation import backgrounds, camera
from rootknot.simulation.leaves import leafy
from rootknot.simulation.noise import blurred, log_uniform, sometimes
from rootknot.simulation.props import add_props
from rootknot.simulation.roots import (
    close_up,
    knotted_crown,
    old_roots,
    seedling_rows,
    swollen_roots,
    unwashed_roots,
    whole_plant,
)
from rootknot.simulation.scene import Scene

SIDE = 640
SMALL_SIDE = 480  # more plants for the same pixels


@cache
def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern))


def _pick(rng: Generator, folder: Path, pattern: str) -> Array:
    files = _files(folder, pattern)
    return np.asarray(cv2.imread(str(files[rng.integers(len(files))]), cv2.IMREAD_COLOR_RGB))


def _leaf_photo(rng: Generator, real: Path) -> Array:
    folder = "plantdoc/train/images" if rng.random() < 0.65 else "cucumber_leaves/train"
    return _pick(rng, real / folder, "*.jpg")


def _without_root(rgb: Array) -> Scene:
    nothing = np.zeros((0, 4), np.float32)
    return Scene(rgb, nothing, nothing, np.zeros((*rgb.shape[:2], 4), np.float32))


def rendered(rng: Generator, real: Path, number: int) -> Scene:
    return close_up(rng, SIDE, _leaf_photo(rng, real) if rng.random() < 0.1 else None)


def whole(rng: Generator, real: Path, number: int) -> Scene:
    galls = int(log_uniform(rng, 10, 1000)) if rng.random() < 0.75 else 0
    fused = sometimes(rng, 0.1, 0.3, 1.1) if galls else 0
    return whole_plant(rng, galls, fused=fused, knotted=galls > 100 and rng.random() < 0.2)


def rootless(rng: Generator, real: Path, number: int) -> Scene:
    shape, unit = (SIDE, SIDE), log_uniform(rng, 0.5, 3)
    if rng.random() < 0.5:
        surface = backgrounds.backdrop(rng, shape, _leaf_photo(rng, real))
    else:
        surface = backgrounds.background(rng, shape)
    add_props(rng, surface, unit, crowded=rng.random() < 0.6)
    return _without_root(camera.photograph(rng, surface, unit))


def foliage(rng: Generator, real: Path, number: int) -> Scene:
    """Veins and stalks, at the sizes to which the working scale would enlarge them."""
    rgb = leafy(rng, (SIDE, SIDE)).rgb if rng.random() < 0.1 else _leaf_photo(rng, real)
    size = (len(rgb) / log_uniform(rng, 1, 3.5),) * 2
    middle = len(rgb) / 2 + rng.uniform(-0.5, 0.5, 2) * (len(rgb) - size[0])
    part = cv2.getRectSubPix(rgb, tuple(map(int, size)), middle.tolist())
    return _without_root(cv2.resize(part, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC))


def seedlings(rng: Generator, real: Path, number: int) -> Scene:
    return seedling_rows(rng, SIDE)


def crowns(rng: Generator, real: Path, number: int) -> Scene:
    return knotted_crown(rng, SIDE, _leaf_photo(rng, real) if rng.random() < 0.6 else None)


def cluttered(rng: Generator, real: Path, number: int) -> Scene:
    return close_up(rng, SIDE, None, "mesh" if rng.random() < 0.3 else None, cluttered=True)


def _grained(rng: Generator, real: Path, scene: Scene) -> Scene:
    """With a real photo's grain and local contrast, or these would only ever mean "no gall"."""
    photo = cv2.resize(_leaf_photo(rng, real), scene.rgb.shape[1::-1]).astype(np.float32)
    grain = np.log(photo + 30)
    grain -= blurred(grain, log_uniform(rng, 1, 6))
    rgb = scene.rgb * np.exp(np.tanh(grain / (grain.std() + 0.01) / 2) * rng.uniform(0.05, 0.25))
    rgb += sometimes(rng, 0.5, 0.2, 0.9) * (rgb - blurred(rgb, log_uniform(rng, 2, 15)))
    return replace(scene, rgb=rgb.clip(0, 255).astype(np.uint8))


def mature(rng: Generator, real: Path, number: int) -> Scene:
    backdrop = _leaf_photo(rng, real) if rng.random() < 0.25 else None
    return _grained(rng, real, old_roots(rng, SMALL_SIDE, backdrop))


def swollen(rng: Generator, real: Path, number: int) -> Scene:
    return swollen_roots(rng, SMALL_SIDE)


def unwashed(rng: Generator, real: Path, number: int) -> Scene:
    return unwashed_roots(rng, SMALL_SIDE)


# A maker's place in this list seeds its images.
MAKERS: list[Maker] = [
    rendered,
    whole,
    rootless,
    maize,
    rapeseed,
    foliage,
    seedlings,
    perlite,
    crowns,
    cluttered,
    mature,
    swollen,
    unwashed,
]
