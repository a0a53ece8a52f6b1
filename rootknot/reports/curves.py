"""Disease progress curves: each cultivar's mean on each date."""

import math
from typing import TYPE_CHECKING, Any

import pandas as pd

from rootknot.analysis.columns import ALL
from rootknot.reports.report import Report
from rootknot.sheets.dates import day_of
from rootknot.traits.trait import Trait

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_NAMED, _PANELS_PER_ROW = 20, 3  # more curves could not be told apart
_MARKERS = "os^Dv"


def curve_points(report: Report, trait: Trait) -> pd.DataFrame:
    """A row per curve and date. Each `group` is a panel."""
    rows = report.traits.fillna({"treatment": "", "cultivar": ""})
    rows = rows[(rows["trait"] == trait.name) & rows["date"].notna() & (rows["date"] != ALL)]
    if (rows["trial"] != ALL).any():
        rows = rows[rows["trial"] != ALL]
    rules = report.rules
    group, name = (
        ("cultivar", "treatment") if rules.compare_treatments else ("treatment", "cultivar")
    )
    is_check = rows[name].isin(rules.untreated if rules.compare_treatments else [rules.check])
    return rows[["date", "mean", "se"]].assign(
        group=(rows["trial"].replace(ALL, "") + " " + rows[group]).str.strip(),
        name=rows[name].mask(is_check, rows[name] + " (check)"),
        is_check=is_check,
    )


def draw_curves(points: pd.DataFrame, label: str, fonts: list[str]) -> "Figure":
    from matplotlib.figure import Figure

    panels, names = points.groupby("group", sort=False), list(points["name"].unique())
    columns = min(len(panels), _PANELS_PER_ROW)
    rows, named = math.ceil(len(panels) / columns), len(names) <= _MOST_NAMED
    figure = Figure(figsize=(2 + 4 * columns, 3.8 * rows), layout="constrained")
    text, legend = dict[str, Any](fontfamily=fonts, parse_math=False), dict[str, Any]()
    for number, (title, panel) in enumerate(panels, 1):
        axes = figure.add_subplot(
            rows, columns, number, sharey=figure.axes[0] if figure.axes else None
        )
        panel = panel.assign(day=panel["date"].map(day_of)).sort_values("day")
        for name, curve in panel.groupby("name", sort=False):
            turn, is_check = names.index(name), curve["is_check"].any()
            if named or is_check:
                style: dict[str, Any] = {
                    "color": f"C{turn}",
                    "marker": _MARKERS[(turn + turn // 10) % 5],
                }
                legend[str(name)] = axes.errorbar(
                    curve["day"], curve["mean"], curve["se"], markersize=4, elinewidth=0.7, **style
                )
            else:
                axes.plot(curve["day"], curve["mean"], color="grey", linewidth=0.5, alpha=0.5)
        ticks = panel.drop_duplicates("day")
        axes.set_xticks(ticks["day"], ticks["date"], rotation=45, ha="right", size=9)
        axes.set_title(str(title), size=10, **text)
        axes.set_ylabel(label if (number - 1) % columns == 0 else "", **text)
        axes.spines[["top", "right"]].set_visible(False)
    if legend:
        key = figure.legend(
            legend.values(), ["-"] * len(legend), loc="outside right upper", frameon=False
        )
        for entry, name in zip(key.get_texts(), legend, strict=True):
            entry.set(text=name, size=9, **text)
    return figure
