"""From stored results and corrections to the tables, and from the tables to files."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from rootknot.detection.boxes import Detections, areas
from rootknot.pipeline.drawing import remove_orphans, update_overlay
from rootknot.pipeline.outputs import publish
from rootknot.pipeline.progress import OnProgress, each, quietly
from rootknot.pipeline.trial_file import Entry, Standing, TrialFile, load_trial, standing_of
from rootknot.reports.report import Report
from rootknot.reports.tables import write_csv
from rootknot.reports.workbook import write_workbook
from rootknot.results.store import Store
from rootknot.trial import flags
from rootknot.trial.columns import CULTIVAR_COLUMNS, GALL_COLUMNS, PHOTO_COLUMNS, PLANT_COLUMNS
from rootknot.trial.matching import Match
from rootknot.trial.scoring import score

_PHOTOS_PER_PART = 100


def _photo_row(entry: Entry, match: Match, standing: Standing | None) -> dict[str, Any]:
    row: dict[str, Any] = {"photo": entry.name, "plant": match.plant, "reviewed": ""}
    if standing is None:
        flag = "unreadable" if entry.error else "not_counted"
        error = entry.error or "the run was stopped before this photo"
        return row | {"flags": flags.joined([*match.flags, flag]), "error": error}
    result, found = standing.result, {*match.flags, *standing.result.flags} - {"no_root"}
    row |= {"galls": standing.galls, "reviewed": standing.state, "working_scale": result.scale}
    if standing.state == "excluded":
        found.add("excluded")
    elif standing.rootless:
        found.add("no_root")
        row["error"] = "no root was found in the photo"
    if "no_root" not in result.flags:
        row["model_galls"] = len(result.counted)
        row["galled_area_pct"] = 100 * result.galled_area / result.root_area
        row["root_area_px"] = result.root_area
        row["root_area_pct"] = 100 * result.root_area / (result.width * result.height)
    if standing.galls:
        row["median_gall_px"] = np.median(np.sqrt(areas(standing.boxes.xyxy)))
    return row | {"flags": flags.joined(found)}


def build_report(store: Store, trial: TrialFile) -> Report:
    standings = (standing_of(store, trial.key, entry) for entry in trial.photos)
    rows, reasons = [], []
    for entry, standing in zip(trial.photos, standings, strict=True):
        rows.append(_photo_row(entry, trial.roster.matches[entry.name], standing))
        if standing and standing.edits and standing.edits.excluded:
            reasons.append(f"{entry.name} was excluded in review: {standing.edits.excluded}")
    numbers = {name: float for name, c in PHOTO_COLUMNS.items() if c.decimals is not None}
    photos = pd.DataFrame(rows, columns=list(PHOTO_COLUMNS)).astype(numbers)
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


def _gall_parts(store: Store, trial: TrialFile) -> Iterator[pd.DataFrame]:
    for start in range(0, len(trial.photos), _PHOTOS_PER_PART):
        boxes = {
            entry.name: standing.boxes
            for entry in trial.photos[start : start + _PHOTOS_PER_PART]
            if (standing := standing_of(store, trial.key, entry)) and standing.galls
        }
        found = Detections.join(list(boxes.values()))
        names = [name for name, part in boxes.items() for _ in range(len(part))]
        yield pd.DataFrame(
            dict(zip(GALL_COLUMNS, [names, *found.xyxy.T, found.confidence], strict=True))
        )


def write_reports(store: Store, trial: TrialFile) -> Report:
    """The caller holds the folder."""
    report = build_report(store, trial)
    remove_orphans(store, trial)
    writers: dict[str, Callable[[BinaryIO], None]] = {
        "plants.csv": lambda file: write_csv(file, [report.plants], PLANT_COLUMNS),
        "cultivars.csv": lambda file: write_csv(file, [report.cultivars], CULTIVAR_COLUMNS),
        "photos.csv": lambda file: write_csv(file, [report.photos], PHOTO_COLUMNS),
        "galls.csv": lambda file: write_csv(file, _gall_parts(store, trial), GALL_COLUMNS),
        "report.xlsx": lambda file: write_workbook(file, report, store.out),
    }
    notes = [n for name, write in writers.items() for n in publish(store, store.out / name, write)]
    if trial.also:
        also = trial.also.paths(store.out)[0]
        if also.suffix.lower() == ".csv":
            notes += publish(store, also, writers["plants.csv"])
        else:
            notes += publish(store, also, lambda file: write_workbook(file, report, also.parent))
    return replace(report, file_notes=notes)


def refresh(store: Store, progress: OnProgress = quietly) -> Report:
    """Bring the tables, workbook and overlays up to date with the corrections."""
    with store.writing():
        trial = load_trial(store)

        def redraw(entry: Entry) -> None:
            update_overlay(store, trial, entry, standing_of(store, trial.key, entry))

        reviewed = [
            entry for entry in trial.photos if entry.digest and store.correction(entry.digest)
        ]
        list(each(redraw, reviewed, "Drawing", progress))
        return write_reports(store, trial)


def load(out: str | PathLike[str]) -> Report:
    """The tables of an earlier `count`, with any corrections. Needs no photo and writes nothing."""
    store = Store(Path(out))
    return build_report(store, load_trial(store))


def galls(out: str | PathLike[str]) -> pd.DataFrame:
    """One row per counted gall of an earlier `count`."""
    store = Store(Path(out))
    return pd.concat(_gall_parts(store, load_trial(store)), ignore_index=True)
