"""Give each plant its percent of the check, its index and its class, or withhold them."""

import numpy as np
import pandas as pd

from rootknot.analysis.checks import check_of
from rootknot.analysis.plants import add_flag
from rootknot.analysis.reliability import ENTRY, usable
from rootknot.analysis.rules import Rules
from rootknot.assay import Assay
from rootknot.sheets.words import SEPARATOR
from rootknot.traits.flags import Withholds
from rootknot.traits.scale import Scale


def untreated_of(treatment: str, rules: Rules) -> str | None:
    """The untreated plants that a treatment is compared with: those of the same isolate, say."""
    parts = set(treatment.split(SEPARATOR))
    return max(rules.untreated, key=lambda u: len(parts & set(u.split(SEPARATOR))), default=None)


def heading(trial: str, treatment: str, note: str) -> str:
    place = ", ".join(filter(None, [trial, treatment]))
    return f"{place}: {note}" if place else note


def _barren_trials(plants: pd.DataFrame, rules: Rules, assay: Assay) -> list[str]:
    """The trials that have no check to tell, but in which nothing is diseased as in others."""
    name, ended = assay.graded.name, plants[plants["last"]]
    entries = ended.groupby(["trial", *ENTRY])[[name, "overwhelmed"]].mean().dropna()
    if rules.scale is None or plants["has_check"].any():
        return []
    diseased = entries[name] > rules.scale.failed_inoculation(assay.graded)
    worked = (diseased | (entries["overwhelmed"] > 0.5)).groupby("trial").any()
    return list(worked.index[~worked]) if worked.any() else []


def with_checks(plants: pd.DataFrame, rules: Rules, assay: Assay, notes: list[str]) -> pd.DataFrame:
    """Flags what each trial's checks show. `has_check` and `is_check` say what can be compared."""
    plants = plants.assign(has_check=False, is_check=False, failed=False)
    add_flag(plants[plants["control"]], "control")
    add_flag(plants[plants["treatment"].isin(rules.treated if rules.scale else [])], "treated")
    groups = plants[~plants["control"]].groupby(["trial", "treatment"], sort=False)
    failed = set()
    for (trial, treatment), group in groups:
        own: list[str] = []
        check = check_of(group, rules, assay, own)
        notes += [heading(str(trial), str(treatment), note) for note in own]
        plants.loc[group.index, "has_check"] = check.cultivar is not None
        plants.loc[group.index, "is_check"] = group["cultivar"] == check.cultivar
        if check.flag == "weak_check":
            failed.add((trial, treatment))
        elif check.flag:
            add_flag(group, check.flag)
    for trial in _barren_trials(plants[~plants["control"]], rules, assay):
        if not any(trial == known for known, _ in failed):
            diseased = assay.wording.diseased
            notes.append(f"{trial}: The inoculation probably failed: no entry is much {diseased}.")
            failed |= {(trial, treatment) for treatment in plants["treatment"].unique()}
    for (trial, treatment), group in groups:
        if not failed.isdisjoint(
            [(trial, treatment), (trial, untreated_of(str(treatment), rules))]
        ):
            plants.loc[group.index, "failed"] = True
            add_flag(group, "weak_check")
    return plants


def check_means(plants: pd.DataFrame, values: "pd.Series[float]") -> "pd.Series[float]":
    """For each plant, the mean of `values` over its trial and treatment's check, if above 0."""
    means = values.where(plants["is_check"]).groupby(
        [plants[name] for name in ("trial", "date", "treatment")]
    )
    return means.transform("mean").replace(0, np.nan)


def too_much_reproduction(table: pd.DataFrame, scale: Scale) -> "tuple[pd.Series[bool], ...]":
    """Which rows a resistant class is flagged on, and withheld from, for their eggs."""
    factor, eggs = table["reproduction_factor"], table["eggs_percent_of_check"]
    multiplies, many = (
        factor > scale.max_reproduction_factor,
        eggs > scale.max_eggs_percent_of_check,
    )
    # Where one of the two is unknown, the other decides.
    withheld = (multiplies | factor.isna()) & (many | eggs.isna()) & (multiplies | many)
    return multiplies | withheld, withheld


def with_classes(plants: pd.DataFrame, scale: Scale, assay: Assay) -> pd.DataFrame:
    """`class_withheld` marks the plants whose own photos cannot bear their class."""
    by_trial = plants.groupby(["trial", "date"], group_keys=False)[list(plants)]
    used = pd.concat([usable(own, assay.graded) for _, own in by_trial])
    plants = plants.assign(
        **{n: np.nan for n in ("eggs", "reproduction_factor") if n not in plants}
    )
    plants = plants.assign(check_mean=check_means(plants, used.reindex(plants.index)))
    plants["percent_of_check"] = 100 * plants[assay.graded.name] / plants["check_mean"]
    plants["eggs_percent_of_check"] = 100 * plants["eggs"] / check_means(plants, plants["eggs"])
    values = plants[scale.trait].mask(plants["control"] | ~plants["last"])
    grades = [None if np.isnan(value) else scale.grade(value) for value in values]
    resistant = pd.Series([bool(grade and grade.resistant) for grade in grades])
    plants["grade"] = [grade.index if grade else np.nan for grade in grades]
    plants["class_withheld"] = plants["unreliable"] | (plants["too_low"] & resistant)
    plants[assay.index] = plants["grade"].mask(plants["class_withheld"])

    effects = [{assay.flag_named[name].withholds for name in found} for found in plants["flags"]]
    withheld = pd.Series([Withholds.ANY in own for own in effects])
    resistant &= ~withheld
    flagged, reproduces = too_much_reproduction(plants, scale)
    add_flag(plants[resistant & flagged], "reproduces")
    withheld |= resistant & (
        reproduces | pd.Series([Withholds.RESISTANT in own for own in effects])
    )
    plants["resistance"] = pd.Series([g and g.name for g in grades], dtype=object).mask(withheld)
    return plants
