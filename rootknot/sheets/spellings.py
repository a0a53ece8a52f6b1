"""Names that may be one name typed in two ways."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from rootknot.errors import RootknotError

Where = TypeVar("Where")
# In RR, Rr and mi/mi, letter case tells alleles apart.
_GENOTYPE = re.compile(r"(?:([a-z]{1,3}-?\d?)[/ ]?\1)+", re.IGNORECASE)


def _skeleton(name: str) -> str:
    """The name without what a typist varies. 1-12 and 11-2, or Mi+ and Mi-, still differ."""
    bare = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKD", name.casefold()))
    bare = bare.replace("meloidogyne", "m").replace("#", "")
    bare = re.sub(r"(?<=[^\W\d])[-–_ ]?0+(?=\d)", "", bare)
    bare = re.sub(r"(?<=\d)\s*[-–_ ]\s*(?=\d)", "|", bare)
    bare = re.sub(r"(?<=\d)[.,](?=\d)", "·", bare)
    return re.sub(r"[\s_.,'’\"\u0300-\u036f]|[-–](?=\s*\w)", "", bare)


def one_spelling(
    names: Mapping[Where, str], role: str, distinct: Sequence[str], notes: list[str]
) -> dict[Where, str]:
    """Unifies letter case, and refuses names that differ only in spaces or punctuation.

    The keys of `names` say where each stands, for the message.
    """
    first_at = {name: where for where, name in reversed(list(names.items()))}
    by_case: dict[str, str] = {}
    by_skeleton: dict[str, str] = {}
    meant = {}
    for name, _ in Counter(names.values()).most_common():
        if name in distinct:
            meant[name] = name
            continue
        usual = by_case.setdefault(name.casefold(), name)
        apart = role == "cultivar" and _GENOTYPE.fullmatch(name)
        meant[name] = name if apart else usual
        if usual != name and role == "cultivar":
            verdict = "are kept apart" if apart else f"are both read as '{usual}'"
            notes.append(f"'{name}' and '{usual}' differ only in letter case, and {verdict}.")
        if (other := by_skeleton.setdefault(_skeleton(name), usual)) != usual:
            raise RootknotError(
                f"'{other}' ({first_at[other]}) and '{name}' ({first_at[name]}) look like one "
                f'{role}. Spell them alike, or add --distinct "{name}" if they really differ.'
            )
    return {where: meant[name] for where, name in names.items()}
