"""Write a result file without losing one that the user has open, or has edited."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from rootknot.files import atomically, digest_of
from rootknot.pipeline.trial_file import Place
from rootknot.results.store import Store
from rootknot.stored import DamagedError, Stored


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
