"""The outlines of what was measured in a photo, as points in its pixels."""

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.prediction import LesionEvidence
from rootknot.results.reviewed import ReviewedResult
from rootknot.traits.galled_area import galled_cells
from rootknot.traits.severity import leaf_severities, measured_as

_FINER, _GALLED_LEVEL = 3, 0.2


def _traced(grid: Array, level: float, cell_px: float) -> list[Array]:
    fine = cv2.resize(grid, None, fx=_FINER, fy=_FINER) > level
    traced = cv2.findContours(fine.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [(outline[:, 0] + 0.5) * cell_px / _FINER for outline in traced]


def root_outlines(photo: ReviewedResult) -> list[Array]:
    if (found := photo.root_map) is None:
        return []
    near_root = cv2.dilate((found.root > 0).astype(np.float32), np.ones((3, 3)))
    return _traced(near_root, 0.5, found.cell_px)


def _lesion_outlines(photo: ReviewedResult, lesions: LesionEvidence) -> list[Array]:
    maps, outlines = np.unpackbits(lesions.maps.array(), axis=2), []
    for number in measured_as(photo)[leaf_severities(photo) > 0]:
        corner, opposite = photo.prediction.candidates.xyxy[number].reshape(2, 2)
        traced = _traced(maps[number].astype(np.float32), 0.5, 1 / len(maps[number]))
        outlines += [corner + outline * (opposite - corner) for outline in traced]
    return outlines


def diseased_outlines(photo: ReviewedResult) -> list[Array]:
    """The galled stretches of a root, or the lesions of leaves, after the user's corrections."""
    if lesions := photo.prediction.lesions:
        return _lesion_outlines(photo, lesions)
    if (found := photo.root_map) is None:
        return []
    return _traced(galled_cells(photo, found), _GALLED_LEVEL, found.cell_px)
