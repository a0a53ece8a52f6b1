"""Where results go, and which folders must be left alone."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rootknot.errors import RootknotError
from rootknot.pipeline.trial_file import Entry, TrialFile, load_trial
from rootknot.reports import overlays
from rootknot.results.store import FOLDER, Store

RESULTS = Path("rootknot-results")
FILES = ("plants.csv", "cultivars.csv", "photos.csv", "galls.csv", "leaves.csv", "report.xlsx")


def is_ours(folder: Path) -> bool:
    """Whether a folder holds rootknot's output, and so no photos to count."""
    beside_store = folder.name == overlays.FOLDER and (folder.parent / FOLDER).is_dir()
    return beside_store or folder.name in (FOLDER, RESULTS.name)


def destination(first: Path, out: Path | None, sheet: Path | None) -> tuple[Path, Path | None]:
    """The output folder, and the further file that `-o x.xlsx` or `-o x.csv` asks for."""
    first = first.resolve()
    default = RESULTS / ((first.name if first.is_dir() else first.stem) or "photos")
    also = out if out and out.suffix.lower() in (".xlsx", ".csv") and not out.is_dir() else None
    folder = default if also or out is None else out
    if folder.exists() and not folder.is_dir():
        raise RootknotError(f"{folder} is a file. Give -o a folder, an .xlsx file or a .csv file.")
    for target in [*(folder / name for name in FILES), *filter(None, [also])]:
        if sheet and sheet.exists() and target.exists() and target.samefile(sheet):
            raise RootknotError(f"The results would replace your sheet {sheet}. Choose another -o.")
    if not (folder / FOLDER).is_dir():
        for name in (*FILES, overlays.FOLDER):
            if (folder / name).exists():
                raise RootknotError(
                    f"{folder / name} was not written by rootknot, and is in the way. "
                    "Move it, or choose another folder with -o."
                )
    return folder, also


def refuse_other_trial(store: Store, subject: str, entries: Sequence[Entry]) -> None:
    if not store.trial_file.exists():
        return
    trial = load_trial(store)
    counted = {entry.digest for entry in trial.photos if not entry.error}
    if trial.rules.subject != subject:
        other = f"of {trial.rules.subject}"
    elif counted and counted.isdisjoint(entry.digest for entry in entries):
        other = "with no photo in common"
    else:
        return
    raise RootknotError(
        f"{store.out} holds the results of another trial, {other}. Choose another folder with -o."
    )


def carry_over(store: Store, trial: TrialFile) -> list[str]:
    """Keep what earlier runs knew from being lost unnoticed. Returns notes on it."""
    if store.trial_file.exists():
        if (sheet := load_trial(store).sheet) and not trial.sheet:
            return [f"The last run here used the sheet {sheet}. This one has no --sheet."]
        return []
    if store.out.parent != RESULTS:
        return []
    # A renamed folder of photos has a new default results folder.
    digests, notes = [entry.digest for entry in trial.photos if entry.digest], []
    for other in sorted(map(Store, RESULTS.iterdir()), key=Store.last_corrected, reverse=True):
        with suppress(RootknotError):  # another trial's damage is not this run's concern
            same_kind = other.last_corrected() and load_trial(other).classes == trial.classes
            if same_kind and (count := store.adopt(other, digests)):
                notes.append(f"Your corrections to {count} photos were copied from {other.out}.")
    return notes
