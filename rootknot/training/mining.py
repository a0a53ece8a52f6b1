"""Find the false and the missed galls of a model, so that training can dwell on them."""

import numpy as np
import torch

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas, centred_in, centres, ious
from rootknot.detection.merging import suppress
from rootknot.networks.network import Decoded
from rootknot.networks.yolov5 import YoloV5
from rootknot.training.examples import Example
from rootknot.training.loop import mixed_precision

_WORRYING = 0.35  # confidence
_PLAIN = 15  # pixels across; a smaller gall may be missed because no eye could see it


def mistakes(found: Detections, boxes_xyxy: Array, doubtful_xyxy: Array) -> Array:
    """The centres of missed galls and false ones, the surest of these repeated to be drawn more."""
    found = found.above(_WORRYING)
    missed = boxes_xyxy[ious(boxes_xyxy, found.xyxy).max(1, initial=0) < 0.4]
    missed = missed[areas(missed) > _PLAIN**2]
    found = found[~centred_in(found.xyxy, np.vstack([boxes_xyxy, doubtful_xyxy]))]
    repeats = 1 + (found.confidence - _WORRYING) // 0.07
    return centres(np.vstack([np.repeat(found.xyxy, repeats.astype(int), axis=0), missed]))


def mine(network: YoloV5, example: Example, device: torch.device) -> Array:
    """The mistakes that a network in training makes on one example."""
    rgb = np.asarray(example.pixels())
    rgb = rgb[: len(rgb) // 32 * 32, : rgb.shape[1] // 32 * 32].copy()
    with torch.no_grad(), mixed_precision(device):
        decoded = Decoded(network).eval().to(device)
        boxes, scores, _ = (
            t[0].cpu().numpy() for t in decoded(torch.from_numpy(rgb)[None].to(device))
        )
    found = suppress(Detections(boxes, scores.max(1), scores.argmax(1)).above(_WORRYING))
    return mistakes(found, example.boxes_xyxy, example.doubtful_xyxy)
