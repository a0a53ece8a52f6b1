"""The flag for a photo over which the model hesitates, as it does on a look that it never saw."""

from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import UNFAMILIAR as LIMITS
from rootknot.traits.flags import Flag, Withholds


def _hesitates(photo: ReviewedResult) -> bool:
    prediction = photo.prediction
    if photo.root_map is None:
        return False
    unsure = (abs(prediction.candidates.confidence - prediction.threshold) < LIMITS.margin).sum()
    return bool(unsure > max(LIMITS.min_boxes, LIMITS.max_per_counted * len(photo.model_boxes)))


UNFAMILIAR = Flag(
    "unfamiliar",
    "The model is unsure of much of what it sees here.",
    Withholds.ANY,
    _hesitates,
    heading="Photos that the model is unsure of, to be reviewed",
    until_confirmed=True,
    title="model unsure",
    advice="Correct and confirm the photo in review. If many are like it, teach the model.",
)
