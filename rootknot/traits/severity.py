"""The share of each leaf that has symptoms, after the user's corrections."""

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import ious
from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import SEVERITY as LIMITS
from rootknot.traits.flags import Flag
from rootknot.traits.leaf_counts import HEALTHY
from rootknot.traits.trait import ANGULAR, Column, Trait


def measured_as(photo: ReviewedResult) -> Array:
    """For each leaf, the candidate on which its lesions were measured, or -1."""
    lesions, found = photo.prediction.lesions, photo.prediction.candidates
    if lesions is None or not len(found):
        return np.full(len(photo.boxes), -1)
    shown = np.array(lesions.shares)[:, 0] >= LIMITS.min_leaf_in_box
    overlaps = ious(photo.boxes.xyxy, found.xyxy) * shown
    return np.where(overlaps.max(1) > LIMITS.same_leaf_iou, overlaps.argmax(1), -1)


def leaf_severities(photo: ReviewedResult) -> Array:
    """In percent, and NaN where unknown. A leaf that the user calls healthy has no lesion."""
    percents, candidates = np.full(len(photo.boxes), np.nan), measured_as(photo)
    if (lesions := photo.prediction.lesions) is None:
        return percents
    leaf, diseased = np.reshape(lesions.shares, (-1, 2))[candidates[candidates >= 0]].T
    percents[candidates >= 0] = 100 * diseased / leaf
    if edits := photo.edits:
        hers = edits.vouches_for(photo.boxes.xyxy) | np.array([b.mine for b in edits.boxes], bool)
        percents[hers & (photo.boxes.class_id == photo.classes.index(HEALTHY))] = 0
    return percents


def _mean(photo: ReviewedResult) -> float | None:
    known = np.isfinite(percents := leaf_severities(photo))
    return float(percents[known].mean()) if photo.count and known.mean() >= 0.5 else None


SEVERITY = Trait(
    "lesion_area_pct",
    Column("Severity", "The share of a leaf's own area with symptoms, as a mean of leaves", "%", 1),
    _mean,
    weighted_by="leaves",
    transform=ANGULAR,
    of_disease=True,
    main=True,
    audpc="audpc",
    of_each_box=leaf_severities,
)
UNMEASURED = Flag(
    "unmeasured_leaf",
    "A boxed leaf has no severity, as the model saw no leaf there. It counts for incidence alone.",
    on_photo=lambda photo: bool(
        photo.prediction.lesions and np.isnan(leaf_severities(photo)).any()
    ),
    heading="Photos with a leaf that has no severity",
    title="leaf not measured",
    advice="If it is a leaf, photograph it again, flat and by itself.",
)
