"""The susceptible check of one trial and treatment: did the inoculation work, and how well?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rootknot.analysis.reliability import usable
from rootknot.analysis.rules import Rules
from rootknot.assay import Assay
from rootknot.errors import RootknotError
from rootknot.sheets.words import SEPARATOR
from rootknot.traits.scale import PERCENT_OF_CHECK


@dataclass(frozen=True)
class Check:
    cultivar: str | None = None  # None where there is none to compare with
    flag: str | None = None  # for every plant beside it


def _stand_in(
    cultivars: pd.DataFrame, rules: Rules, assay: Assay, alone: bool, notes: list[str]
) -> str | None:
    """The most diseased cultivar, where an assay has classes that need a check."""
    if not rules.scale or rules.scale.trait == PERCENT_OF_CHECK or len(cultivars) < 2 - alone:
        return None
    worst = cultivars.assign(fused=cultivars["overwhelmed"] > 0.5).sort_values(["fused", "mean"])
    if len(cultivars) > 1:
        notes.append(
            f"The most {assay.wording.diseased} cultivar, {worst.index[-1]}, stands in for a "
            "susceptible check."
        )
    return str(worst.index[-1])


def check_of(plants: pd.DataFrame, rules: Rules, assay: Assay, notes: list[str]) -> Check:
    """Judges the check among the plants of one trial and treatment."""
    treatment = plants["treatment"].iloc[0]
    scored = plants.assign(mean=usable(plants, assay.graded))
    scored = scored[
        scored[assay.name].notna() & ((scored["cultivar"] != "") | rules.compare_treatments)
    ]
    if rules.scale:  # early in a trial, even a susceptible check has little disease
        scored = scored[scored["last"] & scored[assay.graded.name].notna()]
    cultivars = scored.groupby("cultivar")[["mean", "too_low", "unreliable", "overwhelmed"]].mean()
    if rules.check is not None and rules.check not in cultivars.index:
        lost = ", so resistant classes are withheld" if rules.scale else ""
        notes.append(f"The check {rules.check} has no scored plant{lost}.")
        return Check(flag="no_check" if rules.scale else None)
    treated = treatment in rules.treated
    name = rules.check or _stand_in(
        cultivars, rules, assay, treatment in rules.untreated, [] if treated else notes
    )
    if name is None:
        return Check()
    own, flag = cultivars.loc[[name]].iloc[0], None
    least = rules.scale.failed_inoculation(assay.graded) if rules.scale else None
    if least is not None and not treated and own["mean"] <= least:
        few = f"{name or 'it'} averages only " + assay.wording.amount.format(f"{own['mean']:.1f}")
        if own["overwhelmed"] > 0.5:
            notes.append(
                f"{few}, but most of its plants have fused galls, so the inoculation took."
            )
        else:
            flag = "weak_check"
            notes.append(
                f"The inoculation probably failed: {few}, and a susceptible check should have more "
                f"than {least:g}. Counts are given, and all classes are withheld."
            )
    overtaken = own["overwhelmed"] > 0 and own["mean"] < np.max(cultivars["mean"])
    if own["too_low"] + own["unreliable"] > 0.5 or overtaken:
        notes.append(
            f"The flags on {name or treatment} make it unsafe, so nothing is compared with it."
        )
        return Check(None, flag)
    return Check(name, flag)


def refuse_galled_controls(plants: pd.DataFrame, rules: Rules, assay: Assay) -> None:
    """Refuses to take for uninoculated what has as much disease as a susceptible check."""
    for name in rules.presumed_controls if rules.scale else ():
        assert rules.scale is not None
        mean = plants.loc[plants["treatment"] == name, assay.graded.name].mean()
        if mean > rules.scale.failed_inoculation(assay.graded):
            part, amount = name.split(SEPARATOR)[-1], assay.wording.amount.format(round(mean))
            raise RootknotError(
                f"'{name}' was taken for uninoculated, but averages {amount}. "
                f'Say what it is: --untreated "{part}" beside treatments, --check "{part}" for a '
                f'susceptible cultivar, or --control "{name}" if it is contaminated. No photo will '
                "be counted again."
            )
