"""From stored predictions and corrections to the tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rootknot.analysis.columns import tables_of
from rootknot.analysis.scoring import score
from rootknot.assay import Assay
from rootknot.detection.boxes import Detections
from rootknot.reports.report import Report
from rootknot.results.reviewed import ReviewedResult
from rootknot.results.store import Store
from rootknot.runs.manifest import Manifest, PhotoRecord
from rootknot.sheets.roster import Roster, after_exclusions

_PHOTOS_PER_PART = 100


class Measured(NamedTuple):
    """What the tables need of one photo."""

    values: dict[str, Any]
    flags: set[str]
    state: str


def measure(photo: ReviewedResult | None, assay: Assay) -> Measured | None:
    if photo is None:
        return None
    return Measured(assay.values_of(photo), assay.flags_of(photo), photo.state)


def photo_table(
    photos: Sequence[tuple[PhotoRecord, Measured | None]], roster: Roster, assay: Assay
) -> pd.DataFrame:
    """One row per photo, with its traits and flags."""
    excluded = {record.name for record, photo in photos if photo and photo.state == "excluded"}
    digests = {record.name: record.digest for record, _ in photos}
    matches = after_exclusions(roster.matches, digests, excluded) if excluded else roster.matches
    plants = {
        plant.key: {"plant": plant.id, "trial": plant.trial, "date": plant.date}
        for plant in roster.plants
    }

    def row(record: PhotoRecord, photo: Measured | None) -> dict[str, Any]:
        match = matches[record.name]
        own = {"photo": record.name, "reviewed": ""} | plants.get(match.plant or "", {})
        if photo is None:
            flags = assay.joined([*match.flags, "unreadable" if record.error else "not_counted"])
            return own | {
                "flags": flags,
                "error": record.error or "the run was stopped before this photo",
            }
        if assay.nothing_found.name in photo.flags:
            own["error"] = assay.nothing_found.meaning.lower().removesuffix(".")
        flags = assay.joined([*match.flags, *photo.flags])
        return own | photo.values | {"flags": flags, "reviewed": photo.state}

    columns = tables_of(assay).photos
    numbers = {name: float for name, column in columns.items() if column.decimals is not None}
    table = pd.DataFrame([row(*photo) for photo in photos], columns=list(columns))
    return assay.with_derived(table.astype(numbers), of_plants=False)


def stored_photo_table(store: Store, manifest: Manifest) -> pd.DataFrame:
    assay = manifest.assay
    photos = [(r, measure(manifest.reviewed(store, r), assay)) for r in manifest.photos]
    return photo_table(photos, manifest.roster, assay)


def build_report(store: Store, manifest: Manifest) -> Report:
    photos = stored_photo_table(store, manifest)
    scores = score(photos, manifest.roster, manifest.rules, manifest.assay)
    reasons = [
        f"{record.name} was excluded in review: {correction.of_file(record.name).edits.excluded}"
        for record, state in zip(manifest.photos, photos["reviewed"], strict=True)
        if state == "excluded" and (correction := store.correction(str(record.digest)))
    ]
    return Report(
        **vars(replace(scores, notes=manifest.notes + scores.notes + reasons)),
        out=store.out,
        photos=photos[list(scores.tables.photos)],
        rules=manifest.rules,
        about=manifest.about,
    )


def box_tables(store: Store, manifest: Manifest) -> Iterator[pd.DataFrame]:
    """Yields a row per counted box, some photos at a time."""
    assay, classes = manifest.assay, np.array(manifest.classes)
    for start in range(0, len(manifest.photos), _PHOTOS_PER_PART):
        photos = {
            record.name: photo
            for record in manifest.photos[start : start + _PHOTOS_PER_PART]
            if (photo := manifest.reviewed(store, record)) and photo.count
        }
        found = Detections.join([photo.boxes for photo in photos.values()])
        names = [name for name, photo in photos.items() for _ in range(photo.count or 0)]
        measured = [
            np.concatenate([[], *map(trait.of_each_box, photos.values())])
            for trait in assay.traits
            if trait.of_each_box
        ]
        values = names, *found.xyxy.T, found.confidence, classes[found.class_id], *measured
        yield pd.DataFrame(dict(zip(tables_of(assay).boxes, values, strict=False)))
