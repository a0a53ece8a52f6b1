"""A user's corrections to one photo, and how they carry over to another model's boxes."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, as_boxes, centred_in, centres, contains, ious
from rootknot.photos.orientation import oriented_boxes
from rootknot.stored import Record, Stored

_SAME_IOU = 0.3
Rectangle = tuple[float, float, float, float]


class Box(Record):
    xyxy: Rectangle
    class_id: int = Field(default=0, ge=0)
    confidence: float | None = None  # None for a box that the user drew
    mine: bool = False  # drawn, accepted or resized by the user


class Edits(Record):
    """The photo as the user left it."""

    boxes: list[Box] = []
    removed: list[Rectangle] = []
    regions: list[Rectangle] = []  # confirmed parts of the photo
    confirmed: bool = False
    excluded: str | None = Field(default=None, min_length=1, max_length=500)  # the reason

    @model_validator(mode="after")
    def _have_area(self) -> Self:
        for x0, y0, x1, y1 in [box.xyxy for box in self.boxes] + self.regions:
            if not (0 <= x0 < x1 and 0 <= y0 < y1):
                raise ValueError(f"({x0}, {y0}, {x1}, {y1}) is not a box in the photo")
        return self

    def vouches_for(self, xyxy: Array) -> Array:
        """Which of these boxes lie where the user has checked everything."""
        return centred_in(xyxy, as_boxes(self.regions)) | self.confirmed

    def decides(self, xyxy: Array) -> Array:
        """Which of these boxes the user has judged: one by one, or with all around them."""
        judged = as_boxes([box.xyxy for box in self.boxes if box.mine] + self.removed)
        return self.vouches_for(xyxy) | np.asarray((ious(xyxy, judged) > _SAME_IOU).any(1))

    @property
    def detections(self) -> Detections:
        return Detections(
            as_boxes([box.xyxy for box in self.boxes]),
            np.array([box.confidence for box in self.boxes], float),
            np.array([box.class_id for box in self.boxes], int),
        )

    @property
    def state(self) -> str:
        if self.excluded or self.confirmed:
            return "excluded" if self.excluded else "confirmed"
        touched = self.removed or self.regions or any(box.mine for box in self.boxes)
        return "edited" if touched else ""


class Correction(Stored):
    photo: str  # its name at the time, for people; the file is named by the photo's content
    revision: int
    detected_with: str  # the key of the result that the user saw
    edits: Edits
    # The reasons by file name, where some copies of the photo are excluded and others are not.
    excluded_copies: dict[str, str] = {}

    def of_file(self, name: str) -> "Correction":
        """The correction as it applies to one copy of its photo."""
        if name not in self.excluded_copies:
            return self
        edits = self.edits.model_copy(update={"excluded": self.excluded_copies[name]})
        return self.model_copy(update={"edits": edits})

    def sparing(self, copies: Sequence[str], before: "Correction | None") -> "Correction":
        """Keeps the exclusion of `photo` from its other `copies`, which stay as they were."""
        reasons = {name: before and before.of_file(name).edits.excluded for name in copies}
        reasons[self.photo] = self.edits.excluded
        if len(set(reasons.values())) == 1:
            return self
        return self.model_copy(
            update={
                "edits": self.edits.model_copy(update={"excluded": None}),
                "excluded_copies": {name: reason for name, reason in reasons.items() if reason},
            }
        )


def boxes_of(found: Detections) -> list[Box]:
    rows = zip(found.xyxy.tolist(), found.class_id.tolist(), found.confidence.tolist(), strict=True)
    return [Box(xyxy=xyxy, class_id=class_id, confidence=score) for xyxy, class_id, score in rows]


def _apart_from(found: Detections, rectangles: Sequence[Rectangle]) -> Detections:
    """The detections that are none of these."""
    return found[ious(found.xyxy, as_boxes(rectangles)).max(1, initial=0) <= _SAME_IOU]


def current_edits(correction: Correction, counted: Detections, key: str) -> Edits:
    """The boxes that stand, now that the detection called `key` gives `counted`."""
    edits = correction.edits
    if correction.detected_with == key:
        return edits
    checked = edits.vouches_for(edits.detections.xyxy)
    kept = [box for box, sure in zip(edits.boxes, checked, strict=True) if sure or box.mine]
    fresh = counted[~edits.vouches_for(counted.xyxy)]
    fresh = _apart_from(fresh, [box.xyxy for box in kept] + edits.removed)
    # A click gives a box of the usual size, which may be far from its gall's.
    drawn = as_boxes([box.xyxy for box in kept if box.confidence is None])
    fresh = fresh[~np.asarray(contains(fresh.xyxy, centres(drawn)).any(0))]
    return edits.model_copy(update={"boxes": kept + boxes_of(fresh)})


def turned(correction: Correction, orientation: int, size_wh: tuple[int, int]) -> Correction:
    """The correction on its picture, once an EXIF orientation has turned that to `size_wh`."""

    def moved(rectangles: Sequence[Rectangle]) -> list[Rectangle]:
        return list(map(tuple, oriented_boxes(as_boxes(rectangles), orientation, size_wh).tolist()))

    edits = correction.edits
    boxes = zip(edits.boxes, moved([box.xyxy for box in edits.boxes]), strict=True)
    changes = {
        "boxes": [box.model_copy(update={"xyxy": xyxy}) for box, xyxy in boxes],
        "removed": moved(edits.removed),
        "regions": moved(edits.regions),
    }
    return correction.model_copy(update={"edits": edits.model_copy(update=changes)})
