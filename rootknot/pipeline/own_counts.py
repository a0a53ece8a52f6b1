"""Pair a sheet of a lab's own counts with the photos of its plants."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rootknot.errors import RootknotError, some
from rootknot.photos.finding import find_photos
from rootknot.pipeline.identifying import entries_of, roster_of
from rootknot.pipeline.judging import Photo
from rootknot.pipeline.outputs import is_ours
from rootknot.pipeline.progress import OnProgress
from rootknot.pipeline.trial_file import load_trial
from rootknot.results.store import Store
from rootknot.trial.rules import Several, require_matches
from rootknot.trial.sheet import read_sheet


@dataclass(frozen=True)
class OwnCounts:
    true: dict[str, list[float]]  # by plant, a count for each class
    photos: dict[str, list[Photo]]
    several: Several | None
    notes: list[str]


def read_own_counts(
    file: Path,
    store: Store,
    classes: Sequence[str],
    several: Several | None,
    columns: Mapping[str, str] | None,
    encoding: str | None,
    progress: OnProgress,
) -> OwnCounts:
    """A results folder knows its plants already. In any other, photos go by their names."""
    roles = ["galls"] if len(classes) == 1 else list(classes)
    sheet = read_sheet(file, encoding, columns, ("plant", "photo", *roles))
    true = {
        plant.id: [plant.counts[role] for role in roles]
        for plant in sheet.plants
        if len(plant.counts) == len(roles)
    }
    if not true:
        raise RootknotError(
            f"{file} has no counts. It needs a column for each of: {', '.join(roles)}. "
            f"Name another header with --column {roles[0]}=HEADER."
        )
    if not (columns or {}).keys() >= {*roles} and any(
        f"model_{roles[0]}" in p.other for p in sheet.plants
    ):
        raise RootknotError(
            f"{file} is a copy of rootknot's results, so '{sheet.headers[roles[0]]}' may be the "
            f"model's own count. Name the column of your counts with --column {roles[0]}=HEADER."
        )
    trial = load_trial(store) if store.trial_file.exists() else None
    if trial and any(plant.id in true for plant in trial.roster.plants):
        entries, roster = trial.photos, trial.roster
    else:
        found = trial.photos if trial else None
        entries = found or entries_of(find_photos([store.out], is_ours).photos, store.out, progress)
        roster = roster_of(entries, sheet, False, store, progress)
    several = several or (trial.rules.several if trial else None)
    require_matches(roster, several)
    photos, partial = defaultdict(list), set()
    for entry in entries:
        match = roster.matches[entry.name]
        correction = store.correction(entry.digest) if entry.digest else None
        if correction and correction.edits.excluded:
            partial |= {match.plant} if several != "views" else set()
        elif match.plant in true and "copy" not in match.flags:
            photo = entry.name, entry.place.locate(store.out), entry.digest or ""
            photos[str(match.plant)].append(photo)
    whole, notes = {p: own for p, own in photos.items() if p not in partial}, list(sheet.notes)
    if lacking := [plant for plant in true if plant not in whole]:
        notes.append(
            f"Counted plants with an excluded photo or no photo ({len(lacking)}): {some(lacking)}."
        )
    return OwnCounts(true, whole, several, notes)
