"""What scoring one treatment gives, and the comparison of its cultivars, for galls or leaves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from rootknot.arrays import Array

# Each evens out the variance of its kind of trait, and comes with its inverse.
_TRANSFORMS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "log": (np.log1p, lambda mean: np.expm1(mean).clip(0)),
    "angular": (
        lambda pct: np.arcsin(np.sqrt(pct / 100)),
        lambda mean: 100 * np.sin(mean.clip(0, np.pi / 2)) ** 2,
    ),
}


@dataclass
class Scores:
    plants: pd.DataFrame
    cultivars: pd.DataFrame
    statistics: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)


def plots_of(plants: pd.DataFrame) -> "pd.Series[int]":
    """Plants of a cultivar within a block are subsamples of one plot."""
    unit = ["cultivar", "block"] if plants["block"].notna().any() else ["plant"]
    return plants.groupby(unit).ngroup()


def compare(
    scores: Scores,
    trait: str,
    transform: Literal["log", "angular"],
    check: str | None,
    prefix: str = "",
) -> pd.DataFrame:
    """Add the tests of `trait` to the cultivars, as `prefix` columns. Returns the ANOVA."""
    scored = scores.plants.dropna(subset=[trait, "cultivar"])
    if scored["cultivar"].nunique() < 2:
        return pd.DataFrame()
    from rootknot.trial.statistics import NoTestError, analyse  # scipy is slow to import

    plots = scored.groupby("plot").agg({"cultivar": "first", "block": "first", trait: "mean"})
    forth, back = _TRANSFORMS[transform]
    try:
        analysis = analyse(plots, forth(plots[trait].to_numpy(float)), check)
    except NoTestError as reason:
        scores.notes.append(f"No statistical test was made of {trait}: {reason}.")
        return pd.DataFrame()
    if not analysis.balanced:
        scores.notes.append("The trial is unbalanced, so the tests compare adjusted means.")
    table = analysis.cultivars.assign(
        adjusted_mean=back(analysis.cultivars["adjusted_mean"].to_numpy())
    )
    scores.cultivars = scores.cultivars.join(table.add_prefix(prefix), on="cultivar")
    is_cultivar = analysis.anova["source"] == "cultivar"
    return analysis.anova.assign(
        trait=trait, repeatability=np.where(is_cultivar, analysis.repeatability, np.nan)
    )
