"""Which classes the uncertain boxes could still change, and which boxes to ask about first.

The boxes give every count a spread, and so every class a risk of being too low and too high.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtr

from rootknot.analysis.doubts import classed_by
from rootknot.analysis.reliability import ENTRY, usable
from rootknot.analysis.rules import Rules
from rootknot.analysis.scoring import combined_plants
from rootknot.analysis.uncertain import Uncertain
from rootknot.arrays import Array
from rootknot.assay import Assay
from rootknot.thresholds import REVIEW
from rootknot.traits.flags import Withholds
from rootknot.traits.scale import PERCENT_OF_CHECK, Scale
from rootknot.traits.unfamiliar import UNFAMILIAR


@dataclass(frozen=True)
class Settling:
    open_plants: "pd.Series[bool]"
    open_cultivars: int
    urgency: Array  # for each plant: of a missed gall, and of a false one. 0 once it is settled.


def _per_gall(plants: pd.DataFrame, scale: Scale, assay: Assay) -> "pd.Series[float]":
    """What one more gall adds to the value that the scale reads."""
    if scale.trait == PERCENT_OF_CHECK:
        return 100 / plants["check_mean"]
    one, none = (assay.with_derived(plants.assign(**{assay.name: n}), True) for n in (1.0, 0.0))
    return one[scale.trait] - none[scale.trait]


def _urgency(table: pd.DataFrame, scale: Scale) -> Array:
    """For each row and direction: the risk that its class is wrong, per gall that it takes.

    A row has a `value`, a `step` per gall, and the `shift` and `variance` that judging would bring.
    """
    value, step, shift, variance = (
        table[["value", "step", "shift", "variance"]].to_numpy().T[..., None]
    )
    edges = np.array([grade.up_to for grade in scale.classes[:-1]])
    # Where resistant classes are withheld, it matters only whether the class is one.
    among_resistant = [a.resistant and b.resistant for a, b in pairwise(scale.classes)]
    matters = ~np.outer(table["too_low"], among_resistant)
    galls = np.floor((edges - value) / step + 1e-9) + 0.5  # from here to each edge, signed
    side = np.sign(galls)
    risk = matters * ndtr(side * (shift - galls * step) / np.sqrt(variance + 1e-12))
    risks = np.stack([risk * (side > 0), risk * (side < 0)], 1)
    is_open = risks.max(2).sum(1, keepdims=True) > REVIEW.max_risk
    urgency: Array = is_open * (risks / (np.abs(galls[:, None]) + 0.5)).max(2)
    return urgency


def settle(
    plants: pd.DataFrame, boxes: Sequence[Sequence[Uncertain]], rules: Rules, assay: Assay
) -> Settling:
    """Judges the rows of `graded_plants`, each with the uncertain `boxes` of its photos."""
    urgency, scale = np.zeros((len(plants), 2)), rules.scale
    if scale is None:
        return Settling(pd.Series(False, plants.index), 0, urgency)
    step = _per_gall(plants, scale, assay) / (plants["photos"] if rules.several == "views" else 1)
    sums = [np.sum([(0, 0, 0), *((u.shift, u.variance, u.owed) for u in own)], 0) for own in boxes]
    shifts, variances, owed = np.transpose(sums)
    table = plants[[*ENTRY, "too_low"]].assign(
        value=plants[scale.trait], step=step, shift=step * shifts, variance=step**2 * variances
    )
    known = table["value"].notna() & (step > 0) & ~plants["control"]
    barring = {name for name, flag in assay.flag_named.items() if flag.withholds is Withholds.ANY}
    known &= plants["flags"].map((barring - {UNFAMILIAR.name}).isdisjoint)
    urgency[known] = _urgency(table[known], scale)
    urgency += (known.to_numpy() * (owed > 0) / (owed + 1))[:, None]  # it has no class until then
    open_plants = pd.Series(urgency.any(1), plants.index)

    known &= combined_plants(plants, rules, []) & usable(plants, classed_by(assay, scale)).notna()
    entries = table[known].groupby(ENTRY)
    means, size = entries.mean(), entries.size()
    means = means.assign(
        step=means["step"] / size, variance=means["variance"] / size, too_low=False
    )
    of_cultivars = _urgency(means, scale)
    urgency[known] += of_cultivars[entries.ngroup()]
    return Settling(open_plants, int(of_cultivars.any(1).sum()), urgency)


def most_urgent(
    boxes: Sequence[Sequence[Uncertain]], settling: Settling, number: int
) -> list[tuple[int, int, int]]:
    """Up to `number` boxes to judge next, each as its plant, its photo and its place in that."""
    ranked = []
    for plant in np.flatnonzero(settling.urgency.any(1)).tolist():
        own = []
        for photo, uncertain in enumerate(boxes[plant]):
            worth = uncertain.wrong * settling.urgency[plant, uncertain.counted.astype(int)]
            own += [(worth[box], photo, box) for box in np.argsort(-worth)[:number].tolist()]
        # One answer may settle a plant, so its next boxes wait behind those of other plants.
        for turn, (worth, photo, box) in enumerate(sorted(own, reverse=True), 1):
            ranked += [(worth / turn, (plant, photo, box))] if worth > 0 else []
    return [box for _, box in sorted(ranked, reverse=True)[:number]]
