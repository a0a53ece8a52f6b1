"""What a model saw in one photo. It holds evidence, from which traits and flags are derived."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from rootknot.arrays import Packed
from rootknot.detection.boxes import Detections
from rootknot.detection.quality import Quality
from rootknot.detection.root_map import RootMap, StoredRootMap, Sureness
from rootknot.stored import Record, Stored

_STEPS = np.array([10, 10, 10, 10, 1000, 1])[:, None]  # per unit of x0, y0, x1, y1, score, class


def pack_boxes(found: Detections) -> Packed:
    columns = np.vstack([found.xyxy.T, found.confidence, found.class_id])
    return Packed.of(np.rint(columns * _STEPS).astype("<i4"))


class RootEvidence(Record):
    map: StoredRootMap
    width_px: float  # of a typical healthy root
    quality: Quality
    sureness: Sureness | None = None  # None from a model of three maps


class LesionEvidence(Record):
    """For each of a prediction's boxes."""

    shares: list[tuple[float, float]]  # of the box: the leaf, and its lesions
    maps: Packed  # of the lesions, over the box: row, and eight columns to a byte


class Verdicts(Record):
    """What format version 1 stored in place of evidence."""

    values: dict[str, float]  # by trait
    flags: list[str]


class Prediction(Stored):
    """Lengths and areas are in pixels of the upright, full-size photo."""

    width: int
    height: int
    boxes: Packed  # those that count, and the fainter candidates
    threshold: float
    resize_factor: float | None = None  # at which the photo was searched
    root: RootEvidence | None = None
    lesions: LesionEvidence | None = None
    tagged: bool = False  # whether it shows one of rootknot's tags
    pixels_per_mm: float | None = Field(default=None, gt=0)
    thumbnail: Packed | None = None  # to know the picture again in a changed file
    verdicts: Verdicts | None = None

    @cached_property
    def candidates(self) -> Detections:
        columns = self.boxes.array() / _STEPS
        return Detections(columns[:4].T, columns[4], columns[5].astype(int))

    @cached_property
    def counted(self) -> Detections:
        return self.candidates.above(self.threshold)

    @cached_property
    def root_map(self) -> RootMap | None:
        return self.root.map.unpacked() if self.root else None

    def unpack(self) -> None:
        """Raises `DamagedError` now, if it would be raised later."""
        maps = self.root and self.root.map.grids, self.lesions and self.lesions.maps
        for packed in (self.boxes, self.thumbnail, *maps):
            if packed:
                packed.array()

    @classmethod
    def from_version_1(cls, fields: dict[str, Any]) -> dict[str, Any]:
        rows, root, values = np.array(fields.pop("rows")).reshape(-1, 6), fields.pop("root"), {}
        if root and root["area"]:
            values["root_area_px"] = root["area"]
            values["root_area_pct"] = 100 * root["area"] / (fields["width"] * fields["height"])
            values["galled_area_pct"] = 100 * root["galled_area"] / root["area"]
        verdicts = Verdicts(values=values, flags=fields.pop("flags"))
        return fields | {
            "boxes": pack_boxes(Detections(rows[:, :4], rows[:, 4], rows[:, 5])),
            "resize_factor": root and root["scale"],
            "verdicts": verdicts,
        }
