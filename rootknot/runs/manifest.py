"""All that a results folder knows of its run, so that reports can be made again from it alone."""

from pathlib import Path
from typing import Any

from pydantic import Field

from rootknot.analysis.rules import Rules
from rootknot.assay import Assay
from rootknot.assays import ASSAYS
from rootknot.errors import RootknotError
from rootknot.files import digest_of
from rootknot.photos.decoding import PhotoError
from rootknot.reports.report import About
from rootknot.results.corrections import current_edits
from rootknot.results.reviewed import ReviewedResult
from rootknot.results.store import Store
from rootknot.sheets.roster import Roster
from rootknot.sheets.words import means_uninoculated
from rootknot.stored import DamagedError, Record, Stored
from rootknot.stored_path import StoredPath


class PhotoRecord(Record):
    name: str
    place: StoredPath
    digest: str | None = Field(pattern="^[0-9a-f]+$")  # None if the file cannot be read
    error: str | None = None

    def path(self, out: Path) -> Path:
        """Finds the photo's file, if it is still the photo that was counted."""
        for path in self.place.paths(out):
            if path.is_file() and digest_of(path) == self.digest:
                return path
        raise PhotoError(f"{self.name} has moved or changed. Count the photos again.")


class Manifest(Stored):
    assay_name: str = Field(pattern=f"^({'|'.join(ASSAYS)})$")
    paths: list[str]  # as they were typed
    options: dict[str, list[str]]  # those that shape the results, as they were typed
    finished: bool  # only a folder's first run is stored before it ends
    photos: list[PhotoRecord]
    roster: Roster
    rules: Rules
    about: About
    classes: list[str]
    trained_on: list[str]  # digests of the photos that the model learned from
    key: str = Field(pattern="^[0-9a-f]+$")  # of the predictions that the tables come from
    overlays: bool
    extra_output: StoredPath | None  # a further copy of the workbook or the plant table
    notes: list[str]

    @property
    def assay(self) -> Assay:
        return ASSAYS[self.assay_name]

    def reviewed(self, store: Store, record: PhotoRecord) -> ReviewedResult | None:
        """A photo's stored prediction with its corrections, or None if it has no prediction."""
        if record.digest is None or not (prediction := store.prediction(record.digest, self.key)):
            return None
        if self.rules.pixels_per_mm and not prediction.pixels_per_mm:
            prediction = prediction.model_copy(update={"pixels_per_mm": self.rules.pixels_per_mm})
        photo = self.assay.reviewed(prediction, self.classes)
        if (correction := store.correction(record.digest)) is None:
            return photo
        edits = current_edits(correction.of_file(record.name), photo.model_boxes, self.key)
        return self.assay.reviewed(prediction, self.classes, edits)

    @classmethod
    def from_version_1(cls, fields: dict[str, Any]) -> dict[str, Any]:
        rules, about = fields["rules"], fields["about"]
        assay, model = ASSAYS[rules.pop("subject", "galls")], about["model"].rpartition(" [")[0]
        for plant in fields["roster"]["plants"]:
            weight, plant["values"] = plant.pop("root_weight"), plant.pop("counts")
            plant["values"] |= {} if weight is None else {"root_weight": weight}
        own_scale = assay.scale and rules["scale"]["name"] not in assay.scale.read_text("utf-8")
        rules["scale"] = rules["scale"] if assay.scale else None
        # It stored what the options led to, and not how they were typed.
        given = {
            "sheet": fields.pop("sheet"),
            "check": rules["check"],
            "control": next((c for c in rules["controls"] if not means_uninoculated(c)), None),
            "several": rules["several"],
            "scale": own_scale and "FILE",
            "validation": about["validation"] and "FOLDER",
            "model": model != assay.name and model,
            "working-scale": about["working_scale"],
            "id-from": any("no_barcode" in m["flags"] for m in fields["roster"]["matches"].values())
            and "barcode",
        }
        extra_output = fields.pop("also")
        return fields | {
            "assay_name": assay.name,
            "paths": ["PHOTOS"],
            "options": {name: [str(value)] for name, value in given.items() if value},
            "finished": True,
            "extra_output": extra_output,
        }


def load_manifest(store: Store) -> Manifest:
    if not store.manifest_file.is_file():
        raise RootknotError(f"{store.out} is not a results folder of `rootknot count` or `leaves`.")
    try:
        return Manifest.load(store.manifest_file)
    except DamagedError as error:
        raise RootknotError(
            f"{error} Delete that file and count the photos again: "
            "detections and corrections are stored apart from it."
        ) from error


def last_finished(store: Store) -> Manifest | None:
    """The manifest of the results that a new run would replace."""
    manifest = load_manifest(store) if store.manifest_file.exists() else None
    return manifest if manifest and manifest.finished else None
