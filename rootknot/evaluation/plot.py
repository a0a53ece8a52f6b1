"""The plot of a model's counts against true counts."""

from itertools import pairwise
from typing import BinaryIO

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from rootknot.traits.scale import Scale


def plot_counts(
    file: BinaryIO, plants: pd.DataFrame, scale: Scale | None, title: str, compared: str
) -> None:
    """`plants` has a `class`, a `true_count` and a `model_count`."""
    figure = Figure(figsize=(6, 6.3), dpi=130, layout="constrained")
    axes = figure.subplots()
    top = 1.4 * max(plants["true_count"].max(), plants["model_count"].max(), 10)
    # Halfway to the next count, so that no point lies on an edge.
    edges, half = [], 0.5 * (compared == "count")
    if scale:
        edges = [
            -0.4,
            *(min((g.up_to if g.up_to is not None else top) + half, top) for g in scale.classes),
        ]
    for number, (low, high) in enumerate(pairwise(edges)):
        label = None if number else "same class"
        axes.add_patch(Rectangle((low, low), high - low, high - low, color="#dcefdc", label=label))
    axes.plot([0, top], [0, top], color="grey", linewidth=0.8, label=f"same {compared}")
    for name, own in plants.groupby("class", sort=False):
        points = own["true_count"], own["model_count"]
        axes.scatter(
            *points, s=22, alpha=0.75, zorder=3, linewidths=0, label=None if scale else name
        )
    ticks = [tick for tick in (0, 1, 3, 10, 30, 100, 300, 1000, 3000) if tick < top]
    for set_scale, set_ticks in (
        (axes.set_xscale, axes.set_xticks),
        (axes.set_yscale, axes.set_yticks),
    ):
        set_scale("symlog", linthresh=2, linscale=0.5)
        set_ticks(ticks, [str(tick) for tick in ticks])
    axes.set(
        xlim=(-0.4, top),
        ylim=(-0.4, top),
        xlabel=f"True {compared}",
        ylabel=f"The model's {compared}",
    )
    axes.set_title(title, fontsize=10, wrap=True, parse_math=False)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(file, format="png")
