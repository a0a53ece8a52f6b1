"""Score a trial: grade its plants, and rank and compare its cultivars within each treatment."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rootknot.trial import flags
from rootknot.trial.columns import CULTIVAR_COLUMNS, PLANT_COLUMNS, STATISTICS_COLUMNS
from rootknot.trial.cultivars import cultivar_row
from rootknot.trial.matching import Roster
from rootknot.trial.notes import control_note, cultivar_notes, photo_notes
from rootknot.trial.plants import plant_table
from rootknot.trial.rules import Rules


@dataclass
class Scores:
    plants: pd.DataFrame
    cultivars: pd.DataFrame
    statistics: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)


def _reference(plants: pd.DataFrame, rules: Rules, notes: list[str]) -> tuple[str | None, float]:
    """The susceptible check and its mean count. The most galled cultivar can stand in."""
    means = plants.groupby("cultivar")["galls"].mean().dropna()
    if rules.check in means:
        return rules.check, means[rules.check]
    if rules.check is not None:
        notes.append(f"The check {rules.check} has no scored plant.")
    if len(means) < 2 or rules.scale.trait == "percent_of_check":
        return None, np.nan
    notes.append(f"The most galled cultivar, {means.idxmax()}, stands in for a susceptible check.")
    return str(means.idxmax()), means.max()


def _compare(scores: Scores, check: str | None) -> None:
    scored = scores.plants.dropna(subset=["galls", "cultivar"])
    if scored["cultivar"].nunique() < 2:
        return
    from rootknot.trial.statistics import NoTestError, analyse  # scipy.stats is slow to import

    plots = scored.groupby("plot").agg({"cultivar": "first", "block": "first", "galls": "mean"})
    try:
        analysis = analyse(plots, check)
    except NoTestError as reason:
        scores.notes.append(f"No statistical test was made: {reason}.")
        return
    if not analysis.balanced:
        scores.notes.append("The trial is unbalanced, so the tests compare adjusted means.")
    scores.cultivars = scores.cultivars.join(analysis.cultivars, on="cultivar")
    scores.statistics = analysis.anova.assign(
        repeatability=np.where(
            analysis.anova["source"] == "cultivar", analysis.repeatability, np.nan
        )
    )


def _score_treatment(plants: pd.DataFrame, rules: Rules) -> Scores:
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
    # Plants of a cultivar within a block are subsamples of one plot.
    unit = ["cultivar", "block"] if plants["block"].notna().any() else ["plant"]
    plants["plot"] = plants.groupby(unit).ngroup()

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
    notes += cultivar_notes(scores.cultivars)
    _compare(scores, check)
    return scores


def _stacked(parts: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    records = [record for part in parts for record in part.to_dict("records")]
    return pd.DataFrame(records).reindex(columns=columns)


def score(photos: pd.DataFrame, roster: Roster, rules: Rules) -> Scores:
    """The plants keep the roster's order, and have a `photo` column beside the documented ones."""
    plants = plant_table(photos, roster, rules).reset_index(names="order")
    notes = roster.notes + photo_notes(photos, plants, roster)
    is_control = plants["treatment"].isin(rules.controls)
    controls = plants[is_control].assign(
        flags=[flags.joined([*flags.split(f), "control"]) for f in plants.loc[is_control, "flags"]]
    )
    notes += control_note(controls)
    parts = [Scores(controls, pd.DataFrame())]
    inoculated = plants[~is_control]
    for name, group in inoculated.groupby(inoculated["treatment"].fillna(""), sort=False):
        part = _score_treatment(group.copy(), rules)
        part.cultivars["treatment"] = part.statistics["treatment"] = str(name) or None
        notes += [f"{name}: {note}" if name else note for note in part.notes]
        parts.append(part)

    plants = _stacked([part.plants for part in parts], [*PLANT_COLUMNS, "photo", "order"])
    plants = plants.set_index("order").sort_index().rename_axis(index=None)
    other = pd.DataFrame([plant.other for plant in roster.plants], dtype=object)
    other.columns = pd.Index(
        [f"sheet_{name}" if name in plants else name for name in other.columns]
    )
    return Scores(
        plants.join(other),
        _stacked([part.cultivars for part in parts], list(CULTIVAR_COLUMNS)),
        _stacked([part.statistics for part in parts], list(STATISTICS_COLUMNS)),
        notes,
    )
