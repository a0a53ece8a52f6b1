"""The ANOVA of one trait: trial + block within trial + entries + trial × entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special

from rootknot.analysis.least_squares import Fit
from rootknot.arrays import Array
from rootknot.thresholds import ANALYSIS

RESIDUAL = "residual"


class NoTestError(Exception):
    """The design allows no test. The message says why."""


@dataclass(frozen=True)
class Means:
    """Adjusted means on the analysed scale, in the order of `entries`."""

    entries: pd.MultiIndex
    means: Array
    covariance: Array
    df: int  # of the error that the covariance rests on


@dataclass(frozen=True)
class Anova:
    table: pd.DataFrame
    means: Means | None  # None where entries and blocks cannot be told apart
    balanced: bool
    trials_differ: bool  # trial × entry is significant


def _codes(plots: pd.DataFrame, *names: str) -> Array:
    if not names:
        return np.zeros(len(plots), int)
    return plots.groupby(list(names)).ngroup().to_numpy()


def _table(fits: dict[str, Fit], factors: Sequence[str], across_trials: str) -> pd.DataFrame:
    """Sequential sums of squares, each tested against its own error term."""
    rows = {
        source: (before.residual_df - after.residual_df, before.residual_ss - after.residual_ss)
        for (_, before), (source, after) in pairwise(fits.items())
    }
    full = list(fits.values())[-1]
    rows = {s: row for s, row in rows.items() if row[0]} | {
        RESIDUAL: (full.residual_df, full.residual_ss)
    }
    df = {source: row[0] for source, row in rows.items()}
    squares = {source: max(total, 0) / count for source, (count, total) in rows.items()}

    def test(source: str, error: str) -> dict[str, object]:
        ratio = squares[source] / max(squares[error], 1e-300)
        return {
            "F": ratio,
            "p": special.fdtrc(df[source], df[error], ratio),
            "tested_against": error,
        }

    errors = dict.fromkeys(df.keys() - {RESIDUAL}, RESIDUAL)
    if "trial" in df and "block" in df:
        errors["trial"] = "block"
    if across_trials in df and test(across_trials, RESIDUAL)["p"] < ANALYSIS.alpha:  # type: ignore[operator]
        errors |= dict.fromkeys(df.keys() & {*factors, " × ".join(factors)}, across_trials)
    table = pd.DataFrame(
        {"source": s, "df": df[s], "mean_square": squares[s], "sum_sq": squares[s] * df[s]}
        | (test(s, errors[s]) if s in errors else {})
        for s in df
    )
    if list(factors) == ["cultivar"] and "cultivar" in df:
        noise = squares.get(across_trials, squares[RESIDUAL])
        repeatability = 1 - noise / max(squares["cultivar"], noise, 1e-300)
        table.loc[table["source"] == "cultivar", "repeatability"] = repeatability
    return table


def analyse(plots: pd.DataFrame, y: Array, factors: Sequence[str]) -> Anova:
    """Analyses the values `y` of `plots`, whose entries are the combinations of `factors`."""
    entry, trial = _codes(plots, *factors), _codes(plots, "trial")
    cell = _codes(plots, "trial", *factors)
    # The blocks of a lone entry are its only replicates.
    block = _codes(plots, "trial", "block") if entry.any() else trial
    across_trials = " × ".join(["trial", factors[0] if len(factors) == 1 else "entry"])
    fits = {"": Fit(y, _codes(plots)), "trial": Fit(y, trial), "block": Fit(y, block)}
    if len(factors) > 1:
        first, second = (_codes(plots, name) for name in factors)
        fits |= {factors[0]: Fit(y, first, [block]), factors[1]: Fit(y, first, [block, second])}
    fits[" × ".join(factors)] = additive = Fit(y, entry, [block])
    full = Fit(y, cell, [block]) if trial.any() else additive
    if full.residual_df > 0:
        fits[across_trials] = full
    elif additive.residual_df < 1:
        raise NoTestError("the entries are not replicated")
    else:  # one plot in each trial, so the trials are the replicates
        full = additive
    if full.residual_ss < 1e-12:
        raise NoTestError("the replicates do not vary")
    table = _table(fits, factors, across_trials)
    if y.mean() > 0:
        residual = table["source"] == RESIDUAL
        table.loc[residual, "cv_pct"] = 100 * table.loc[residual, "mean_square"] ** 0.5 / y.mean()

    # Each trial weighs the same, and each block within its trial.
    trial_of_block = trial[np.unique(block, return_index=True)[1]]
    blocks = 1 / np.bincount(trial_of_block)[trial_of_block] / (trial.max() + 1)
    entry_of_cell = entry[np.unique(cell, return_index=True)[1]]
    each = np.eye(entry.max() + 1)
    complete = len(entry_of_cell) == len(each) * (trial.max() + 1)
    found = None
    if complete and full is not additive:
        found = full.marginal_means(each[:, entry_of_cell] / (trial.max() + 1), blocks)
    found = found or additive.marginal_means(each, blocks)
    trials_differ = across_trials in set(table.get("tested_against", ()))
    error = table[table["source"] == (across_trials if trials_differ else RESIDUAL)].iloc[0]
    entries = pd.MultiIndex.from_frame(
        plots[list(factors)].iloc[np.unique(entry, return_index=True)[1]]
    )
    means = found and Means(entries, found[0], found[1] * error["mean_square"], int(error["df"]))
    in_blocks = np.bincount(
        entry * (block.max() + 1) + block, minlength=len(each) * (block.max() + 1)
    )
    return Anova(table, means, bool(np.ptp(in_blocks) == 0), trials_differ)
