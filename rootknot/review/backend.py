"""What the review page reads from a results folder, and saves to it."""

import hashlib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from rootknot.errors import RootknotError
from rootknot.reports.outlines import diseased_outlines
from rootknot.results.corrections import Edits, boxes_of
from rootknot.results.reviewed import ReviewedResult
from rootknot.results.store import StaleError, Store
from rootknot.review.listing import listing
from rootknot.review.settings import Settings
from rootknot.review.trial import Trial
from rootknot.runs.manifest import PhotoRecord
from rootknot.thresholds import REVIEW


class UnknownPhotoError(RootknotError):
    """The photo is not one of this trial's counted photos."""


class Save(BaseModel):
    """A photo's edits, with the detection and the revision that they were made on."""

    key: str = Field(pattern="^[0-9a-f]+$")
    revision: int
    edits: Edits


_UNKNOWN = "This photo is no longer part of the trial."


class Review:
    def __init__(self, out: Path) -> None:
        self.store = Store(out)
        self.trial = Trial(self.store)
        # Tells this folder from another whose review has taken over the port.
        self.token = hashlib.sha256(bytes(out.resolve())).hexdigest()[:16]

    @property
    def blind(self) -> bool:
        return Settings.of(self.store).blind

    def version(self) -> str:
        return f"{self.trial.version()} {self.blind}"

    def record(self, photo_id: str) -> PhotoRecord:
        if (record := self.trial.photos().by_id.get(photo_id)) is None:
            raise UnknownPhotoError(_UNKNOWN)
        return record

    def _reviewed(self, record: PhotoRecord) -> ReviewedResult:
        if (photo := self.trial.photos().manifest.reviewed(self.store, record)) is None:
            raise UnknownPhotoError(_UNKNOWN)
        return photo

    def listing(self) -> dict[str, Any]:
        version, blind = self.version(), self.blind  # before the list, so a later one is noticed
        title = "rootknot" if blind else self.store.out.resolve().name
        own = {"title": title, "token": self.token, "version": version}
        return listing(self.trial.standing(), blind) | own

    def photo(self, photo_id: str) -> dict[str, Any]:
        record, manifest = self.record(photo_id), self.trial.photos().manifest
        correction = self.store.correction(record.digest or "")  # before the boxes, likewise
        photo = self._reviewed(record)
        prediction = photo.prediction
        edits = photo.edits or Edits(boxes=boxes_of(photo.model_boxes))
        faint = prediction.candidates.above(prediction.threshold - REVIEW.faint_margin)
        faint = faint[
            (faint.confidence < prediction.threshold)
            & (photo.model_found or not manifest.assay.zero_is_a_count)
        ]
        return {
            "width": prediction.width,
            "height": prediction.height,
            "pixel": 1 / (prediction.resize_factor or 1),  # the side of one that the model saw
            "key": manifest.key,
            "revision": correction.revision if correction else 0,
            "model_count": len(photo.model_boxes) if photo.model_found else None,
            "needs_confirming": manifest.assay.zero_is_a_count and not photo.model_found,
            "edits": edits.model_dump(),
            "faint": [box.model_dump() for box in boxes_of(faint)],
            "diseased": [
                outline.round().astype(int).tolist() for outline in diseased_outlines(photo)
            ],
        }

    def save(self, photo_id: str, wanted: Save) -> int:
        """Edits on an earlier model's boxes are saved too, and carry over as any others do."""
        record, photos, edits = self.record(photo_id), self.trial.photos(), wanted.edits
        if (prediction := self.store.prediction(record.digest or "", wanted.key)) is None:
            raise StaleError("The photos have been counted again, with another model or setting.")
        for _, _, x1, y1 in [box.xyxy for box in edits.boxes] + edits.regions:
            if x1 > prediction.width or y1 > prediction.height:
                raise RootknotError("A box lies outside the photo.")
        if any(box.class_id >= len(photos.manifest.classes) for box in edits.boxes):
            raise RootknotError("A box has a class that the model lacks.")
        digest, copies = str(record.digest), photos.copies[record.digest]
        return self.store.correct(digest, record.name, wanted.key, wanted.revision, edits, copies)
