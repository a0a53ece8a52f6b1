"""What a photo's file name and folders say about its plant."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

_TIME = r"\d{4}[-_ .]?\d\d[-_ .]?\d\d([-_ T\d.+:Z\ua789\uf03a]|%3A)*"
NAMED_PART = r"[-_ ](piece|part|view)[-_ ]?(\d+|[a-z])?|[-_ ](front|back|top|side|left|right)"
ANY_PART = rf"{NAMED_PART}|[-_ ]photo[-_ ]?(\d+|[a-z])?|_[a-d]| ?\(\d+\)"
# What may follow a plant's ID: a time, after a trait as in Field Book, or the name of a part.
# A bare number may not: 1-3 is not plant 1.
ENDING = re.compile(rf"(_(?!\d+[-_]).+)?[-_ ]{_TIME}( ?\(\d+\))?|{ANY_PART}", re.IGNORECASE)
_GENERIC = {"trial", "run", "season", "year", "exp", "experiment", "photos", "roots", "试验"}


def stem(name: str) -> str:
    return name.removesuffix(PurePosixPath(name).suffix)


def tails(path: str) -> list[str]:
    """a/b/c, b/c and c."""
    parts = path.split("/")
    return ["/".join(parts[i:]) for i in range(len(parts))]


def _tokens(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", name.casefold())) - _GENERIC


def trials_named(folders: Sequence[str], trials: Collection[str]) -> set[str]:
    """The trials that these folders name best, as 'run2' names 2, and 'spring' 2026 Spring."""

    def evidence(trial: str) -> int:
        wanted = _tokens(trial)
        telling = any(len(token) > 2 for token in wanted)  # a 1 within a name may be anything
        parts = [t for t in map(_tokens, folders) if t <= wanted or (telling and wanted <= t)]
        return len(wanted & set().union(*parts))

    found = {trial: evidence(trial) for trial in trials}
    return {trial for trial, count in found.items() if 0 < count == max(found.values())}
