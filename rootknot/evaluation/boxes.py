"""Precision, recall and average precision, as COCO defines them but with no cap on boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas, intersections, ious
from rootknot.stored import Record

_IOUS = np.linspace(0.5, 0.95, 10)
_HIT, _MISS, _IGNORED = 1, 0, -1


class BoxScores(Record):
    """None where there is nothing to divide by."""

    precision: float | None
    recall: float | None
    f1: float | None
    map50: float | None
    map50_95: float | None
    map50_any_class: float | None = None  # where there are several classes


@dataclass(frozen=True)
class Matched:
    """One photo's detections, judged."""

    confidence: Array
    outcome: Array  # IoU threshold, detection
    true_count: int

    @property
    def judged(self) -> Array:
        """The confidence of each detection that is not on an ignored object."""
        confidence: Array = self.confidence[self.outcome[0] != _IGNORED]
        return confidence


def match(found: Detections, true_xyxy: Array, ignore_xyxy: Array) -> Matched:
    """Judges detections. One on an ignored object is neither right nor wrong, as in COCO."""
    found = found[np.argsort(-found.confidence, kind="stable")]
    outcome = np.full((len(_IOUS), len(found)), _MISS)
    taken = np.zeros((len(_IOUS), len(true_xyxy)), bool)
    for i, box in enumerate(found.xyxy[:, None]):
        in_doubt = intersections(box, ignore_xyxy).max(initial=0) / max(areas(box)[0], 1e-9)
        outcome[in_doubt >= _IOUS, i] = _IGNORED
        if len(true_xyxy):
            free = np.where(taken, 0, ious(box, true_xyxy))
            hit = free.max(1) >= _IOUS
            taken[hit, free.argmax(1)[hit]] = True
            outcome[hit, i] = _HIT
    return Matched(found.confidence, outcome, len(true_xyxy))


def _average_precision(ranked: Array, true_count: int) -> float:
    hits = np.cumsum(ranked[ranked != _IGNORED])
    precision = np.append(hits / np.arange(1, len(hits) + 1), 0)
    best_from_here = np.maximum.accumulate(precision[::-1])[::-1]
    return float(best_from_here[np.searchsorted(hits / true_count, np.linspace(0, 1, 101))].mean())


def box_scores(classes: Sequence[Sequence[Matched]], threshold: float) -> BoxScores:
    """From each class's photos. Precision, recall and F1 are at `threshold` and an IoU of 0.5."""
    hits = judged = true_count = 0
    precisions = []  # class, IoU threshold
    for photos in classes:
        confidence = np.concatenate([photo.confidence for photo in photos])
        outcome = np.hstack([photo.outcome for photo in photos])
        counted, true = outcome[0, confidence >= threshold], sum(p.true_count for p in photos)
        hits += int((counted == _HIT).sum())
        judged += int((counted != _IGNORED).sum())
        true_count += true
        if true:
            ranked = outcome[:, np.argsort(-confidence, kind="stable")]
            precisions.append([_average_precision(row, true) for row in ranked])
    return BoxScores(
        precision=hits / judged if judged else None,
        recall=hits / true_count if true_count else None,
        f1=2 * hits / (judged + true_count) if judged + true_count else None,
        map50=np.mean(precisions, 0)[0] if precisions else None,
        map50_95=float(np.mean(precisions)) if precisions else None,
    )
