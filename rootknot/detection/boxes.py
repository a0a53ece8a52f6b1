"""The `Detections` type, and box geometry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rootknot.arrays import Array


def areas(xyxy: Array) -> Array:
    area: Array = (xyxy[..., 2] - xyxy[..., 0]) * (xyxy[..., 3] - xyxy[..., 1])
    return area


def centres(xyxy: Array) -> Array:
    centre: Array = (xyxy[..., :2] + xyxy[..., 2:]) / 2
    return centre


def intersections(a_xyxy: Array, b_xyxy: Array) -> Array:
    """The area shared by each box of `a` (rows) and each of `b` (columns)."""
    low = np.maximum(a_xyxy[:, None, :2], b_xyxy[:, :2])
    sides = np.maximum(np.minimum(a_xyxy[:, None, 2:], b_xyxy[:, 2:]) - low, 0)
    shared: Array = sides[..., 0] * sides[..., 1]
    return shared


def ious(a_xyxy: Array, b_xyxy: Array) -> Array:
    shared = intersections(a_xyxy, b_xyxy)
    iou: Array = shared / np.maximum(areas(a_xyxy)[:, None] + areas(b_xyxy) - shared, 1e-9)
    return iou


def contains(xyxy: Array, points_xy: Array) -> Array:
    """Whether each point (rows) lies in each box (columns)."""
    points = points_xy[:, None]
    return np.asarray(((points >= xyxy[:, :2]) & (points < xyxy[:, 2:])).all(2))


def centred_in(xyxy: Array, regions_xyxy: Array) -> Array:
    """Whether each box has its centre in any of the regions."""
    return np.asarray(contains(regions_xyxy, centres(xyxy)).any(1))


def as_boxes(rows: Sequence[Sequence[float]] | Array) -> Array:
    return np.array(rows, np.float64).reshape(-1, 4)


@dataclass(frozen=True)
class Detections:
    xyxy: Array
    confidence: Array
    class_id: Array

    def __post_init__(self) -> None:
        count = len(self.xyxy)
        shapes = self.xyxy.shape, self.confidence.shape, self.class_id.shape
        if shapes != ((count, 4), (count,), (count,)):
            raise ValueError(f"Expected the shapes (n, 4), (n,) and (n,), not {shapes}")

    @staticmethod
    def empty() -> "Detections":
        return Detections(np.zeros((0, 4)), np.zeros(0), np.zeros(0, int))

    @staticmethod
    def join(parts: Sequence["Detections"]) -> "Detections":
        parts = [Detections.empty(), *parts]
        return Detections(
            np.concatenate([part.xyxy for part in parts]),
            np.concatenate([part.confidence for part in parts]),
            np.concatenate([part.class_id for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.xyxy)

    def __getitem__(self, index: Array) -> "Detections":
        return Detections(self.xyxy[index], self.confidence[index], self.class_id[index])

    def with_boxes(self, xyxy: Array) -> "Detections":
        return replace(self, xyxy=xyxy)

    def above(self, threshold: float) -> "Detections":
        return self[self.confidence >= threshold]
