"""The error that users can put right themselves, and the wording of its lists."""

import re
from collections.abc import Sequence

_NO_MEMORY = re.compile(
    "bad.alloc|insufficient memory|(failed to|cannot|can't|unable to) alloc|out of memory"
    "|failed to map segment|can't start new thread|pthread_create|temporarily unavailable"
    "|could not create a primitive$",
    re.IGNORECASE,
)


class RootknotError(Exception):
    """Its message names the cause, and is shown without a traceback."""


def abbreviate(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def listed(names: Sequence[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether memory ran out. C++ libraries and the system's loader each say it their way."""
    if error is None:
        return False
    return (
        isinstance(error, MemoryError)
        or (not isinstance(error, RootknotError) and bool(_NO_MEMORY.search(str(error))))
        or is_out_of_memory(error.__cause__ or error.__context__)
    )
