"""Where results go, and how they get there without harming anything of the user's."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from rootknot.errors import RootknotError
from rootknot.files import atomically, digest_of
from rootknot.pipeline.trial_file import Entry, Place, TrialFile, load_trial
from rootknot.reports import overlays
from rootknot.results.store import FOLDER, Store
from rootknot.stored import DamagedError, Stored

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


class _Written(Stored):
    digests: dict[str, list[str]] = {}  # of each file: as last written, and the time before


def _is_open_elsewhere(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        path.open("r+b").close()  # Excel on Windows forbids this
    except PermissionError:
        return True
    owner_files = (f"~${path.name}", f".~lock.{path.name}#")  # of Excel and LibreOffice
    return any(path.with_name(name).exists() for name in owner_files)


def _free_name(path: Path, word: str) -> Path:
    names = (path.with_stem(f"{path.stem}-{word}{n if n > 1 else ''}") for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def publish(store: Store, path: Path, write: Callable[[BinaryIO], None]) -> list[str]:
    """Write one result file. Returns notes on what had to be done to lose nothing."""
    if _is_open_elsewhere(path):
        other = path.with_stem(f"{path.stem}-new")
        note = f"{path} is open in Excel or read-only, so it still has the old results."
        return [f"{note} The new ones are in {other.name}.", *publish(store, other, write)]
    ledger, notes = store.folder / "written.json", []
    try:
        written = _Written.load(ledger).digests if ledger.exists() else {}
    except DamagedError:  # then every old file is kept, which loses nothing
        written = {}
    key = Place.of(path, store.out).relative
    with atomically(path) as file:
        write(file)
        file.flush()
        ours = [digest_of(Path(file.name))]
        if path.exists():
            if (old := digest_of(path)) in ours + written.get(key, []):
                ours.append(old)
            else:
                kept = path.rename(_free_name(path, "yours"))
                notes.append(f"{path} was not as rootknot left it, so it is kept as {kept.name}.")
        # Noted before the swap, so that a kill between the two leaves a file that we know.
        _Written(digests=written | {key: ours}).save(ledger)
    return notes
