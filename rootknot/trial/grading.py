"""Score the galls of one treatment: grade its plants, and class and rank its cultivars."""

import numpy as np
import pandas as pd

from rootknot.trial import flags
from rootknot.trial.cultivars import cultivar_row
from rootknot.trial.rules import Rules
from rootknot.trial.scale import Scale
from rootknot.trial.treatment import Scores, compare, plots_of


def _reference(plants: pd.DataFrame, rules: Rules, notes: list[str]) -> tuple[str | None, float]:
    """The susceptible check and its mean count. The most galled cultivar can stand in."""
    means = plants.groupby("cultivar")["galls"].mean().dropna()
    if rules.check is not None and rules.check in means:
        return rules.check, means[rules.check]
    if rules.check is not None:
        notes.append(f"The check {rules.check} has no scored plant.")
    if len(means) < 2 or rules.scale.trait == "percent_of_check":
        return None, np.nan
    notes.append(f"The most galled cultivar, {means.idxmax()}, stands in for a susceptible check.")
    return str(means.idxmax()), means.max()


def _inoculation_failed(check: pd.DataFrame, scale: Scale, notes: list[str]) -> bool:
    check = check.dropna(subset="galls")
    found = [flags.split(text) for text in check["flags"]]
    # A count that may be too high must not lift the check over the limit.
    sound = [not flags.withhold(own, scale.classes[-1]) for own in found]
    mean = np.fmin(check["galls"].mean(), check.loc[sound, "galls"].mean())
    if not mean <= scale.failed_inoculation_galls:
        return False
    few = f"{check['cultivar'].iloc[0]} averages only {mean:.1f} galls"
    if 2 * sum("fused" in own for own in found) > len(found):
        notes.append(f"{few}, but most of its plants have fused galls, so the inoculation took.")
        return False
    notes.append(
        f"The inoculation probably failed: {few}, and a susceptible check should have more than "
        f"{scale.failed_inoculation_galls:g}. Counts are given, and all classes are withheld."
    )
    return True


def score_galls(plants: pd.DataFrame, rules: Rules) -> Scores:
    scale, notes = rules.scale, list[str]()
    check, check_mean = _reference(plants, rules, notes)
    plants["percent_of_check"] = 100 * plants["galls"] / (check_mean or np.nan)
    grades = [None if np.isnan(value) else scale.grade(value) for value in plants[scale.trait]]
    plants["gall_index"] = [grade.index if grade else np.nan for grade in grades]
    plants["doubtful"] = [
        grade is not None and flags.withhold(flags.split(found), grade)
        for found, grade in zip(plants["flags"], grades, strict=True)
    ]
    plants["resistance"] = pd.Series([g and g.name for g in grades], plants.index, object)
    plants.loc[plants["doubtful"], "resistance"] = None
    plants["plot"] = plots_of(plants)

    rows = [{"cultivar": c} | cultivar_row(group, scale) for c, group in plants.groupby("cultivar")]
    cultivars = pd.DataFrame(rows)
    for name in {"cultivar", "resistance", "borderline", "flags", "trait"} - {*cultivars}:
        cultivars[name] = None
    cultivars["rank"] = cultivars["trait"].astype(float).round(9).rank(method="min")
    scores = Scores(plants, cultivars.sort_values(["rank", "cultivar"]), notes=notes)

    if _inoculation_failed(plants[plants["cultivar"] == check], scale, notes):
        plants["resistance"] = None
        plants["flags"] = [flags.joined([*flags.split(f), "weak_check"]) for f in plants["flags"]]
        scores.cultivars = scores.cultivars.assign(resistance=None, borderline=None, rank=np.nan)
        scores.cultivars["flags"] = scores.cultivars["flags"].fillna("weak_check")
    scores.statistics = compare(scores, "galls", "log", check)
    return scores
