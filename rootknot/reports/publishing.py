"""Write result files together, without losing one that the user has open or has edited."""

import itertools
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rootknot.files import atomically, digest_of, patiently
from rootknot.stored import DamagedError, Stored
from rootknot.stored_path import StoredPath

_NEW = "-new"  # ends the name of a file that stands in for a held one


class Published(NamedTuple):
    notes: list[str]  # on what had to be done to lose nothing
    held: list[Path]  # the files that still have the old results


@dataclass(frozen=True)
class Output:
    path: Path
    write: Callable[[BinaryIO], None]
    stamp: str | None = None  # names the content of a file that is slow to make


class _Ledger(Stored):
    digests: dict[str, list[str]] = {}  # of each file: as last written, and the time before
    stamps: dict[str, str] = {}  # by digest


def _owner_file(path: Path) -> Path | None:
    """The mark that Excel or LibreOffice leaves beside an open file, and after a crash."""
    if sys.platform == "win32":  # there the file itself tells
        return None
    marks = (path.with_name(name) for name in (f"~${path.name}", f".~lock.{path.name}#"))
    return next((mark for mark in marks if mark.exists()), None)


def is_held(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        patiently(lambda: path.open("r+b").close())  # Excel on Windows forbids this
    except PermissionError:
        return True
    return _owner_file(path) is not None


def _free_name(path: Path, word: str) -> Path:
    names = (path.with_stem(f"{path.stem}-{word}{n if n > 1 else ''}") for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def _beside(path: Path, done: Published) -> Path:
    """Finds a place for the new content of a held file, and notes it."""
    other = path.with_stem(path.stem + _NEW)
    while is_held(other):
        other = other.with_stem(other.stem + _NEW)
    stale = f" If it is not open, delete {mark.name}." if (mark := _owner_file(path)) else ""
    done.held.append(path)
    done.notes.append(
        f"{path} is open in Excel or read-only, so it still has the old results. "
        f"The new ones are in {other.name}.{stale}"
    )
    return other


def publish(
    out: Path, ledger: Path, outputs: Sequence[Output], commit: Callable[[], None] = lambda: None
) -> Published:
    """Writes all the files, calls `commit`, and only then puts them in place of the old ones.

    Files of an earlier call that are not among them go, unless the user has edited them.
    """
    try:
        before = _Ledger.load(ledger) if ledger.exists() else _Ledger()
    except DamagedError:  # then every old file is kept, which loses nothing
        before = _Ledger()
    done, digests, stamps, edited = Published([], []), dict[str, list[str]](), {}, []
    with ExitStack() as swaps:
        for output in outputs:
            path = _beside(output.path, done) if is_held(output.path) else output.path
            key, old = StoredPath.of(path, out).relative, digest_of(path) if path.exists() else None
            if old and output.stamp and before.stamps.get(old) == output.stamp:
                digests[key], stamps[old] = [old], output.stamp
                continue
            file = swaps.enter_context(atomically(path, partial(_beside, path, done)))
            output.write(file)
            file.flush()
            digests[key] = [new := digest_of(Path(file.name))]
            stamps |= {new: output.stamp} if output.stamp else {}
            if old in (new, *before.digests.get(key, [])):
                digests[key].append(str(old))
            elif old:
                edited.append(path)
        # Noted before the swap, so that a kill between the two leaves files that we know.
        _Ledger(digests=before.digests | digests, stamps=stamps).save(ledger)
        commit()
        for path in edited:
            kept = path.rename(_free_name(path, "yours"))
            done.notes.append(f"{path} was not as rootknot left it, so it is kept as {kept.name}.")
    for key in before.digests.keys() - digests.keys():
        path = StoredPath(relative=key, absolute=key).locate(out)
        stale = (path.suffix in (".png", ".pdf") or path.stem.endswith(_NEW)) and path.is_file()
        if stale and digest_of(path) in before.digests[key] and not is_held(path):
            path.unlink()
    return done
