"""Find the false and the missed galls of a model, so that training can dwell on them."""

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas, centred_in, centres, ious

MINING_CONFIDENCE = 0.35  # confidence
_PLAIN = 15  # pixels across; a smaller gall may be missed because no eye could see it


def mistakes(found: Detections, boxes_xyxy: Array, ignore_xyxy: Array) -> Array:
    """The centres of missed galls and false ones, the surest of these repeated to be drawn more."""
    found = found.above(MINING_CONFIDENCE)
    missed = boxes_xyxy[ious(boxes_xyxy, found.xyxy).max(1, initial=0) < 0.4]
    missed = missed[areas(missed) > _PLAIN**2]
    found = found[~centred_in(found.xyxy, np.vstack([boxes_xyxy, ignore_xyxy]))]
    repeats = 1 + (found.confidence - MINING_CONFIDENCE) // 0.07
    return centres(np.vstack([np.repeat(found.xyxy, repeats.astype(int), axis=0), missed]))
