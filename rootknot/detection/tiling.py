"""Cover an image with overlapping tiles, and tell which of them are bare ground."""

import math
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from rootknot.arrays import Array

TILE = 640
OVERLAP = 96
CELL = 8  # pixels per cell of the network's cover map
PADDING = 114  # the grey beyond an image's edge

Window = tuple[int, int, int, int]


@dataclass(frozen=True)
class Tile:
    window: Window  # what it sees, as x0, y0, x1, y1
    core: Window  # what it answers for; the cores share the image out between them

    def cut_from(self, rgb: Array) -> Array:
        x0, y0, x1, y1 = self.window
        right, below = TILE - (x1 - x0), TILE - (y1 - y0)
        return np.pad(rgb[y0:y1, x0:x1], ((0, below), (0, right), (0, 0)), constant_values=PADDING)

    def core_cells(self, origin_xy: tuple[int, int] = (0, 0)) -> tuple[slice, slice]:
        """The core's part of a cover map that starts at `origin_xy`."""
        x0, y0, x1, y1 = (math.ceil(v / CELL) for v in np.subtract(self.core, origin_xy * 2))
        return np.s_[y0:y1, x0:x1]


def _spans(length: int) -> list[tuple[int, int, int, int]]:
    """Start, end, core start and core end of each tile along one side."""
    last = max(math.ceil((length - TILE) / CELL), 0)
    count = math.ceil(last / ((TILE - OVERLAP) // CELL)) + 1
    starts = [CELL * (last * i // max(count - 1, 1)) for i in range(count)]
    seams = [0, *((a + TILE + b) // 2 // CELL * CELL for a, b in pairwise(starts)), length]
    return [
        (s, min(s + TILE, length), *core) for s, core in zip(starts, pairwise(seams), strict=True)
    ]


def tiles_of(width: int, height: int) -> list[Tile]:
    return [
        Tile((x[0], y[0], x[1], y[1]), (x[2], y[2], x[3], y[3]))
        for y in _spans(height)
        for x in _spans(width)
    ]


def lines_in(rgb: Array) -> Array:
    """Per cell, whether anything long stands out from the ground, be it root or not."""
    height, width = rgb.shape[:2]
    half = cv2.resize(rgb, (width // 2 + 1, height // 2 + 1), interpolation=cv2.INTER_AREA)
    red, green, blue = cv2.split(cv2.absdiff(cv2.blur(half, (2, 2)), cv2.blur(half, (12, 12))))
    contrast = cv2.max(cv2.max(red, green), blue)
    # Above the ground's own grain, but never so high that a faint root on a busy one is lost.
    limit = np.clip(4 * np.median(contrast[::4, ::4]), 6, 14)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((contrast > limit).astype(np.uint8))
    long = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) >= 20
    long[0] = False
    cells = math.ceil(width / CELL), math.ceil(height / CELL)
    mask = (long.astype(np.uint8) * 255)[labels]
    return np.asarray(cv2.resize(mask, cells, interpolation=cv2.INTER_AREA) > 0)
