"""Labelled photos."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, as_boxes, centred_in
from rootknot.labels.annotation import Label


@dataclass(frozen=True)
class LabelledPhoto:
    name: str
    path: Path
    digest: str
    labels: list[Label]  # in pixels of the upright photo
    plant: str | None = None
    regions: Array | None = None  # the labelled parts, or None for all of it
    # The labels if the tool took the EXIF rotation the other way, where the file cannot tell.
    other_reading: list[Label] | None = None
    maybe_unlabelled: bool = False
    from_model: bool = False  # the labels began as a model's boxes
    spots: Array = field(default_factory=lambda: as_boxes([]))  # judged singly, outside `regions`

    @property
    def has_counts(self) -> bool:
        """Whether all objects are labelled, in the photo or in a part of it."""
        return self.regions is None or len(self.regions) > 0

    def boxes(self, ignore: bool = False) -> Array:
        return as_boxes([label.xyxy for label in self.labels if label.ignore == ignore])

    def truth(self, classes: Sequence[str]) -> Detections:
        ids = np.array(
            [classes.index(label.name) for label in self.labels if not label.ignore], int
        )
        return Detections(self.boxes(), np.ones(len(ids)), ids)

    def covers(self, xyxy: Array) -> Array:
        if self.regions is None:
            return np.ones(len(xyxy), bool)
        return centred_in(xyxy, np.vstack([self.regions, self.spots]))

    def parts(
        self, shape: tuple[int, ...], scale: float | Array = 1
    ) -> Iterator[tuple[tuple[int, int, int, int], list[Label]]]:
        """Each labelled window of the photo resized by `scale` to `shape`, with its own labels."""
        boxes = as_boxes([label.xyxy for label in self.labels]) * scale
        regions = as_boxes([(0, 0, np.inf, np.inf)]) if self.regions is None else self.regions
        for region in np.minimum(regions * scale, shape[1::-1] * 2):
            x0, y0 = map(math.floor, region[:2])
            x1, y1 = map(math.ceil, region[2:])
            cut = boxes.clip((x0, y0) * 2, (x1, y1) * 2) - (x0, y0) * 2
            # A gall that only reaches into the region was not checked with it.
            outside = ~centred_in(boxes, region[None])
            yield (
                (x0, y0, x1, y1),
                [
                    Label(tuple(box.tolist()), label.name, label.ignore or bool(beyond))
                    for label, box, beyond in zip(self.labels, cut, outside, strict=True)
                    if min(box[2:] - box[:2]) >= 1
                ],
            )


@dataclass
class Dataset:
    photos: list[LabelledPhoto] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # photos left out for a fault
    notes: list[str] = field(default_factory=list)

    def __add__(self, other: "Dataset") -> "Dataset":
        return Dataset(
            self.photos + other.photos, self.problems + other.problems, self.notes + other.notes
        )
