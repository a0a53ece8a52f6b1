"""Safe handling of files: atomic writes, locks, content digests and size limits."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from filelock import FileLock, Timeout

from rootknot.errors import RootknotError

PARTIAL_PATTERN = ".rootknot-*.part"


@contextmanager
def atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` once the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL_PATTERN.replace("*", token_hex(6)))
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def exclusively(lock_file: Path, busy: str) -> Iterator[None]:
    """Hold a lock, which the system lets go of if the process dies."""
    try:
        lock = FileLock(lock_file).acquire(timeout=0)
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
