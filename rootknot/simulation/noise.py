"""Smooth random signals, all with about unit variance, and the draws that scenes are made from."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array

_PER_FEATURE = 8  # table entries per bump of the signal


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def sometimes(rng: Generator, chance: float, low: float, high: float) -> float:
    """The strength of an effect that most scenes lack."""
    return rng.uniform(low, high) if rng.random() < chance else 0.0


def field(rng: Generator, shape: tuple[int, ...], size: float, stretch: float = 1.0) -> Array:
    """An image of bumps `size` pixels high and `size * stretch` wide."""
    height, width = shape[:2]
    coarse = (int(height / size) + 3, int(width / (size * stretch)) + 3)
    grid = rng.standard_normal(coarse, dtype=np.float32)
    return cv2.resize(grid, (width, height), interpolation=cv2.INTER_CUBIC)


@cache
def _table() -> Array:
    return field(np.random.default_rng(0), (1024, 1024), _PER_FEATURE)


def wave(x: Array, y: Array | float = 0.0) -> Array:
    """Noise at any positions, with one bump per unit of `x` and of `y`."""
    columns = (x * _PER_FEATURE).astype(np.int32) & 1023
    rows = np.asarray(y * _PER_FEATURE).astype(np.int32) & 1023
    values: Array = _table().take(rows * 1024 + columns)
    return values


def blurred(image: Array, sigma: float) -> Array:
    """A Gaussian blur whose cost does not grow with `sigma`."""
    if sigma < 3:
        return cv2.GaussianBlur(image, (0, 0), sigma)
    height, width = image.shape[:2]
    shrink = int(sigma / 1.5)
    size = (max(width // shrink, 1), max(height // shrink, 1))
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / shrink), (width, height))
