"""The network's map of the root: where it is, how wide, and how much of it is galled."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.tiling import CELL

_SURELY_ROOT, _SURELY_GALL = 0.15, 0.25  # lower shares are the network's background hum
_LEAST_LENGTH, _LEAST_IF_SOLID, _SOLID = 300, 60, 0.75  # in root widths, and a cell's share
_LONGER_THAN_VEINS, _FULLER_THAN_VEINS = 1000, 0.6


@dataclass(frozen=True)
class Cover:
    cells: Array  # row, column, (root share, gall share, log2 root width)

    @cached_property
    def root(self) -> Array:
        return np.where(self.cells[..., 0] > _SURELY_ROOT, self.cells[..., 0], 0)

    @cached_property
    def galled(self) -> Array:
        return np.minimum(
            np.where(self.cells[..., 1] > _SURELY_GALL, self.cells[..., 1], 0), self.root
        )

    @property
    def root_area(self) -> float:
        """In pixels."""
        return float(self.root.sum()) * CELL**2

    @property
    def galled_area(self) -> float:
        return float(self.galled.sum()) * CELL**2

    @cached_property
    def root_width(self) -> float | None:
        """The median width of healthy root in pixels, by area."""
        if not (on := self.root > 0).any():
            return None
        widths, shares = self.cells[on, 2], self.root[on]
        return float(2 ** np.quantile(widths, 0.5, weights=shares, method="inverted_cdf"))

    def shows_a_root(self, among_leaves: bool) -> bool:
        """A root is one long piece. Threads and creases give scraps, and veins a faint net."""
        if (width := self.root_width) is None:
            return False
        root = self.root
        pieces: Array = cv2.connectedComponents((root > 0).astype(np.uint8))[1]
        length = np.bincount(pieces.ravel(), root.ravel()).max() * (CELL / width) ** 2
        fullest = np.quantile(root[root > 0], 0.9)
        if fullest > _SOLID:  # as in a close-up
            return bool(length >= _LEAST_IF_SOLID)
        if among_leaves:
            return bool(length >= _LONGER_THAN_VEINS and fullest >= _FULLER_THAN_VEINS)
        return bool(length >= _LEAST_LENGTH)
