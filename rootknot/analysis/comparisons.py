"""Compare adjusted means: intervals, Tukey–Kramer letters, and tests against a check."""

from functools import cache
from itertools import product
from string import ascii_lowercase

import numpy as np
from scipy import special, stats

from rootknot.analysis.anova import Means
from rootknot.arrays import Array
from rootknot.thresholds import ANALYSIS


def margin(standard_error: Array, df: int) -> Array:
    """Half the width of a confidence interval."""
    half: Array = special.stdtrit(df, 1 - ANALYSIS.alpha / 2) * standard_error
    return half


def difference_errors(found: Means, rows: Array, columns: Array) -> Array:
    """The standard error of the difference between each mean of `rows` and each of `columns`."""
    variance = found.covariance.diagonal()
    apart = (
        np.add.outer(variance[rows], variance[columns])
        - 2 * found.covariance[np.ix_(rows, columns)]
    )
    errors: Array = np.sqrt(apart.clip(1e-300))
    return errors


def _t(found: Means, rows: Array, columns: Array) -> Array:
    apart = np.abs(np.subtract.outer(found.means[rows], found.means[columns]))
    ratio: Array = apart / difference_errors(found, rows, columns)
    return ratio


@cache
def _tukey_limit(means: int, df: int, alpha: float) -> float:
    return float(stats.studentized_range.ppf(1 - alpha, means, df) / np.sqrt(2))


def letters(found: Means, family: Array) -> list[str] | None:
    """Piepho's insert and absorb: two means share a letter exactly when they don't differ."""
    if not 1 < len(family) <= ANALYSIS.max_entries_for_letters:
        return None
    differ = _t(found, family, family) > _tukey_limit(len(family), found.df, ANALYSIS.alpha)
    groups = {frozenset(range(len(family)))}
    for a, b in np.argwhere(np.triu(differ, 1)).tolist():
        split = {g - {out} for g in groups if {a, b} <= g for out in (a, b)}
        groups = {g for g in groups if not {a, b} <= g}
        groups |= {g for g in split if not any(g < other for other in groups | split)}
    ordered = sorted(groups, key=lambda group: sorted(found.means[family[list(group)]]))
    names = [*ascii_lowercase, *ascii_lowercase.upper()]
    names += [f"({a}{b})" for a, b in product(ascii_lowercase, repeat=2)]
    return [
        "".join(name for name, group in zip(names, ordered, strict=False) if i in group)
        for i in range(len(family))
    ]


def p_against(found: Means, others: Array, check: int) -> Array:
    """Two-sided t tests of `others` against `check`, with Holm's adjustment."""
    p = 2 * special.stdtr(found.df, -_t(found, others, np.array([check]))[:, 0])
    order, adjusted = np.argsort(p), np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return np.asarray(adjusted)
