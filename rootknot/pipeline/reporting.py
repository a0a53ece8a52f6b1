"""Write the tables, the workbook and the overlays of a results folder."""

from collections.abc import Callable
from dataclasses import replace
from typing import BinaryIO

from rootknot.pipeline.drawing import remove_orphans, update_overlays
from rootknot.pipeline.publishing import publish
from rootknot.pipeline.tabulating import box_tables, build_report
from rootknot.pipeline.trial_file import TrialFile, load_trial
from rootknot.reports.report import Report
from rootknot.reports.tables import write_csv
from rootknot.reports.workbook import write_workbook
from rootknot.results.store import Store


def write_reports(store: Store, trial: TrialFile) -> Report:
    """The caller holds the folder."""
    report = build_report(store, trial)
    remove_orphans(store, trial)
    tables, boxes = report.tables, f"{trial.rules.subject}.csv"
    writers: dict[str, Callable[[BinaryIO], None]] = {
        "plants.csv": lambda file: write_csv(file, [report.plants], tables.plants),
        "cultivars.csv": lambda file: write_csv(file, [report.cultivars], tables.cultivars),
        "photos.csv": lambda file: write_csv(file, [report.photos], tables.photos),
        boxes: lambda file: write_csv(file, box_tables(store, trial), tables.boxes),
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


def refresh(store: Store) -> Report:
    """Bring the tables, workbook and overlays up to date with the corrections."""
    with store.writing():
        trial = load_trial(store)
        reviewed = [
            entry for entry in trial.photos if entry.digest and store.correction(entry.digest)
        ]
        update_overlays(store, trial, reviewed)
        return write_reports(store, trial)
