"""The error that users can put right themselves, and the wording of its lists."""

from collections.abc import Sequence


class RootknotError(Exception):
    """Its message names the cause, and is shown without a traceback."""


def some(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
