"""The plot of a model's counts against true counts."""

from itertools import pairwise
from typing import BinaryIO

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from rootknot.arrays import Array
from rootknot.trial.scale import Scale


def plot_counts(file: BinaryIO, true: Array, counted: Array, scale: Scale, title: str) -> None:
    figure = Figure(figsize=(6, 6.3), dpi=130, layout="constrained")
    axes = figure.subplots()
    top = 1.4 * max(true.max(), counted.max(), 10)
    # Halfway to the next count, so that no point lies on an edge.
    edges = [grade.up_to + 0.5 for grade in scale.classes if grade.up_to is not None]
    for number, (low, high) in enumerate(pairwise([-0.4, *(e for e in edges if e < top), top])):
        label = None if number else "same class"
        axes.add_patch(Rectangle((low, low), high - low, high - low, color="#dcefdc", label=label))
    axes.plot([0, top], [0, top], color="grey", linewidth=0.8, label="same count")
    axes.scatter(true, counted, s=22, color="#1f4e79", alpha=0.75, zorder=3, linewidths=0)
    ticks = [tick for tick in (0, 1, 3, 10, 30, 100, 300, 1000, 3000) if tick < top]
    for set_scale, set_ticks in (
        (axes.set_xscale, axes.set_xticks),
        (axes.set_yscale, axes.set_yticks),
    ):
        set_scale("symlog", linthresh=2, linscale=0.5)
        set_ticks(ticks, [str(tick) for tick in ticks])
    axes.set(xlim=(-0.4, top), ylim=(-0.4, top), xlabel="True count", ylabel="The model's count")
    axes.set_title(title, fontsize=10, wrap=True, parse_math=False)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(file, format="png")
