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


@dataclass(frozen=True)
class Matched:
    """One photo's detections, judged."""

    confidence: Array
    outcome: Array  # IoU threshold, detection
    true_count: int


def match(found: Detections, true_xyxy: Array, doubtful_xyxy: Array) -> Matched:
    """A detection on a doubtful object is neither right nor wrong, like one in a COCO crowd."""
    found = found[np.argsort(-found.confidence, kind="stable")]
    outcome = np.full((len(_IOUS), len(found)), _MISS)
    taken = np.zeros((len(_IOUS), len(true_xyxy)), bool)
    for i, box in enumerate(found.xyxy[:, None]):
        in_doubt = intersections(box, doubtful_xyxy).max(initial=0) / max(areas(box)[0], 1e-9)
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


def box_scores(photos: Sequence[Matched], threshold: float) -> BoxScores:
    """Precision, recall and F1 are at `threshold` and an IoU of 0.5."""
    confidence = np.concatenate([photo.confidence for photo in photos])
    outcome = np.hstack([photo.outcome for photo in photos])
    true_count = sum(photo.true_count for photo in photos)
    counted = outcome[0, confidence >= threshold]
    hits, judged = int((counted == _HIT).sum()), int((counted != _IGNORED).sum())
    ranked = outcome[:, np.argsort(-confidence, kind="stable")]
    precisions = [_average_precision(row, true_count) for row in ranked] if true_count else []
    return BoxScores(
        precision=hits / judged if judged else None,
        recall=hits / true_count if true_count else None,
        f1=2 * hits / (judged + true_count) if judged + true_count else None,
        map50=precisions[0] if precisions else None,
        map50_95=float(np.mean(precisions)) if precisions else None,
    )
