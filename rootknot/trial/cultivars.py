"""From the plants of one cultivar in one treatment to its means and class."""

from typing import Any

import numpy as np
import pandas as pd

from rootknot.trial import flags
from rootknot.trial.scale import Grade, Scale

CONFIDENCE = 0.95


def estimate(values: "pd.Series[float]", plots: "pd.Series[int]") -> tuple[float, ...]:
    """The plants' mean, its standard error and its interval. Plots are the replicates."""
    mean, plot = values.mean(), np.unique(plots.to_numpy(), return_inverse=True)[1]
    residuals = np.bincount(plot, (values - mean).to_numpy()) / max(len(values), 1)
    if (count := len(residuals)) < 2:
        return mean, np.nan, np.nan, np.nan
    from scipy import special  # slow to import

    error = np.sqrt(count / (count - 1) * np.square(residuals).sum())
    reach = special.stdtrit(count - 1, (1 + CONFIDENCE) / 2) * error
    return mean, error, max(mean - reach, 0), mean + reach


def _doubt(plants: pd.DataFrame, scored: pd.DataFrame, scale: Scale, grade: Grade) -> str | None:
    """Why the plants cannot bear this class, if they cannot."""
    if grade.resistant and any("fused" in flags.split(found) for found in plants["flags"]):
        return "fused_galls"
    trusted = scored.loc[~scored["doubtful"], scale.trait]
    if 2 * len(trusted) < len(scored) or scale.grade(trusted.mean()) != grade:
        return "doubtful_plants"
    return None


def cultivar_row(plants: pd.DataFrame, scale: Scale) -> dict[str, Any]:
    """`plants` have their `gall_index`, a `plot`, and `doubtful` where a flag withholds a class."""
    scored = plants[plants["galls"].notna()]
    row: dict[str, Any] = {"plants_planned": len(plants), "plants": len(scored)}
    if scored.empty:
        return row | {"flags": "no_plants"}
    values = estimate(scored["galls"], scored["plot"])
    row |= dict(zip(("mean_galls", "se", "ci_low", "ci_high"), values, strict=True))
    row["mean_index"] = scored["gall_index"].mean()
    row["disease_index"] = 100 * row["mean_index"] / scale.classes[-1].index
    for name in ("percent_of_check", "galls_per_gram", "galled_area_pct"):
        row[name] = scored[name].mean()
    scored = scored[scored[scale.trait].notna()]
    if scored.empty:
        return row | {"flags": "no_plants"}
    mean, _, low, high = estimate(scored[scale.trait], scored["plot"])
    grade = scale.grade(mean)
    if doubt := _doubt(plants, scored, scale, grade):
        return row | {"flags": doubt}
    row |= {"resistance": grade.name, "trait": mean}
    if np.isnan(low):  # one replicate could be on either side of any edge
        return row | {"borderline": "yes", "flags": "unreplicated"}
    return row | {"borderline": "yes" if scale.grade(low) != scale.grade(high) else "no"}
