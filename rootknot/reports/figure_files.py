"""Save a figure as PNG and PDF, in fonts that have the user's letters."""

import hashlib
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import pandas as pd

from rootknot.reports.fonts import fonts_for
from rootknot.reports.publishing import Output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[[pd.DataFrame, str, list[str]], "Figure"]  # from entries, a label and fonts
_NO_FONT = "The figures lack some letters. Install a font that has them, such as Noto Sans CJK."
_LABEL_LETTERS = 40  # as many as fit along an axis


def _printable(texts: Iterable[str]) -> list[str]:
    return ["".join(filter(str.isprintable, text))[:40] for text in texts]


def figure_files(
    draw: Drawing, entries: pd.DataFrame, label: str, stem: Path, notes: list[str]
) -> Iterator[Output]:
    """Each of the `entries` has a `group` and a `name`. Drawing adds to `notes` if a font lacks."""
    entries = entries.assign(**{name: _printable(entries[name]) for name in ("group", "name")})

    label = textwrap.fill(label, _LABEL_LETTERS)

    @cache
    def drawn() -> "Figure":
        return draw(
            entries,
            label,
            fonts_for("".join([*label.split(), *entries["group"], *entries["name"]]))[0],
        )

    def write(form: str, file: BinaryIO) -> None:
        from matplotlib import rc_context

        # Journals ask for TrueType fonts.
        with warnings.catch_warnings(record=True) as heard, rc_context({"pdf.fonttype": 42}):
            warnings.simplefilter("always")
            drawn().savefig(file, format=form, dpi=300)
        drawn().set_layout_engine("none")  # the second format keeps the layout of the first
        if any("missing from font" in str(warning.message) for warning in heard):
            notes.append(_NO_FONT)

    stamp = hashlib.sha256(f"{version('rootknot')} {label} {entries.to_csv()}".encode()).hexdigest()
    for form in ("png", "pdf"):
        yield Output(stem.with_name(f"{stem.name}.{form}"), partial(write, form), stamp)
