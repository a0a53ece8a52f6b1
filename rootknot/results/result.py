"""What a model made of one photo."""

import numpy as np

from rootknot.detection.boxes import Detections
from rootknot.stored import Record, Stored

NOTHING_FOUND = {
    "no_root": "no root was found in the photo",
    "no_leaf": "no leaf was found in the photo",
}
Row = tuple[float, float, float, float, float, int]  # x0, y0, x1, y1, confidence, class


def rows_of(found: Detections) -> list[Row]:
    columns = *found.xyxy.round(1).T, found.confidence.astype(float).round(3), found.class_id
    return list(zip(*(column.tolist() for column in columns), strict=True))


class Root(Record):
    scale: float  # at which the photo was searched
    area: float
    galled_area: float


class PhotoResult(Stored):
    """Lengths and areas are in pixels of the upright, full-size photo."""

    width: int
    height: int
    rows: list[Row]  # the counted boxes, and the fainter candidates
    threshold: float
    root: Root | None  # None for leaves
    flags: list[str]

    @property
    def candidates(self) -> Detections:
        table = np.array(self.rows).reshape(-1, 6)
        return Detections(table[:, :4], table[:, 4], table[:, 5].astype(int))

    @property
    def lacking(self) -> str | None:
        """The flag of a photo in which the model found nothing to count on."""
        return next((flag for flag in self.flags if flag in NOTHING_FOUND), None)

    @property
    def counted(self) -> Detections:
        return self.candidates.above(self.threshold)
