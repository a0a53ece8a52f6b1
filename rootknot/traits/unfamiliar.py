"""The flag for a photo over which the model hesitates, as it does on a look that it never saw."""

from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import UNFAMILIAR as LIMITS
from rootknot.traits.flags import Flag, Withholds


def unsure_excess(photo: ReviewedResult) -> float:
    """How many more of the model's unsure boxes must be judged before the count says enough."""
    prediction, found = photo.prediction, photo.prediction.candidates
    if photo.root_map is None:
        return 0
    unsure = found.xyxy[abs(found.confidence - prediction.threshold) < LIMITS.margin]
    if len(unsure) <= max(LIMITS.min_boxes, LIMITS.max_per_counted * len(photo.model_boxes)):
        return 0
    left = len(unsure) - (photo.edits.decides(unsure).sum() if photo.edits else 0)
    return max(left - LIMITS.max_unjudged, 0)


UNFAMILIAR = Flag(
    "unfamiliar",
    "The model is unsure of much of what it sees here.",
    Withholds.ANY,
    lambda photo: unsure_excess(photo) > 0,
    heading="Photos that the model is unsure of, to be reviewed",
    until_confirmed=True,
    title="model unsure",
    advice="Review it until the flag goes. If many photos have it, teach the model.",
)
