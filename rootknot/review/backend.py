"""What the review page reads from an output folder, and saves to it."""

import io
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image
from pydantic import BaseModel

from rootknot.detection.prediction import Prediction
from rootknot.errors import RootknotError
from rootknot.photos.decoding import read_photo
from rootknot.photos.resizing import resized
from rootknot.results.corrections import Edits, boxes_of
from rootknot.results.reviewed import ReviewedResult
from rootknot.results.store import StaleError, Store
from rootknot.runs.manifest import Manifest, PhotoRecord, load_manifest
from rootknot.runs.reporting import refresh
from rootknot.runs.tabulating import build_report
from rootknot.thresholds import REVIEW
from rootknot.traits import flags

__all__ = ["Review", "Save", "StaleError", "UnknownPhotoError"]
_MOST_PIXELS = 40e6  # browsers refuse much larger canvases


class UnknownPhotoError(RootknotError):
    """The photo is not one of this trial's counted photos."""


class Save(BaseModel):
    """A photo's edits, with the detection and the revision that they were made on."""

    key: str
    revision: int
    edits: Edits


def _is_near_boundary(prediction: Prediction, manifest: Manifest) -> bool:
    """Whether a slightly stricter or laxer model would give the photo another class."""
    if (scale := manifest.rules.scale) is None or scale.trait != manifest.assay_name:
        return False
    steps = (REVIEW.boundary_margin, -REVIEW.boundary_margin)
    return (
        len(
            {scale.grade(len(prediction.candidates.above(prediction.threshold + s))) for s in steps}
        )
        > 1
    )


class Review:
    def __init__(self, out: Path) -> None:
        self.store = Store(out)
        self._loaded: tuple[int, Manifest] | None = None
        self._manifest()

    def _manifest(self) -> Manifest:
        """Reads the manifest again whenever a new `count` has replaced it."""
        file = self.store.manifest_file
        changed = file.stat().st_mtime_ns if file.exists() else 0
        if self._loaded is None or self._loaded[0] != changed:
            self._loaded = changed, load_manifest(self.store)
        return self._loaded[1]

    def _find(self, digest: str) -> tuple[Manifest, PhotoRecord, ReviewedResult]:
        manifest = self._manifest()
        record = next((record for record in manifest.photos if record.digest == digest), None)
        if record is None or (photo := manifest.reviewed(self.store, record)) is None:
            raise UnknownPhotoError("This photo is no longer part of the trial. Reload the page.")
        return manifest, record, photo

    def listing(self) -> dict[str, Any]:
        """Lists the photos, those that most need a look first."""
        manifest = self._manifest()
        report, assay = build_report(self.store, manifest), manifest.assay
        shown = report.plants[["cultivar", assay.finding]].astype(object).fillna("").to_numpy()
        plants = dict(zip((plant.key for plant in manifest.roster.plants), shown, strict=True))
        rows = []
        for record, row in zip(manifest.photos, report.photos.to_dict("records"), strict=True):
            stored = record.digest and self.store.prediction(record.digest, manifest.key)
            plant = manifest.roster.matches[record.name].plant
            cultivar, grade = plants.get(plant or "", ("", ""))
            rows.append(
                {
                    "id": record.digest if stored else None,
                    "name": record.name,
                    "plant": plant,
                    "cultivar": cultivar,
                    "grade": grade,
                    "count": None if pd.isna(row[assay.name]) else int(row[assay.name]),
                    "state": row["reviewed"],
                    "near_boundary": bool(stored and _is_near_boundary(stored, manifest)),
                    "flags": {f: assay.flag_named[f].meaning for f in flags.split(row["flags"])},
                }
            )
        # By content within each group: the order of names would give cultivars away.
        rows.sort(
            key=lambda row: (
                row["id"] is None,
                row["state"] in ("confirmed", "excluded"),
                not row["flags"],
                not row["near_boundary"],
                row["id"] or "",
            )
        )
        return {"title": self.store.out.resolve().name, "classes": manifest.classes, "photos": rows}

    def photo(self, digest: str) -> dict[str, Any]:
        self._find(digest)
        correction = self.store.correction(digest)  # before the boxes, so a later one is noticed
        manifest, _, photo = self._find(digest)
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
            "key": manifest.key,
            "revision": correction.revision if correction else 0,
            "model_count": len(photo.model_boxes) if photo.model_found else None,
            "needs_confirming": manifest.assay.zero_is_a_count and not photo.model_found,
            "edits": edits.model_dump(),
            "faint": [box.model_dump() for box in boxes_of(faint)],
        }

    def image(self, digest: str) -> bytes:
        """Encodes the photo as upright JPEG, which any browser shows as the model saw it."""
        rgb, jpeg = read_photo(self._find(digest)[1].path(self.store.out)), io.BytesIO()
        shrink = min((_MOST_PIXELS / (rgb.size / 3)) ** 0.5, 16_000 / max(rgb.shape), 1)
        Image.fromarray(resized(rgb, shrink)).save(jpeg, "JPEG", quality=92)
        return jpeg.getvalue()

    def save(self, digest: str, wanted: Save) -> int:
        (manifest, record, photo), edits = self._find(digest), wanted.edits
        if wanted.key != manifest.key:
            raise StaleError("The photos have been counted again, with another model or setting.")
        width, height = photo.prediction.width, photo.prediction.height
        for _, _, x1, y1 in [box.xyxy for box in edits.boxes] + edits.regions:
            if x1 > width or y1 > height:
                raise RootknotError("A box lies outside the photo.")
        if any(box.class_id >= len(manifest.classes) for box in edits.boxes):
            raise RootknotError("A box has a class that the model lacks.")
        return self.store.correct(digest, record.name, manifest.key, wanted.revision, edits)

    def update_reports(self) -> list[str]:
        """Returns notes on files that were open or edited."""
        return refresh(self.store).file_notes

    def reports_are_behind(self) -> bool:
        table = self.store.out / "plants.csv"
        return self.store.last_corrected() > (table.stat().st_mtime if table.exists() else 0)
