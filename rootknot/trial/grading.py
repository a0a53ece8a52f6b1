"""Score the galls of one treatment: grade its plants, and class and rank its cultivars."""

import numpy as np
import pandas as pd

from rootknot.trial import flags
from rootknot.trial.cultivars import cultivar_row
from rootknot.trial.rules import Rules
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

    # Fused galls are few, but they show that the inoculation took.
    fused = plants.loc[plants["cultivar"] == check, "flags"].str.contains("fused").any()
    if check_mean <= scale.failed_inoculation_galls and not fused:
        notes.append(
            f"The inoculation probably failed: {check} averages only {check_mean:.1f} galls, and a "
            f"susceptible check should have more than {scale.failed_inoculation_galls:g}. "
            "Counts are given, and all classes are withheld."
        )
        plants["resistance"] = None
        plants["flags"] = [flags.joined([*flags.split(f), "weak_check"]) for f in plants["flags"]]
        scores.cultivars = scores.cultivars.assign(resistance=None, borderline=None)
        scores.cultivars["flags"] = scores.cultivars["flags"].fillna("weak_check")
    scores.statistics = compare(scores, "galls", "log", check)
    return scores
