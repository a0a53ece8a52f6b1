"""Detect large objects, such as leaves, in one look at the whole photo."""

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas, ious
from rootknot.detection.detector import FAINTEST
from rootknot.detection.merging import suppress
from rootknot.detection.model_file import ModelInfo
from rootknot.detection.runtimes import Runtime

_SAME_IOU = 0.55  # leaves overlap far more than galls do


def squared(rgb: Array, side: int) -> tuple[Array, Array]:
    """The photo squeezed into a square, and the factors that take a box there."""
    # Averaging is slow at odd ratios, so most of the way goes by a whole number.
    if (step := min(rgb.shape[:2]) // (2 * side)) > 1:
        small = cv2.resize(rgb, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    else:
        small = rgb
    method = cv2.INTER_AREA if max(small.shape[:2]) > side else cv2.INTER_CUBIC
    square = cv2.resize(small, (side, side), interpolation=method)
    return square, side / np.array(rgb.shape[1::-1] * 2)


def _leaflike(square: Array, xyxy: Array) -> bool:
    """Some green or yellow, and some texture: the network takes a blank frame for a close-up."""
    x0, y0, x1, y1 = xyxy.astype(int)
    red, green, blue = square[y0 : y1 + 1, x0 : x1 + 1].reshape(-1, 3).T.astype(float)
    return bool(green.std() > 3 and np.mean((green > 0.95 * red) & (green > blue + 6)) > 0.05)


def detect_whole(runtime: Runtime, rgb: Array, model: ModelInfo) -> Detections:
    """One box and class per object, in the photo's pixels, down to FAINTEST."""
    side, weights = model.side, [model.class_weights.get(name, 1) for name in model.classes]
    square, factors = squared(rgb, side)
    (output,) = runtime([square])
    # A leaf that could be of two classes is no less a leaf.
    likely = output.scores.sum(1) >= FAINTEST
    xyxy, scores = output.xyxy[likely].astype(float).clip(0, side), output.scores[likely]
    found = Detections(xyxy, scores.sum(1).clip(max=1), scores.argmax(1))
    found = suppress(found[areas(xyxy) > 1], _SAME_IOU, _SAME_IOU)
    found = found[np.array([_leaflike(square, box) for box in found.xyxy], bool)]
    votes = (ious(found.xyxy, xyxy) > _SAME_IOU) @ scores * weights
    boxes = np.minimum(found.xyxy / factors, rgb.shape[1::-1] * 2)
    return Detections(boxes, found.confidence, votes.argmax(1))
