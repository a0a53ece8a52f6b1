"""Detect large objects, such as leaves, in the whole photo at once."""

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas, ious
from rootknot.detection.merging import weighted_nms
from rootknot.detection.prediction import Prediction, pack_boxes
from rootknot.models.model_file import ModelInfo
from rootknot.models.tile_output import Runtime
from rootknot.photos.resizing import resized_to
from rootknot.thresholds import DETECTION

_VOTING_IOU = 0.55
_TURNS = 4


def squared(rgb: Array, side: int) -> tuple[Array, Array]:
    """The photo squeezed into a square, and the factors that take a box there."""
    return resized_to(rgb, side, side), side / np.array(rgb.shape[1::-1] * 2)


def _leaflike(square: Array, xyxy: Array) -> bool:
    """Some green or yellow, and some texture: the network takes a blank frame for a close-up."""
    x0, y0, x1, y1 = xyxy.astype(int)
    red, green, blue = square[y0 : y1 + 1, x0 : x1 + 1].reshape(-1, 3).T.astype(float)
    return bool(green.std() > 3 and np.mean((green > 0.95 * red) & (green > blue + 6)) > 0.05)


def _turned_back(xyxy: Array, quarters: int, side: int) -> Array:
    """Boxes of a square that `np.rot90` turned, in the square as it was."""
    for _ in range(quarters):
        xyxy = xyxy[:, [3, 0, 1, 2]] * [-1, 1, -1, 1] + [side, 0, side, 0]
    return xyxy


def predict_whole(
    runtime: Runtime, model: ModelInfo, rgb: Array, resize_factor: float | None = None
) -> Prediction:
    """Finds one box and class per object. The network's side sets the size, not `resize_factor`.

    The photo is seen four ways up, which evens out chance and how the camera was held.
    """
    side, weights = model.side, [model.class_weights.get(name, 1) for name in model.classes]
    square, factors = squared(rgb, side)
    outputs = runtime([np.rot90(square, quarters).copy() for quarters in range(_TURNS)])
    xyxy = np.vstack([_turned_back(o.xyxy, k, side) for k, o in enumerate(outputs)]).clip(0, side)
    scores = np.vstack([output.scores for output in outputs])
    # A leaf that could be of two classes is no less a leaf.
    likely = np.flatnonzero((scores.sum(1) >= DETECTION.min_confidence / 2) & (areas(xyxy) > 1))
    xyxy, scores, turn = xyxy[likely], scores[likely], likely // len(outputs[0].scores)
    seen = Detections(xyxy, scores.sum(1).clip(max=1), scores.argmax(1))
    kept = weighted_nms(seen.above(DETECTION.min_confidence), DETECTION.same_leaf_iou).xyxy
    kept = kept[np.array([_leaflike(square, box) for box in kept], bool)]
    same = ious(kept, xyxy) > _VOTING_IOU
    sure = [(same * seen.confidence)[:, turn == k].max(1, initial=0) for k in range(_TURNS)]
    boxes = np.minimum(kept / factors, rgb.shape[1::-1] * 2)
    found = Detections(boxes, np.mean(sure, 0), (same @ scores * weights).argmax(1))
    return Prediction(
        width=rgb.shape[1],
        height=rgb.shape[0],
        boxes=pack_boxes(found.above(DETECTION.min_confidence)),
        threshold=model.threshold,
    )
