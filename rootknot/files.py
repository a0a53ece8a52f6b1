"""Safe handling of files: atomic writes, locks, content digests and size limits."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from filelock import FileLock, Timeout

from rootknot.errors import RootknotError

PARTIAL_PATTERN = ".rootknot-*.part"
_WAITS_S = (0.05, 0.1, 0.2, 0.4, 0.8)


def patiently(action: Callable[[], object]) -> None:
    """Tries for a while: antivirus and OneDrive hold a file for a moment after each change."""
    for wait in _WAITS_S:
        try:
            action()
            return
        except PermissionError:
            time.sleep(wait)
    action()


@contextmanager
def atomically(path: Path, if_held: Callable[[], Path] | None = None) -> Iterator[BinaryIO]:
    """A file that replaces `path` once the block ends without an error.

    `if_held` gives another place for it, should a program not let go of `path`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL_PATTERN.replace("*", token_hex(6)))
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            patiently(lambda: partial.replace(path))
        except PermissionError:
            if if_held is None:
                raise
            partial.replace(if_held())
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def exclusively(lock_file: Path, busy: str, wait_s: float = 0) -> Iterator[None]:
    """Hold a lock, which the system lets go of if the process dies."""
    try:
        lock = FileLock(lock_file).acquire(timeout=wait_s)
    except Timeout as error:
        raise RootknotError(f"{busy} Let it finish, then try again.") from error
    with lock:
        yield


def digest_of(path: Path) -> str:
    """A name for the file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def refuse_over(path: Path, megabytes: float) -> None:
    if path.stat().st_size > megabytes * 1e6:
        raise RootknotError(f"{path} is over the limit of {megabytes} MB for this kind of file.")
