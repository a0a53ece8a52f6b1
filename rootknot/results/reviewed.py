"""One photo's prediction together with the user's corrections: what traits and flags read."""

from collections.abc import Sequence
from dataclasses import dataclass

from rootknot.detection.boxes import Detections
from rootknot.detection.prediction import Prediction
from rootknot.detection.root_map import RootMap
from rootknot.results.corrections import Edits


@dataclass(frozen=True)
class ReviewedResult:
    prediction: Prediction
    classes: Sequence[str]  # what the boxes' class numbers stand for
    edits: Edits | None = None  # None if it was never reviewed
    model_found: bool = True  # False if the model saw no root or leaf; its boxes are then void
    empty: bool = False  # True if there is nothing to count on, even after review

    @property
    def model_boxes(self) -> Detections:
        return self.prediction.counted if self.model_found else Detections.empty()

    @property
    def boxes(self) -> Detections:
        return self.model_boxes if self.edits is None else self.edits.detections

    @property
    def root_map(self) -> RootMap | None:
        return self.prediction.root_map if self.model_found else None

    @property
    def state(self) -> str:
        return "" if self.edits is None else self.edits.state

    @property
    def count(self) -> int | None:
        return None if self.empty or self.state == "excluded" else len(self.boxes)
