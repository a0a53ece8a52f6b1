"""A figure for each main trait: plants as points, with means and letters on one axis."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rootknot.reports.curves import curve_points, draw_curves
from rootknot.reports.figure_files import figure_files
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


def figure_outputs(report: Report, notes: list[str]) -> Iterator[Output]:
    """Gives each main trait's figure, and its progress curves where there are dates."""
    stems: set[str] = set()
    for trait in report.main_traits:
        stem = re.sub(r"\W+", "_", trait.name).strip("_").casefold()[:80]
        stems.add(stem := f"{stem}_{len(stems)}" if stem in stems or not stem else stem)
        folder, label = report.out / FOLDER, heading(trait)
        if len(entries := _entries(report, trait)) > 1:
            yield from figure_files(_figure, entries, label, folder / stem, notes)
        if len(points := curve_points(report, trait)):
            yield from figure_files(draw_curves, points, label, folder / f"{stem}_progress", notes)
