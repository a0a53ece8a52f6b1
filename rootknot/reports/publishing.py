"""Write result files together, without losing one that the user has open or has edited."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rootknot.files import atomically, digest_of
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


def is_held(path: Path) -> bool:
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


def _writable(path: Path, notes: list[str]) -> Path:
    while is_held(path):
        other = path.with_stem(path.stem + _NEW)
        notes.append(
            f"{path} is open in Excel or read-only, so it still has the old results. "
            f"The new ones are in {other.name}."
        )
        path = other
    return path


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
    notes, digests, stamps, edited = list[str](), dict[str, list[str]](), {}, []
    held = []
    with ExitStack() as swaps:
        for output in outputs:
            if (path := _writable(output.path, notes)) != output.path:
                held.append(output.path)
            key, old = StoredPath.of(path, out).relative, digest_of(path) if path.exists() else None
            if old and output.stamp and before.stamps.get(old) == output.stamp:
                digests[key], stamps[old] = [old], output.stamp
                continue
            file = swaps.enter_context(atomically(path))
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
            notes.append(f"{path} was not as rootknot left it, so it is kept as {kept.name}.")
    for key in before.digests.keys() - digests.keys():
        path = StoredPath(relative=key, absolute=key).locate(out)
        stale = (path.suffix in (".png", ".pdf") or path.stem.endswith(_NEW)) and path.is_file()
        if stale and digest_of(path) in before.digests[key] and not is_held(path):
            path.unlink()
    return Published(notes, held)
