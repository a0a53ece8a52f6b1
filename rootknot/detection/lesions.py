"""Measure the lesions on each leaf, with a small network of its own beside any leaf model."""

import threading
from functools import cache

import cv2
import numpy as np

from rootknot.arrays import Array, Packed
from rootknot.detection.prediction import LesionEvidence, Prediction
from rootknot.detection.whole import predict_whole
from rootknot.models.cpu_runtime import CpuGraph
from rootknot.models.model_file import LESIONS, ModelInfo
from rootknot.models.tile_output import Runtime

SIDE = 256
_STORED_EVERY = 2  # pixels; the maps serve only to draw outlines
_opening = threading.Lock()


def cut_out(pixels: Array, xyxy: Array, side: int, interpolation: int = cv2.INTER_LINEAR) -> Array:
    """A box of the full-size photo as a square.

    It is sampled, not averaged: that keeps both the colour and the share of the finest lesions.
    """
    x0, y0, x1, y1 = xyxy.clip(0).astype(int)
    return cv2.resize(pixels[y0 : y1 + 1, x0 : x1 + 1], (side, side), interpolation=interpolation)


@cache
def _network() -> CpuGraph:
    return CpuGraph(LESIONS.read_bytes(), LESIONS, SIDE)


def lesions_of(rgb: Array, boxes_xyxy: Array) -> LesionEvidence:
    with _opening:
        network = _network()
    shares, maps = [], []
    for (logits,) in network([cut_out(rgb, box, SIDE) for box in boxes_xyxy]):
        leaf, lesions = logits > 0
        lesions &= leaf
        shares.append((leaf.mean(), lesions.mean()))
        maps.append(lesions[::_STORED_EVERY, ::_STORED_EVERY])
    packed = np.packbits(np.reshape(maps, (len(maps), *[SIDE // _STORED_EVERY] * 2)) > 0, axis=2)
    return LesionEvidence(shares=np.round(shares, 5).tolist(), maps=Packed.of(packed))


def predict_leaves(
    runtime: Runtime, model: ModelInfo, rgb: Array, resize_factor: float | None = None
) -> Prediction:
    found = predict_whole(runtime, model, rgb, resize_factor)
    return found.model_copy(update={"lesions": lesions_of(rgb, found.candidates.xyxy)})
