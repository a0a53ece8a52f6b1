"""The network's map of the root: where it is, how long, and how much of it is galled."""

from dataclasses import dataclass

import cv2
import numpy as np

from rootknot.arrays import Array, Packed
from rootknot.detection.tiling import CELL
from rootknot.stored import Record
from rootknot.thresholds import DETECTION

ROOT, GALLED, LOG_WIDTH, LENGTH, PRESENCE = range(5)  # the channels of the network's map
_LEVELS = 24  # per unit of a stored value; rounding errors cancel over a root's many cells
_MOST_BYTES = 80_000


def _on_root(cells: Array) -> Array:
    if cells.shape[2] > PRESENCE:
        return cells[..., PRESENCE] > DETECTION.min_presence
    return cells[..., ROOT] > DETECTION.min_root_share


@dataclass(frozen=True)
class RootMap:
    """Grids of square cells over a photo."""

    root: Array  # the share of each cell that is root
    galled: Array  # the share that is galled root
    length: Array | None  # of the roots in it, in cell sides; None from a model of three maps
    cell_px: float  # a cell's side in the photo

    @staticmethod
    def from_network(cells: Array, cell_px: float) -> "RootMap":
        on_root = _on_root(cells)
        root = cells[..., ROOT] * on_root
        galled = cells[..., GALLED] * (cells[..., GALLED] > DETECTION.min_gall_share)
        length = cells[..., LENGTH] * on_root if cells.shape[2] > LENGTH else None
        return RootMap(root, np.minimum(galled, root), length, cell_px)

    @property
    def root_area_px(self) -> float:
        return float(self.root.sum()) * self.cell_px**2

    def cells_under(self, xyxy: Array, margin: float = 0) -> Array:
        """Which cells the boxes touch, once they are widened by `margin` cells."""
        touched = np.zeros(self.root.shape, bool)
        corners = xyxy / self.cell_px + [-margin, -margin, 1 + margin, 1 + margin]
        for x0, y0, x1, y1 in corners.clip(0).astype(int).tolist():
            touched[y0:y1, x0:x1] = True
        return touched

    def halved(self) -> "RootMap":
        """The same root in cells of twice the side."""

        def pooled(grid: Array) -> Array:
            even = np.pad(grid, [(0, side % 2) for side in grid.shape])
            return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

        length = None if self.length is None else 2 * pooled(self.length)
        return RootMap(pooled(self.root), pooled(self.galled), length, 2 * self.cell_px)


class StoredRootMap(Record):
    grids: Packed
    cell_px: float

    @staticmethod
    def of(found: RootMap) -> "StoredRootMap":
        """Packs a map, with coarser cells if it would take too much room."""
        grids = np.stack([g for g in (found.root, found.galled, found.length) if g is not None])
        packed = Packed.of(np.rint(grids * _LEVELS).clip(0, 255).astype(np.uint8))
        if len(packed.data) > _MOST_BYTES:
            return StoredRootMap.of(found.halved())
        return StoredRootMap(grids=packed, cell_px=found.cell_px)

    def unpacked(self) -> RootMap:
        root, galled, *length = self.grids.array() / np.float32(_LEVELS)
        return RootMap(root, galled, length[0] if length else None, self.cell_px)


def root_width(cells: Array) -> float | None:
    """The typical width of healthy root, in pixels of the image that the network saw."""
    if not (on_root := _on_root(cells)).any():
        return None
    widths, shares = cells[on_root, LOG_WIDTH], cells[on_root, ROOT]
    # The mean of the middle half is steadier than the median, and as deaf to a stout taproot.
    middle = np.quantile(widths, np.linspace(0.25, 0.75, 11), weights=shares, method="inverted_cdf")
    return float(2 ** middle.mean())


class Sureness(Record):
    """How much of a map the network is sure to be root."""

    length: float  # in root widths
    share: float  # of the cells with root


def sureness(cells: Array, width: float) -> Sureness | None:
    if cells.shape[2] <= PRESENCE:
        return None
    sure = cells[..., PRESENCE] > DETECTION.sure_presence
    return Sureness(
        length=cells[sure, LENGTH].sum() * CELL / width, share=sure.sum() / _on_root(cells).sum()
    )
