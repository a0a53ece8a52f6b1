"""From stored results and corrections to the tables."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rootknot.detection.boxes import Detections, areas
from rootknot.pipeline.standing import Standing, standing_of
from rootknot.pipeline.trial_file import Entry, TrialFile, load_trial
from rootknot.reports.report import Report
from rootknot.results.result import NOTHING_FOUND, Root
from rootknot.results.store import Store
from rootknot.trial import flags
from rootknot.trial.columns import TABLES
from rootknot.trial.incidence import with_incidence
from rootknot.trial.scoring import score

_PHOTOS_PER_PART = 100


def _gall_measures(standing: Standing, root: Root) -> dict[str, Any]:
    result, row = standing.result, {"galls": standing.count, "working_scale": root.scale}
    if not result.lacking:
        row["model_galls"] = len(result.counted)
        row["galled_area_pct"] = 100 * root.galled_area / root.area
        row["root_area_px"] = root.area
        row["root_area_pct"] = 100 * root.area / (result.width * result.height)
    if standing.count:
        row["median_gall_px"] = np.median(np.sqrt(areas(standing.boxes.xyxy)))
    return row


def _leaf_measures(standing: Standing, classes: list[str]) -> dict[str, Any]:
    sets = {"": standing.boxes} if standing.count else {}
    sets |= {} if standing.result.lacking else {"model_": standing.result.counted}
    return {
        prefix + name: (found.class_id == class_id).sum()
        for prefix, found in sets.items()
        for class_id, name in enumerate(classes)
    }


def _photo_row(trial: TrialFile, entry: Entry, standing: Standing | None) -> dict[str, Any]:
    match = trial.roster.matches[entry.name]
    row: dict[str, Any] = {"photo": entry.name, "plant": match.plant, "reviewed": ""}
    if standing is None:
        flag = "unreadable" if entry.error else "not_counted"
        error = entry.error or "the run was stopped before this photo"
        return row | {"flags": flags.joined([*match.flags, flag]), "error": error}
    root, found = standing.result.root, {*match.flags, *standing.result.flags} - {*NOTHING_FOUND}
    row |= _gall_measures(standing, root) if root else _leaf_measures(standing, trial.classes)
    if standing.state == "excluded":
        found.add("excluded")
    elif standing.lacking:
        found.add(standing.lacking)
        row["error"] = NOTHING_FOUND[standing.lacking]
    return row | {"flags": flags.joined(found), "reviewed": standing.state}


def build_report(store: Store, trial: TrialFile) -> Report:
    standings = (standing_of(store, trial.key, entry) for entry in trial.photos)
    rows, reasons = [], []
    for entry, standing in zip(trial.photos, standings, strict=True):
        rows.append(_photo_row(trial, entry, standing))
        if standing and standing.edits and standing.edits.excluded:
            reasons.append(f"{entry.name} was excluded in review: {standing.edits.excluded}")
    columns = TABLES[trial.rules.subject].photos
    numbers = {name: float for name, column in columns.items() if column.decimals is not None}
    photos = pd.DataFrame(rows, columns=list(columns)).astype(numbers)
    if trial.rules.subject == "leaves":
        photos = with_incidence(photos)
    scores = score(photos, trial.roster, trial.rules)
    return Report(
        out=store.out,
        cultivars=scores.cultivars,
        plants=scores.plants.drop(columns="photo"),
        photos=photos,
        statistics=scores.statistics,
        notes=trial.notes + scores.notes + reasons,
        rules=trial.rules,
        about=trial.about,
        plant_photos=[name if isinstance(name, str) else None for name in scores.plants["photo"]],
    )


def box_tables(store: Store, trial: TrialFile) -> Iterator[pd.DataFrame]:
    """A row per counted box, some photos at a time."""
    for start in range(0, len(trial.photos), _PHOTOS_PER_PART):
        boxes = {
            entry.name: standing.boxes
            for entry in trial.photos[start : start + _PHOTOS_PER_PART]
            if (standing := standing_of(store, trial.key, entry)) and standing.count
        }
        found = Detections.join(list(boxes.values()))
        names = [name for name, part in boxes.items() for _ in range(len(part))]
        values = names, *found.xyxy.T, found.confidence, np.array(trial.classes)[found.class_id]
        yield pd.DataFrame(dict(zip(TABLES[trial.rules.subject].boxes, values, strict=False)))


def load(out: str | PathLike[str]) -> Report:
    """The tables of a results folder, with any corrections. Needs no photo and writes nothing."""
    store = Store(Path(out))
    return build_report(store, load_trial(store))


def boxes(out: str | PathLike[str]) -> pd.DataFrame:
    """One row per counted gall or leaf in a results folder."""
    store = Store(Path(out))
    return pd.concat(box_tables(store, load_trial(store)), ignore_index=True)
