"""Agreement between a model's counts and true counts."""

from collections.abc import Sequence

import numpy as np

from rootknot.arrays import Array
from rootknot.stored import Record
from rootknot.trial.scale import Scale

RELATIVE_ABOVE = 10  # galls; below it one gall is a large percentage


class CountScores(Record):
    bias: float  # the model's count less the true one, on average
    mean_error: float
    mean_error_pct: float | None  # where the true count is above RELATIVE_ABOVE
    concordance: float | None  # Lin's
    same_class: float | None  # share; None without a scale


def count_scores(true: Array, counted: Array, scale: Scale | None) -> CountScores:
    error, many = counted - true, true > RELATIVE_ABOVE
    spread = true.var() + counted.var() + error.mean() ** 2
    covariance = np.mean((true - true.mean()) * (counted - counted.mean()))
    same = (
        [scale.grade(a) == scale.grade(b) for a, b in zip(true, counted, strict=True)]
        if scale
        else []
    )
    return CountScores(
        bias=error.mean(),
        mean_error=np.abs(error).mean(),
        mean_error_pct=100 * np.abs(error[many] / true[many]).mean() if many.any() else None,
        concordance=2 * covariance / spread if spread and len(true) > 1 else None,
        same_class=float(np.mean(same)) if same else None,
    )


def counting_threshold(confidences: Sequence[Array], true: Array) -> float:
    """The threshold with the least count error, weighing each photo as counting noise would."""
    choices = np.arange(0.2, 0.805, 0.01).round(2)
    counts = np.array([(scores[:, None] >= choices).sum(0) for scores in confidences])
    error = (np.abs(counts - true[:, None]) / np.sqrt(true[:, None] + 3)).mean(0)
    return float(np.median(choices[error <= error.min() * 1.03]).round(2))
