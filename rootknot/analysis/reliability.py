"""Which plants a mean may rest on. A count that may be too low never improves a cultivar."""

import pandas as pd

from rootknot.assay import Assay
from rootknot.traits.flags import Withholds
from rootknot.traits.trait import Trait

ENTRY = ["treatment", "cultivar"]


def with_reliability(plants: pd.DataFrame, assay: Assay) -> pd.DataFrame:
    """Adds what the flags of each plant's own photos say of its count."""
    found = [[assay.flag_named[name] for name in names] for names in plants["flags"]]
    unreliable = pd.Series([any(f.withholds is Withholds.ANY for f in own) for own in found])
    too_low = pd.Series([any(f.withholds is Withholds.RESISTANT for f in own) for own in found])
    return plants.assign(
        unreliable=unreliable,
        too_low=too_low & ~unreliable,
        overwhelmed=[any(flag.from_disease for flag in own) for own in found],
    )


def usable(plants: pd.DataFrame, trait: Trait) -> "pd.Series[float]":
    """The values that make up each entry's mean, and NaN for the others.

    A lower bound tells something only if it is above the entry's sound plants. An unreliable value
    stands in only where there is nothing else.
    """
    values = plants[trait.name]
    if not trait.of_disease or not (plants["unreliable"] | plants["too_low"]).any():
        return values
    entry = [plants[name] for name in ENTRY]
    sound_mean = (
        values.mask(plants["unreliable"] | plants["too_low"]).groupby(entry).transform("mean")
    )
    kept = values.mask(plants["unreliable"] | (plants["too_low"] & (values < sound_mean)))
    return kept.where(kept.groupby(entry).transform("count") > 0, values)
