"""Cover the occupied parts of an image with overlapping tiles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rootknot.arrays import Array
from rootknot.models.model_file import GALL_SIDE

TILE = GALL_SIDE
OVERLAP = 96
CELL = 8  # pixels per cell of the network's root map
PADDING = 114  # the grey beyond an image's edge

Window = tuple[int, int, int, int]


@dataclass(frozen=True)
class Tile:
    window: Window  # what it sees, as x0, y0, x1, y1
    core: Window  # what it answers for; cores never overlap

    def cut_from(self, rgb: Array) -> Array:
        x0, y0, x1, y1 = self.window
        right, below = TILE - (x1 - x0), TILE - (y1 - y0)
        return np.pad(rgb[y0:y1, x0:x1], ((0, below), (0, right), (0, 0)), constant_values=PADDING)

    def core_cells(self, origin_xy: tuple[int, int] = (0, 0)) -> tuple[slice, slice]:
        """The core's part of a root map that starts at `origin_xy`."""
        x0, y0, x1, y1 = (math.ceil(v / CELL) for v in np.subtract(self.core, origin_xy * 2))
        return np.s_[y0:y1, x0:x1]


_Span = tuple[int, int, int, int]  # start, end, core start and core end along one side


def _even(low: int, high: int, cells: int) -> list[_Span]:
    """The fewest tiles that answer for the cells from `low` to `high`, of all `cells`."""
    side, half_overlap = TILE // CELL, OVERLAP // CELL // 2
    first = max(low - half_overlap, 0)
    travel = min(high + half_overlap, cells) - first - side
    if travel <= 0:
        first = max(min(first + travel // 2, cells - side), 0)
        return [(first, first + side, low, high)]
    steps = math.ceil(travel / (side - 2 * half_overlap))
    starts = [first + travel * i // steps for i in range(steps + 1)]
    seams = [low, *((a + side + b) // 2 for a, b in pairwise(starts)), high]
    return [(s, s + side, *core) for s, core in zip(starts, pairwise(seams), strict=True)]


def _spans(occupied: Array) -> list[_Span]:
    """Tiles along one side, in cells. A gap is bridged unless that takes more tiles."""
    edges = np.flatnonzero(np.diff(occupied, prepend=False, append=False)).reshape(-1, 2).tolist()
    groups: list[list[_Span]] = []
    for low, high in edges:
        groups.append(_even(low, high, len(occupied)))
        if len(groups) > 1:
            bridged = _even(groups[-2][0][2], high, len(occupied))
            if len(bridged) <= len(groups[-2]) + len(groups[-1]):
                groups[-2:] = [bridged]
    return [span for group in groups for span in group]


def cells_of(rgb: Array) -> tuple[int, int]:
    return math.ceil(rgb.shape[0] / CELL), math.ceil(rgb.shape[1] / CELL)


def tiles_of(width: int, height: int, occupied: Array | None = None) -> list[Tile]:
    """Tiles whose cores hold every `occupied` cell, in rows or in columns: whichever are fewer."""
    if occupied is None:
        occupied = np.ones((math.ceil(height / CELL), math.ceil(width / CELL)), bool)

    def in_rows(cells: Array) -> list[tuple[_Span, _Span]]:
        rows = _spans(np.asarray(cells.any(1)))
        pairs = [(x, y) for y in rows for x in _spans(np.asarray(cells[y[2] : y[3]].any(0)))]
        return [(x, y) for x, y in pairs if cells[y[2] : y[3], x[2] : x[3]].any()]

    def window(x: Sequence[int], y: Sequence[int]) -> Window:
        return CELL * x[0], CELL * y[0], min(CELL * x[1], width), min(CELL * y[1], height)

    pairs = min(in_rows(occupied), [(x, y) for y, x in in_rows(occupied.T)], key=len)
    return [Tile(window(x[:2], y[:2]), window(x[2:], y[2:])) for x, y in pairs]
