"""Cut the occupied parts of an image into overlapping pieces, and pack them into tiles.

A root covers little of its photo, so tiles laid over it would show the network mostly background.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rootknot.arrays import Array
from rootknot.models.model_file import GALL_SIDE

TILE = GALL_SIDE
CELL = 8  # pixels per cell of the network's root map
MARGIN = 32  # pixels that a piece sees around its core
PADDING = 114  # the grey beyond an image's edge

_SIDE, _MARGIN = TILE // CELL, MARGIN // CELL
_NARROWEST = 10  # cells of core; a sliver would be mostly margin
Window = tuple[int, int, int, int]  # x0, y0, x1, y1


def _cells(window: Window, shift_xy: tuple[int, int]) -> tuple[slice, slice]:
    x0, y0, x1, y1 = (math.ceil(v / CELL) for v in np.add(window, shift_xy * 2))
    return np.s_[y0:y1, x0:x1]


@dataclass(frozen=True)
class Piece:
    window: Window  # what it sees of the image
    core: Window  # what it answers for; cores never overlap
    shift_xy: tuple[int, int] = (0, 0)  # from the image to its tile

    def core_cells(self, in_tile: bool = False) -> tuple[slice, slice]:
        """The core's part of the image's root map, or of its tile's."""
        return _cells(self.core, self.shift_xy if in_tile else (0, 0))


Tile = list[Piece]


def cut_tile(tile: Tile, rgb: Array) -> Array:
    pixels = np.full((TILE, TILE, 3), PADDING, np.uint8)
    for piece in tile:
        (x0, y0, x1, y1), (dx, dy) = piece.window, piece.shift_xy
        pixels[y0 + dy : y1 + dy, x0 + dx : x1 + dx] = rgb[y0:y1, x0:x1]
    return pixels


def cells_of(rgb: Array) -> tuple[int, int]:
    return math.ceil(rgb.shape[0] / CELL), math.ceil(rgb.shape[1] / CELL)


def _runs(occupied: Array, gap: int) -> list[list[int]]:
    """The start and end of each occupied stretch, bridging gaps of up to `gap`."""
    edges = np.flatnonzero(np.diff(occupied, prepend=False, append=False)).reshape(-1, 2)
    apart = edges[1:, 0] - edges[:-1, 1] > gap
    starts, ends = (
        edges[:, 0][np.r_[True, apart][: len(edges)]],
        edges[:, 1][np.r_[apart, True][: len(edges)]],
    )
    runs: list[list[int]] = np.column_stack([starts, ends]).tolist()
    return runs


def _shelved(occupied: Array, shelves: int) -> Iterator[tuple[int, Window, tuple[int, int]]]:
    """Cuts bands of rows, and lays them end to end on the `shelves` of each tile.

    Yields each piece's tile, core and shift, in cells.
    """
    height = _SIDE // shelves
    most, shelf, used = height - 2 * _MARGIN, 0, 0
    for top, bottom in _runs(np.asarray(occupied.any(1)), most):
        bands = math.ceil((bottom - top) / most)
        for y0, y1 in pairwise(top + (bottom - top) * n // bands for n in range(bands + 1)):
            for x0, end in _runs(np.asarray(occupied[y0:y1].any(0)), 3 * _MARGIN):
                while x0 < end:
                    if _SIDE - used - 2 * _MARGIN < min(end - x0, _NARROWEST):
                        shelf, used = shelf + 1, 0
                    x1 = min(end, x0 + _SIDE - used - 2 * _MARGIN)
                    above = (height - (y1 - y0)) // 2
                    yield (
                        shelf // shelves,
                        (x0, y0, x1, y1),
                        (used + _MARGIN - x0, shelf % shelves * height + above - y0),
                    )
                    used, x0 = used + x1 - x0 + 2 * _MARGIN, x1


def _packed(width: int, height: int, occupied: Array, shelves: int, upright: bool) -> list[Tile]:
    tiles: dict[int, Tile] = {}
    for number, core, shift in _shelved(occupied.T if upright else occupied, shelves):
        # A band that is lower than its shelf sees more above and below.
        spare = _SIDE // shelves - (core[3] - core[1])
        window = np.add(core, [-_MARGIN, -(spare // 2), _MARGIN, spare - spare // 2])
        order = [1, 0, 3, 2] if upright else [0, 1, 2, 3]
        pixels = (CELL * np.array([window, core])[:, order]).clip(0, (width, height) * 2).tolist()
        shift_xy = CELL * shift[order[0]], CELL * shift[order[1]]
        tiles.setdefault(number, []).append(Piece(tuple(pixels[0]), tuple(pixels[1]), shift_xy))
    return list(tiles.values())


def tiles_of(width: int, height: int, occupied: Array | None = None) -> list[Tile]:
    """Plans the fewest tiles whose cores hold every `occupied` cell, and of those the least cut."""
    if max(width, height) <= TILE:
        return [[Piece((0, 0, width, height), (0, 0, width, height))]]
    if occupied is None:
        occupied = np.ones((math.ceil(height / CELL), math.ceil(width / CELL)), bool)
    plans = (
        _packed(width, height, occupied, n, upright) for n in (1, 2) for upright in (False, True)
    )
    return min(plans, key=lambda tiles: (len(tiles), sum(map(len, tiles))))
