"""Agreement between a model's counts and true counts."""

from collections.abc import Sequence

import numpy as np

from rootknot.arrays import Array
from rootknot.stored import Record
from rootknot.traits.scale import Grade, Scale

RELATIVE_ABOVE = 10  # galls; below it one gall is a large percentage


class CountScores(Record):
    bias: float  # the model's count less the true one, on average
    mae: float
    mae_pct: float | None  # where the true count is above RELATIVE_ABOVE
    concordance: float | None  # Lin's
    same_class: float | None  # share; None without a scale


class PlantCount(Record):
    true: float
    model: float
    exceeded: bool = False  # the lab stopped counting at `true`

    def grades(self, scale: Scale) -> tuple[Grade, Grade] | None:
        """The true class and the model's, or None where stopping left the true class open."""
        true = scale.grade(self.true + self.exceeded)
        return (
            None if self.exceeded and true != scale.classes[-1] else (true, scale.grade(self.model))
        )


def count_scores(plants: Sequence[PlantCount], scale: Scale | None) -> CountScores | None:
    """Scores the agreement. A count such as >100 settles a class, and says nothing of error."""
    if not (exact := [(plant.true, plant.model) for plant in plants if not plant.exceeded]):
        return None
    true, counted = np.array(exact, float).T
    error, many = counted - true, true > RELATIVE_ABOVE
    spread = true.var() + counted.var() + error.mean() ** 2
    covariance = np.mean((true - true.mean()) * (counted - counted.mean()))
    same = [both[0] == both[1] for plant in plants if scale and (both := plant.grades(scale))]
    return CountScores(
        bias=error.mean(),
        mae=np.abs(error).mean(),
        mae_pct=100 * np.abs(error[many] / true[many]).mean() if many.any() else None,
        concordance=2 * covariance / spread if spread and len(true) > 1 else None,
        same_class=float(np.mean(same)) if same else None,
    )


def counting_threshold(confidences: Sequence[Array], true: Array) -> float:
    """The threshold with the least count error, weighing each photo as counting noise would."""
    choices = np.arange(0.2, 0.805, 0.01).round(2)
    counts = np.array([(scores[:, None] >= choices).sum(0) for scores in confidences])
    error = (np.abs(counts - true[:, None]) / np.sqrt(true[:, None] + 3)).mean(0)
    return float(np.median(choices[error <= error.min() * 1.03]).round(2))
