"""A figure for each main trait: plants as points, with means and letters on one axis."""

import hashlib
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pandas as pd

from rootknot.reports.paper_table import heading
from rootknot.reports.publishing import Output
from rootknot.reports.report import Report
from rootknot.reports.worksheets import text_width
from rootknot.traits.trait import Trait

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOLDER = "figures"
_MOST_NAMED = 60  # entries; the names of more could not be read on a page
_LETTERS_PER_INCH = 13
_COLOURS = ("#2F6F4F", "#B8741A", "#3566A8", "#A8435E", "#6B55A3", "#555555")
_NO_FONT = "The figures lack some letters. Install a font that has them, such as Noto Sans CJK."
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


def _entries(report: Report, trait: Trait) -> pd.DataFrame:
    """A row per entry, in the order of the axis, with its plants' values."""
    rules, table = report.rules, report.by_cultivar(trait).fillna({"treatment": "", "cultivar": ""})
    table = table[table["mean"].notna() & ~(report.incomparable & trait.of_disease)]
    group, name = (
        ("cultivar", "treatment") if rules.compare_treatments else ("treatment", "cultivar")
    )
    is_check = table[name].isin(rules.untreated if rules.compare_treatments else [rules.check])
    plants = (
        report.plants[report.combined]
        .fillna({"treatment": "", "cultivar": ""})
        .dropna(subset=trait.name)
    )
    values = plants.groupby(["treatment", "cultivar"])[trait.name].agg(list).rename("values")
    table = table.join(values, ["treatment", "cultivar"])
    table = table.assign(
        group=table[group], name=table[name].mask(is_check, table[name] + " (check)")
    )
    if rules.compare_treatments:
        table = table.assign(last=~is_check).sort_values(["group", "last"], kind="stable")
    return table[["group", "name", "mean", "se", "letters", "values"]].reset_index(drop=True)


def _figure(entries: pd.DataFrame, label: str, fonts: list[str]) -> "Figure":
    from matplotlib.figure import Figure

    groups, names = pd.factorize(entries["group"])
    x, named = np.arange(len(entries)) + 0.7 * groups, len(entries) <= _MOST_NAMED
    figure = Figure(
        figsize=(float(np.clip(1.6 + 0.8 * len(entries), 3.5, 11)), 3.8), layout="constrained"
    )
    axes, text = figure.subplots(), dict[str, Any](fontfamily=fonts, parse_math=False)
    sizes = entries["values"].map(len).to_numpy()
    spread = np.concatenate([np.linspace(-0.2, 0.2, size + 2)[1:-1] for size in sizes])
    colours = np.take(_COLOURS, np.repeat(groups, sizes), mode="wrap")
    values = np.concatenate(entries["values"].tolist())
    axes.scatter(
        np.repeat(x, sizes) + spread, values, 18 if named else 3, colours, alpha=0.6, linewidths=0
    )
    axes.hlines(entries["mean"], x - 0.3, x + 0.3, "black", linewidth=1.3)
    axes.vlines(
        x, entries["mean"] - entries["se"], entries["mean"] + entries["se"], "black", linewidth=0.8
    )
    tops = np.fmax(entries["values"].map(max), entries["mean"] + entries["se"])
    for at, top, letters in zip(x, tops, entries["letters"].fillna(""), strict=True):
        if letters:
            axes.annotate(
                letters, (at, top), (0, 5), textcoords="offset points", ha="center", size=9
            )
    for number, name in enumerate(names if len(names) > 1 else ()):
        place: dict[str, Any] = {
            "transform": axes.get_xaxis_transform(),
            "ha": "center",
            "color": _COLOURS[number % len(_COLOURS)],
        }
        axes.text(x[groups == number].mean(), 1.02, name, **place, **text)
    ticks = entries["name"].str.replace(" (check)", "\n(check)")
    style: dict[str, Any] = {"size": 9 if len(entries) < 30 else 7}
    widest = max(text_width(line) for tick in ticks for line in tick.splitlines() or [""])
    if widest > _LETTERS_PER_INCH * (figure.get_figwidth() - 1) / (x[-1] + 1.4):
        ticks = entries["name"]
        style |= {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(x if named else [], ticks if named else [], **style, **text)
    if not named:
        axes.set_xlabel(f"{len(entries)} entries, in the order of the table")
    axes.set_ylabel(label, **text)
    axes.margins(y=0.12)
    axes.set_xlim(-0.7, x[-1] + 0.7)
    axes.set_ylim(bottom=-0.02 * axes.get_ylim()[1] if values.min() >= 0 else None)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _printable(texts: Iterable[str]) -> list[str]:
    return ["".join(filter(str.isprintable, text))[:40] for text in texts]


def _outputs(entries: pd.DataFrame, label: str, stem: Path, notes: list[str]) -> Iterator[Output]:
    @cache
    def drawn() -> "Figure":
        return _figure(
            entries, label, _fonts("".join([label, *entries["group"], *entries["name"]]))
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


def figure_outputs(report: Report, notes: list[str]) -> Iterator[Output]:
    """Gives each figure as PNG and PDF. Drawing adds to `notes` if no font has some letters."""
    stems: set[str] = set()
    for trait in report.main_traits:
        if len(entries := _entries(report, trait)) > 1:
            stem = re.sub(r"\W+", "_", trait.name).strip("_").casefold()[:80]
            stems.add(stem := f"{stem}_{len(stems)}" if stem in stems or not stem else stem)
            names = {name: _printable(entries[name]) for name in ("group", "name")}
            yield from _outputs(
                entries.assign(**names), heading(trait), report.out / FOLDER / stem, notes
            )
