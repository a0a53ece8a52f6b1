"""One row per trait, trial, treatment and cultivar: its mean, and how it compares."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rootknot.analysis.columns import ALL, CONTROL
from rootknot.analysis.grading import check_means, heading, untreated_of
from rootknot.analysis.reliability import ENTRY, usable
from rootknot.analysis.rules import Rules
from rootknot.traits.trait import Trait


@dataclass(frozen=True)
class Summary:
    entries: pd.DataFrame
    anova: list[pd.DataFrame]
    notes: list[str]


def _plots(plants: pd.DataFrame) -> pd.DataFrame:
    """Averages each plot: an entry's plants within a block are subsamples, and not replicates."""
    unit = plants["key"].where(plants["block"] == "", "")
    grouped = plants.assign(unit=unit).groupby([*ENTRY, "trial", "block", "unit"], sort=False)
    columns = {
        "value": ("value", "mean"),
        "size": ("value", "size"),
        "has_check": ("has_check", "all"),
    }
    return grouped.agg(**columns).reset_index()


def _means(plots: pd.DataFrame) -> pd.DataFrame:
    """Each entry's mean of plants, with its standard error between plots."""
    entry = [plots[name] for name in ENTRY]
    sizes, totals = plots["size"].groupby(entry), (plots["value"] * plots["size"]).groupby(entry)
    plants = sizes.transform("sum")
    residuals = plots["size"] * (plots["value"] - totals.transform("sum") / plants) / plants
    count = sizes.size()
    variance = (residuals**2).groupby(entry).sum() * count / (count - 1).where(count > 1)
    columns = {"plants": sizes.sum(), "mean": totals.sum() / sizes.sum(), "se": variance**0.5}
    return pd.DataFrame(columns).assign(plots=count)


def _percent_control(means: "pd.Series[float]", rules: Rules) -> list[float]:
    untreated = [means.get((untreated_of(t, rules), c), np.nan) for t, c in means.index]
    return [100 * (1 - mean / (own or np.nan)) for mean, own in zip(means, untreated, strict=True)]


def summarise(
    plants: pd.DataFrame, trial: str, trait: Trait, doubts: pd.DataFrame, rules: Rules
) -> Summary:
    """Summarises a trait over the plants of `trial`, of which some have a value of it."""
    plants = plants.assign(value=usable(plants, trait)).dropna(subset="value")
    plots = _plots(plants)
    table = _means(plots)
    if trait.of_disease:
        comparable = doubts.index[~doubts["incomparable"]]
        plants, plots = (
            t[pd.MultiIndex.from_frame(t[ENTRY]).isin(comparable)] for t in (plants, plots)
        )
    means = table["mean"][table.index.isin(pd.MultiIndex.from_frame(plots[ENTRY]))]
    percents = 100 * plants["value"] / check_means(plants, plants["value"])
    table["percent_of_check"] = percents.groupby([plants[name] for name in ENTRY]).mean()
    if rules.untreated:
        table["percent_control"] = pd.Series(_percent_control(means, rules), means.index, float)
    anova, notes = [], []
    if len(plots) > 1:
        from rootknot.analysis.inference import infer  # scipy is slow to import

        found = infer(plots, means, trait, rules)
        table = table.join(pd.concat(found.entries).set_index(ENTRY)) if found.entries else table
        anova = [part.assign(trait=trait.name, trial=trial) for part in found.anova]
        notes = [heading("" if trial == ALL else trial, "", note) for note in found.notes]
    if rules.untreated:  # control of a disease that never came is no control
        failed = plants.groupby(ENTRY)["failed"].all().reindex(table.index, fill_value=False)
        untreated = table.index.get_level_values("treatment").isin(rules.untreated)
        table.loc[failed | untreated, CONTROL] = np.nan
    return Summary(table.reset_index().assign(trait=trait.name, trial=trial), anova, notes)
