"""How far a photo's count could move if the boxes that nobody has judged were judged.

A box's score sets its chance of being a gall. The model's errors on one photo tend one way, so the
chances share an unknown bias, which the user's answers on that photo narrow down.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, log_expit, softmax

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, centres
from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import REVIEW
from rootknot.traits.unfamiliar import unsure_excess

_BIASES = np.linspace(-4, 4, 17)[:, None]  # in standard deviations


@dataclass(frozen=True)
class Uncertain:
    """The boxes of one photo that nobody has judged."""

    found: Detections
    counted: Array
    wrong: Array  # the chance that judging it changes the count
    shift: float  # of the count, on average
    variance: float
    owed: float  # how many must be judged before the photo can have a class at all


def _on_a_gall(xyxy: Array, counted_xyxy: Array) -> Array:
    """Whether each box holds the centre of the nearest counted one, or has its own in that."""
    if not len(counted_xyxy):
        return np.zeros(len(xyxy), bool)
    nearest = counted_xyxy[KDTree(centres(counted_xyxy)).query(centres(xyxy))[1]]
    sides = np.maximum(xyxy[:, 2:] - xyxy[:, :2], nearest[:, 2:] - nearest[:, :2])
    return np.asarray((np.abs(centres(xyxy) - centres(nearest)) < sides / 2).all(1))


def uncertain_boxes(photo: ReviewedResult) -> Uncertain:
    prediction, found, standing = photo.prediction, photo.prediction.candidates, photo.boxes.xyxy
    found = found[np.full(len(found), photo.model_found and photo.count is not None)]
    above = found.confidence - prediction.threshold
    log_odds = (above - REVIEW.even_odds_above) / REVIEW.odds_step + REVIEW.odds_spread * _BIASES
    judged = photo.edits.decides(found.xyxy) if photo.edits else np.zeros(len(found), bool)
    is_gall = _on_a_gall(found.xyxy, standing)
    answers = log_expit(np.where(is_gall, log_odds, -log_odds)[:, judged]).sum(1)
    belief = softmax(answers - _BIASES[:, 0] ** 2 / 2)

    left = ~judged & ~(is_gall & (above < 0))  # a faint box on a counted gall would count it twice
    chances, counted = expit(log_odds[:, left]), above[left] >= 0
    galls = chances.sum(1)
    return Uncertain(
        found[left],
        counted,
        wrong=np.abs(counted - belief @ chances),
        shift=belief @ galls - counted.sum(),
        variance=belief @ ((chances * (1 - chances)).sum(1) + (galls - belief @ galls) ** 2),
        owed=unsure_excess(photo),
    )
