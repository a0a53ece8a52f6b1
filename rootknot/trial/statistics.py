"""Block + cultivar ANOVA of one trait in one treatment, and what follows from it."""

from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase

import numpy as np
import pandas as pd
from scipy import linalg, stats

from rootknot.arrays import Array

ALPHA = 0.05
MOST_FOR_LETTERS = 36


class NoTestError(Exception):
    """The design allows no test. The message says why."""


@dataclass(frozen=True)
class Analysis:
    anova: pd.DataFrame  # source, df, sum_sq, mean_sq, F, p
    cultivars: pd.DataFrame  # by cultivar: adjusted_mean, letters, p_vs_check
    repeatability: float
    balanced: bool


def _letters(means: Array, differ: Array) -> list[str]:
    """Piepho's insert and absorb: two means share a letter exactly when they don't differ."""
    groups = {frozenset(range(len(means)))}
    for a, b in np.argwhere(np.triu(differ)).tolist():
        split = {g - {out} for g in groups if {a, b} <= g for out in (a, b)}
        groups = {g for g in groups if not {a, b} <= g}
        groups |= {g for g in split if not any(g < other for other in groups | split)}
    ordered = sorted(groups, key=lambda group: sorted(means[list(group)]))
    names = [*ascii_lowercase, *ascii_lowercase.upper()]
    names += [f"({a}{b})" for a, b in product(ascii_lowercase, repeat=2)]
    return [
        "".join(name for name, group in zip(names, ordered, strict=False) if i in group)
        for i in range(len(means))
    ]


def _holm(p: Array) -> Array:
    order, adjusted = np.argsort(p), np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def analyse(plots: pd.DataFrame, y: Array, check: str | None) -> Analysis:
    """`plots` has the cultivar and block of each experimental unit, and `y` its value."""
    cultivar, names = pd.factorize(plots["cultivar"])
    block, blocks = pd.factorize(plots["block"].fillna(""))
    k, b = len(names), len(blocks)
    if k < 2:
        raise NoTestError("there is only one cultivar")
    if (error_df := len(y) - k - b + 1) < 1:
        raise NoTestError("the cultivars are not replicated")
    # With block effects that sum to zero, the cultivars' coefficients are their adjusted means.
    contrasts = np.vstack([np.eye(b - 1), -np.ones(b - 1)])
    design = np.hstack([np.eye(k)[cultivar], contrasts[block]])
    inverse, rank = linalg.pinvh(design.T @ design, return_rank=True)
    if rank < k + b - 1:
        raise NoTestError("cultivars and blocks cannot be told apart in this layout")
    coefficients = inverse @ (design.T @ y)
    error_ss = float(np.square(y - design @ coefficients).sum())
    if error_ss < 1e-12:
        raise NoTestError("the replicates do not vary")

    block_means = (np.bincount(block, y) / np.bincount(block))[block]
    anova = pd.DataFrame(
        [
            ("block", b - 1, np.square(block_means - y.mean()).sum()),
            ("cultivar", k - 1, np.square(y - block_means).sum() - error_ss),
            ("residual", error_df, error_ss),
        ],
        columns=["source", "df", "sum_sq"],
    ).query("df > 0")
    error_ms = error_ss / error_df
    anova["mean_sq"] = anova["sum_sq"] / anova["df"]
    anova["F"] = (anova["mean_sq"] / error_ms).where(anova["source"] != "residual")
    anova["p"] = stats.f.sf(anova["F"].to_numpy(), anova["df"].to_numpy(), error_df)

    means, covariance = coefficients[:k], error_ms * inverse[:k, :k]
    variance = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
    t = np.abs(np.subtract.outer(means, means)) / np.sqrt(variance + np.eye(k))
    table = pd.DataFrame({"adjusted_mean": means}, index=names)
    if k <= MOST_FOR_LETTERS:
        critical = stats.studentized_range.ppf(1 - ALPHA, k, error_df) / np.sqrt(2)
        table["letters"] = _letters(means, t > critical)
    if check in names:
        others = names != check
        table.loc[others, "p_vs_check"] = _holm(2 * stats.t.sf(t[~others][0, others], error_df))
    cultivar_f = float(anova["F"].iloc[-2])
    sizes = np.bincount(cultivar)
    balanced = bool((sizes == (b if b > 1 else sizes[0])).all())
    return Analysis(anova, table, 1 - 1 / max(cultivar_f, 1), balanced)
