"""The share of the root that is galled, after the user's corrections."""

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import areas
from rootknot.detection.root_map import RootMap
from rootknot.results.reviewed import ReviewedResult
from rootknot.traits.trait import ANGULAR, Column, Trait

_NECK_CELLS = 1  # a gall's swelling reaches this far beyond its box
_GALL_IN_BOX = 0.65  # the share of its box that a gall fills


def galled_cells(photo: ReviewedResult, found: RootMap) -> Array:
    """The galled share of each cell, without what the user rejected and with what she added."""
    if (edits := photo.edits) is None:
        return found.galled
    if len(photo.model_boxes) and not edits.boxes:
        return np.zeros_like(found.galled)
    judged = photo.prediction.candidates
    judged = judged[(judged.confidence >= photo.prediction.threshold) | edits.decides(judged.xyxy)]
    rejected = found.cells_under(judged.xyxy, _NECK_CELLS)
    galled: Array = found.galled * (~rejected | found.cells_under(photo.boxes.xyxy, _NECK_CELLS))
    theirs = set(map(tuple, photo.model_boxes.xyxy.tolist()))  # agreeing with one changes nothing
    for xyxy in (
        np.array([box.xyxy]) for box in edits.boxes if box.mine and box.xyxy not in theirs
    ):
        if (cells := found.cells_under(xyxy)).any():
            lacking = _GALL_IN_BOX * areas(xyxy)[0] / found.cell_px**2 - galled[cells].sum()
            galled[cells] += max(lacking, 0) / cells.sum()
    return galled


def _share(photo: ReviewedResult) -> float | None:
    if (found := photo.root_map) is None:
        return None
    return min(100 * float(galled_cells(photo, found).sum() / found.root.sum()), 100)


GALLED_AREA = Trait(
    "galled_area_pct",
    Column("Galled share of the root", "From the model's map, after any corrections", "%", 1),
    _share,
    weighted_by="root_area_px",
    transform=ANGULAR,
    of_disease=True,
    main=True,
)
