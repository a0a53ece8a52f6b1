"""The number of galls, and their size."""

import numpy as np

from rootknot.detection.boxes import areas
from rootknot.results.reviewed import ReviewedResult
from rootknot.traits.trait import LOG, Column, Trait


def _median_size(photo: ReviewedResult) -> float | None:
    return float(np.median(np.sqrt(areas(photo.boxes.xyxy)))) if photo.count else None


GALLS = Trait(
    "galls",
    Column("Galls", "Boxes, after any corrections", "count", 1),
    lambda photo: photo.count,
    transform=LOG,
    of_disease=True,
    main=True,
)
MODEL_GALLS = Trait(
    "model_galls",
    Column("Galls, uncorrected", "The model's count before review", "count", 1),
    lambda photo: len(photo.model_boxes) if photo.model_found else None,
)
MEDIAN_GALL = Trait(
    "median_gall_px",
    Column("Gall size", "Median of √(width × height) of the boxes", "pixels", 1),
    _median_size,
    weighted_by="galls",
)
