"""Judge whether each cultivar's plants can bear its class, and its comparison with the others."""

import pandas as pd

from rootknot.analysis.reliability import ENTRY, usable
from rootknot.assay import Assay
from rootknot.traits.scale import PERCENT_OF_CHECK, Scale
from rootknot.traits.trait import Trait


def classed_by(assay: Assay, scale: Scale | None) -> Trait:
    """The trait behind the classes. A percent of the check is the graded one in other units."""
    if scale is None or scale.trait == PERCENT_OF_CHECK:
        return assay.graded
    return assay.trait_named[scale.trait]


def doubts_of(plants: pd.DataFrame, assay: Assay, scale: Scale | None) -> pd.DataFrame:
    """A row per entry, with the `value` that the scale reads and the flag of its `doubt`, if any.

    `class_withheld` and `incomparable` say what that doubt withholds.
    """
    trait = classed_by(assay, scale)
    used, known = usable(plants, trait).notna(), plants[trait.name].notna()
    scored = known if scale else plants[assay.name].notna()
    values = plants[scale.trait if scale else trait.name]
    withheld = plants["class_withheld"] if scale else plants["unreliable"]
    entries = (
        plants[[*ENTRY, "overwhelmed"]]
        .assign(
            value=values.where(used),
            of_all=values,
            scored=scored,
            left_out=known & ~used,
            withheld=withheld.where(scored).astype(float),
            unreliable=plants["unreliable"].where(scored).astype(float),
            too_low=plants["too_low"].where(scored).astype(float),
            highest_bound=values.where(plants["too_low"]),
        )
        .groupby(ENTRY)
        .agg(
            dict.fromkeys(["value", "of_all", "withheld", "unreliable", "too_low"], "mean")
            | dict.fromkeys(["overwhelmed", "scored", "left_out", "highest_bound"], "max")
        )
    )

    def grades(column: str) -> "pd.Series[float]":
        graded = entries[column].map(lambda v: scale.grade(v).index if scale else 0, "ignore")
        return graded.astype(float)

    grade = grades("value")
    flags = {
        "no_plants": ~entries["scored"],
        "doubtful_plants": (entries["unreliable"] > 0.5)
        | (
            ~entries["overwhelmed"]
            & ((entries["withheld"] > 0.5) | (grades("of_all") - grade).abs().gt(0))
        ),
        "fused_galls": entries["overwhelmed"],
        "lower_bound": (entries["too_low"] > 0.5) | (grades("highest_bound") > grade),
    }
    doubt = pd.Series("", entries.index, object)
    for name, raised in reversed(flags.items()):
        doubt[raised] = name
    bound = doubt.isin(["fused_galls", "lower_bound"])
    resistant = grade.isin([g.index for g in scale.classes if g.resistant] if scale else [])
    class_withheld = (doubt != "") & (~bound | resistant)
    # A lower bound that is the highest mean already cannot look better than any other cultivar.
    worst = entries["value"] >= entries["value"].groupby("treatment").transform("max")
    return entries[["value", "left_out"]].assign(
        doubt=doubt, class_withheld=class_withheld, incomparable=class_withheld | (bound & ~worst)
    )
