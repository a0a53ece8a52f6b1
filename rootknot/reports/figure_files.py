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

from rootknot.reports.publishing import Output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[[pd.DataFrame, str, list[str]], "Figure"]  # from entries, a label and fonts
_NO_FONT = "The figures lack some letters. Install a font that has them, such as Noto Sans CJK."
_LABEL_LETTERS = 40  # as many as fit along an axis
_USUAL_FONT = "DejaVu Sans"  # matplotlib brings it


def _fonts(text: str) -> list[str]:
    """The usual font, then those of this computer that have the letters which it lacks."""
    from matplotlib import font_manager

    def letters_in(path: str) -> set[int]:
        return set(font_manager.get_font(path).get_charmap())

    fonts, lacking = (
        [_USUAL_FONT],
        set(map(ord, text)) - letters_in(font_manager.findfont(_USUAL_FONT)),
    )
    # matplotlib's own list is a cache, without the fonts that were installed after it was made.
    for path in sorted(font_manager.findSystemFonts()) if lacking else ():
        try:
            if found := lacking & letters_in(path):
                font_manager.fontManager.addfont(path)
                fonts.append(font_manager.get_font(path).family_name)
                lacking -= found
        except (RuntimeError, OSError):  # a font that FreeType cannot scale
            continue
        if not lacking:
            break
    return fonts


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
        return draw(entries, label, _fonts("".join([label, *entries["group"], *entries["name"]])))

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
