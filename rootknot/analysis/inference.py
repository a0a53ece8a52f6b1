"""The tests of one trait in one trial, or over all: between cultivars, and between treatments."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rootknot.analysis import comparisons
from rootknot.analysis.anova import Anova, Means, NoTestError, analyse
from rootknot.analysis.columns import ALL
from rootknot.analysis.grading import heading, untreated_of
from rootknot.analysis.reliability import ENTRY
from rootknot.analysis.rules import Rules
from rootknot.traits.trait import Trait, Transform


@dataclass
class Inference:
    entries: list[pd.DataFrame] = field(default_factory=list)  # rows by treatment and cultivar
    anova: list[pd.DataFrame] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _anova(
    plots: pd.DataFrame, trait: Trait, factors: list[str], name: str, into: Inference
) -> Anova | None:
    assert trait.transform is not None
    compared, place = len(plots[factors].drop_duplicates()) > 1, "" if name == ALL else name
    try:
        found = analyse(plots, trait.transform.forth(plots["value"].to_numpy(float)), factors)
    except NoTestError as reason:
        if compared:
            into.notes.append(
                heading("", place, f"No statistical test was made of {trait.name}: {reason}.")
            )
        return None
    notes = {
        "Entries and blocks cannot be told apart, so nothing is compared.": found.means is None,
        "The trial is unbalanced, so the tests compare adjusted means.": found.means
        and not found.balanced,
        f"The entries differ between trials in {trait.name}, so they are tested against that "
        "interaction. Read each trial by itself too.": found.trials_differ,
    }
    if compared:
        into.anova.append(found.table.assign(treatment=name))
        into.notes += [heading("", place, note) for note, applies in notes.items() if applies]
    return found


def _intervals(found: Means, transform: Transform) -> pd.DataFrame:
    margin = comparisons.margin(np.sqrt(found.covariance.diagonal()), found.df)
    shifts = {"adjusted_mean": 0, "ci_low": -margin, "ci_high": margin}
    table = pd.DataFrame({name: transform.back(found.means + by) for name, by in shifts.items()})
    return table.assign(letters=None, p_vs_check=np.nan).join(found.entries.to_frame(index=False))


def _between_cultivars(plots: pd.DataFrame, trait: Trait, rules: Rules, into: Inference) -> None:
    assert trait.transform is not None
    for treatment, own in plots.groupby("treatment", sort=False):
        anova = _anova(own, trait, ["cultivar"], str(treatment), into)
        if anova is None or (found := anova.means) is None:
            continue
        table = _intervals(found, trait.transform).assign(treatment=treatment)
        table["letters"] = comparisons.letters(found, table.index.to_numpy())
        is_check = (table["cultivar"] == rules.check).to_numpy()
        if is_check.any() and (own["has_check"].all() or not trait.of_disease):
            others = np.flatnonzero(~is_check)
            table.loc[~is_check, "p_vs_check"] = comparisons.p_against(
                found, others, int(is_check.argmax())
            )
        into.entries.append(table)


def _between_treatments(
    found: Means, means: "pd.Series[float]", transform: Transform, rules: Rules
) -> pd.DataFrame:
    table = _intervals(found, transform)
    if "cultivar" not in table:
        table["cultivar"] = means.index.get_level_values("cultivar")[0]
    raw = means.reindex(pd.MultiIndex.from_frame(table[ENTRY])).to_numpy()
    reference = table["treatment"].map(lambda treatment: untreated_of(treatment, rules))
    for _, own in table.groupby("cultivar"):
        table.loc[own.index, "letters"] = comparisons.letters(found, own.index.to_numpy())
        for check in own.index[own["treatment"].isin(rules.untreated)]:
            treated = own.index[
                (reference[own.index] == own["treatment"][check]) & (own.index != check)
            ].to_numpy()
            table.loc[treated, "p_vs_check"] = comparisons.p_against(found, treated, check)
            errors = comparisons.difference_errors(found, treated, np.array([check]))[:, 0]
            margin, centre = comparisons.margin(errors, found.df), transform.forth(raw[treated])
            for name, shift in (("control_ci_low", margin), ("control_ci_high", -margin)):
                table.loc[treated, name] = 100 * (
                    1 - transform.back(centre + shift) / (raw[check] or np.nan)
                )
    return table


def infer(plots: pd.DataFrame, means: "pd.Series[float]", trait: Trait, rules: Rules) -> Inference:
    """Tests the `value` of `plots`. `means` are the entries' plain ones."""
    assert trait.transform is not None
    result = Inference()
    varied = [name for name in ("cultivar", "treatment") if plots[name].nunique() > 1]
    if not (rules.compare_treatments and "treatment" in varied):
        _between_cultivars(plots, trait, rules, result)
        if len(varied) > 1:  # only the interaction is wanted: treatments are never pooled
            across = Inference()
            _anova(plots, trait, varied, ALL, across)
            result.anova += across.anova
    elif (anova := _anova(plots, trait, varied, ALL, result)) and anova.means:
        result.entries.append(_between_treatments(anova.means, means, trait.transform, rules))
    return result
