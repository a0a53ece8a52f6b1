"""What the review page reads from an output folder, and saves to it."""

import io
from pathlib import Path
from typing import Any

from PIL import Image
from pydantic import BaseModel

from rootknot.detection.resizing import resized
from rootknot.errors import RootknotError
from rootknot.photos.decoding import read_photo
from rootknot.pipeline.reporting import refresh
from rootknot.pipeline.standing import Standing, standing_of
from rootknot.pipeline.tabulating import build_report
from rootknot.pipeline.trial_file import Entry, TrialFile, load_trial
from rootknot.results.corrections import Edits, boxes_of
from rootknot.results.store import StaleError, Store
from rootknot.trial import flags

__all__ = ["Review", "Save", "StaleError", "UnknownPhotoError"]
_FAINT = 0.25  # how far under the threshold a candidate is still offered
_NEAR = 0.1  # a count that this much threshold moves to another class is doubtful
_MOST_PIXELS = 40e6  # browsers refuse much larger canvases


class UnknownPhotoError(RootknotError):
    """The photo is not one of this trial's counted photos."""


class Save(BaseModel):
    """A photo's edits, with the detection and the revision that they were made on."""

    key: str
    revision: int
    edits: Edits


class Review:
    def __init__(self, out: Path) -> None:
        self.store = Store(out)
        self._loaded: tuple[int, TrialFile] | None = None
        self._trial()

    def _trial(self) -> TrialFile:
        """Read again whenever a new `count` has replaced it."""
        file = self.store.trial_file
        changed = file.stat().st_mtime_ns if file.exists() else 0
        if self._loaded is None or self._loaded[0] != changed:
            self._loaded = changed, load_trial(self.store)
        return self._loaded[1]

    def _find(self, digest: str) -> tuple[TrialFile, Entry, Standing]:
        trial = self._trial()
        entry = next((entry for entry in trial.photos if entry.digest == digest), None)
        if entry is None or (standing := standing_of(self.store, trial.key, entry)) is None:
            raise UnknownPhotoError("This photo is no longer part of the trial. Reload the page.")
        return trial, entry, standing

    def listing(self) -> dict[str, Any]:
        """The photos, those that most need a look first."""
        trial = self._trial()
        report, scale = build_report(self.store, trial), trial.rules.scale
        galls = trial.rules.subject == "galls"
        plants = report.plants.set_index("plant")
        cultivars, classes = (
            plants[name].dropna().to_dict()
            for name in ("cultivar", "resistance" if galls else "main_finding")
        )
        rows = []
        for entry, photo in zip(trial.photos, report.photos.to_dict("records"), strict=True):
            standing, doubtful = standing_of(self.store, trial.key, entry), False
            if standing and galls and scale.trait == "galls":
                found, threshold = standing.result.candidates, standing.result.threshold
                low, high = (len(found.above(threshold + step)) for step in (_NEAR, -_NEAR))
                doubtful = scale.grade(low) != scale.grade(high)
            plant = trial.roster.matches[entry.name].plant
            rows.append(
                {
                    "id": entry.digest if standing else None,
                    "name": entry.name,
                    "plant": plant,
                    "cultivar": cultivars.get(plant, ""),
                    "grade": classes.get(plant, ""),
                    "count": standing.count if standing else None,
                    "state": photo["reviewed"],
                    "doubtful": doubtful,
                    "flags": {f: flags.FLAGS[f].meaning for f in flags.split(photo["flags"])},
                }
            )
        # By content within each group: the order of names would give cultivars away.
        rows.sort(
            key=lambda row: (
                row["id"] is None,
                row["state"] in ("confirmed", "excluded"),
                not row["flags"],
                not row["doubtful"],
                row["id"] or "",
            )
        )
        return {"title": self.store.out.resolve().name, "classes": trial.classes, "photos": rows}

    def photo(self, digest: str) -> dict[str, Any]:
        trial, _, standing = self._find(digest)
        result = standing.result
        edits = standing.edits or Edits(boxes=boxes_of(result.counted))
        faint = result.candidates.above(result.threshold - _FAINT)
        faint = faint[faint.confidence < result.threshold]
        return {
            "width": result.width,
            "height": result.height,
            "key": trial.key,
            "revision": standing.revision,
            "model_count": None if result.lacking else len(result.counted),
            "needs_confirming": bool(result.root and result.lacking),
            "edits": edits.model_dump(),
            "faint": [box.model_dump() for box in boxes_of(faint)],
        }

    def image(self, digest: str) -> bytes:
        """As upright JPEG, which any browser shows as the model saw it."""
        rgb, jpeg = read_photo(self._find(digest)[1].path(self.store.out)), io.BytesIO()
        shrink = min((_MOST_PIXELS / (rgb.size / 3)) ** 0.5, 16_000 / max(rgb.shape), 1)
        Image.fromarray(resized(rgb, shrink)).save(jpeg, "JPEG", quality=92)
        return jpeg.getvalue()

    def save(self, digest: str, wanted: Save) -> int:
        (trial, entry, standing), edits = self._find(digest), wanted.edits
        if wanted.key != trial.key:
            raise StaleError("The photos have been counted again, with another model or setting.")
        width, height = standing.result.width, standing.result.height
        for _, _, x1, y1 in [box.xyxy for box in edits.boxes] + edits.regions:
            if x1 > width or y1 > height:
                raise RootknotError("A box lies outside the photo.")
        if any(box.class_id >= len(trial.classes) for box in edits.boxes):
            raise RootknotError("A box has a class that the model lacks.")
        return self.store.correct(digest, entry.name, trial.key, wanted.revision, edits)

    def update_reports(self) -> list[str]:
        """Returns notes on files that were open or edited."""
        return refresh(self.store).file_notes

    def reports_are_behind(self) -> bool:
        table = self.store.out / "plants.csv"
        return self.store.last_corrected() > (table.stat().st_mtime if table.exists() else 0)
