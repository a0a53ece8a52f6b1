"""Score a trial: its plants from their photos, then each trait, then its cultivars."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from rootknot.analysis import notes as wording
from rootknot.analysis.columns import ALL, Tables, tables_of
from rootknot.analysis.cultivars import cultivar_table
from rootknot.analysis.doubts import doubts_of
from rootknot.analysis.grading import with_checks, with_classes
from rootknot.analysis.plants import plant_table
from rootknot.analysis.progress import LAST, audpc_traits, is_last, with_audpc
from rootknot.analysis.ratings import PredictedRatings, predict_ratings
from rootknot.analysis.reliability import ENTRY, with_reliability
from rootknot.analysis.rules import Rules
from rootknot.analysis.shown import carried, shown, without_unused
from rootknot.analysis.summaries import summarise
from rootknot.assay import Assay
from rootknot.errors import abbreviate
from rootknot.sheets.roster import Roster
from rootknot.traits.from_sheet import PREDICTED_RATING, RATING, sheet_trait

# The analysis works with columns of these names, which a trait of the user's must not take.
_WORKING = re.compile(
    "key|photo|value|control|failed|grade|plots|order|doubt|unit|size|treated|unreliable|last|day"
)


class Scope(NamedTuple):
    trial: str
    date: str
    plants: pd.DataFrame


@dataclass(frozen=True)
class Scores:
    assay: Assay  # with the traits that the user added
    tables: Tables
    plants: pd.DataFrame  # where there are dates, as on the last
    dates: pd.DataFrame  # a row per plant and date; empty without dates
    cultivars: pd.DataFrame
    traits: pd.DataFrame
    anova: pd.DataFrame
    notes: list[str]
    ratings: PredictedRatings | None
    last_date: str | None  # that of the cultivars' rows in `traits` and `anova`
    plant_photos: list[str | None]  # the first counted photo of each plant
    combined: "pd.Series[bool]"  # which plants the cultivar table is made of
    incomparable: "pd.Series[bool]"  # which cultivars' means must not be set beside the others


def _with_sheet_traits(assay: Assay, roster: Roster, rules: Rules) -> Assay:
    tables, more = tables_of(assay), [RATING, PREDICTED_RATING] if rules.rating else []
    taken = {*tables.plants, *tables.cultivars, *(t.name for t in more)}
    for key, header in rules.sheet_traits.items():
        name = f"sheet_{header}" if header in taken or _WORKING.fullmatch(header) else header
        values = [plant.values[key] for plant in roster.plants if key in plant.values]
        more.append(sheet_trait(name, header, key, values))
    return assay.with_traits(more)


def trials_of(plants: pd.DataFrame) -> list[str]:
    """Names the trials of these plants, each with its treatment."""
    rows = plants[["trial", "treatment"]].fillna("").drop_duplicates().to_numpy()
    return [f"{trial} ({treatment})" if treatment else trial for trial, treatment in rows]


def combined_plants(plants: pd.DataFrame, rules: Rules, notes: list[str]) -> "pd.Series[bool]":
    """Which plants the cultivars' results rest on. A failed trial stays out, unless all failed."""
    entered = ~plants["control"] & ((plants["cultivar"] != "") | rules.compare_treatments)
    unproven = plants["failed"] | plants["flags"].map(lambda flags: "no_check" in flags)
    out = unproven & ~unproven.groupby(plants["treatment"]).transform("all")
    if names := trials_of(plants[entered & out]):
        notes.append(
            f"With no sign that the inoculation worked, these are not combined: "
            f"{abbreviate(names)}."
        )
    return entered & ~out


def graded_plants(
    photos: pd.DataFrame, roster: Roster, rules: Rules, assay: Assay, notes: list[str]
) -> pd.DataFrame:
    """Each plant with its traits, all its flags, and its class."""
    plants = with_reliability(plant_table(photos, roster, rules, assay), assay)
    plants["control"] = plants["treatment"].isin(rules.controls)
    plants["last"] = is_last(plants)
    notes += wording.flag_notes(photos, plants, roster, assay)
    notes += wording.control_notes(plants[plants["control"]], assay)
    plants = with_checks(plants, rules, assay, notes)
    return with_classes(plants, rules.scale, assay) if rules.scale else plants


def _scopes(plants: pd.DataFrame, combined: "pd.Series[bool]") -> list[Scope]:
    """What is summarised: first the last date of all trials, then each trial and date."""
    if not (overall := combined & plants["last"]).any():
        return []
    ended = plants.loc[overall, "date"].unique()
    scopes = [Scope(ALL, ended[0] if len(ended) == 1 else LAST, plants[overall])]
    entry = plants.groupby(ENTRY).ngroup()
    entered = plants[entry.isin(entry[combined])]
    if alone := entered["trial"].nunique() == 1:
        entered = plants[combined & ~overall]
    for (trial, date), own in entered.groupby(["trial", "date"], sort=False):
        scopes.append(Scope(ALL if alone else str(trial), str(date), own))
    return scopes


def _statistics(
    scopes: list[Scope], rules: Rules, assay: Assay, tables: Tables, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The tables of cultivars, of traits, and of tests."""
    doubts = [doubts_of(scope.plants, assay, rules.scale) for scope in scopes]
    areas = {trait.audpc for trait in assay.traits}
    entries, tests = [pd.DataFrame()], [pd.DataFrame()]
    for trait in (trait for trait in assay.traits if trait.transform):
        for number, (trial, date, own) in enumerate(scopes):
            if own[trait.name].notna().any():
                summary = summarise(own, trial, trait, doubts[number], rules)
                marks: dict[str, Any] = {
                    "date": ALL if trait.name in areas else date,
                    "overall": number == 0,
                }
                entries.append(summary.entries.assign(**marks))
                tests += [part.assign(**marks) for part in summary.anova]
                notes += summary.notes if trait.main and own["last"].all() else []
    traits = pd.concat(entries).reindex(columns=[*tables.traits, "plots", "overall"])
    anova = pd.concat(tests).reindex(columns=list(dict.fromkeys([*tables.anova, "date"])))
    main = [trait.name for trait in assay.traits if trait.main]
    ended = [ALL, *(scope.date for scope in scopes if scope.plants["last"].all())]
    notes += wording.variance_notes(anova[anova["trait"].isin(main) & anova["date"].isin(ended)])
    if not scopes:
        return pd.DataFrame(columns=["incomparable"]), traits, anova
    cultivars = cultivar_table(
        scopes[0].plants, traits[traits["overall"].eq(True)], doubts[0], rules, assay
    )
    notes += wording.cultivar_notes(cultivars, assay)
    return cultivars, traits, anova


def score(photos: pd.DataFrame, roster: Roster, rules: Rules, assay: Assay) -> Scores:
    """Scores the rows of `photos`. The plants keep the roster's order."""
    assay, ratings, notes = _with_sheet_traits(assay, roster, rules), None, list(roster.notes)
    if dated := any(plant.date for plant in roster.plants):
        assay = assay.with_traits(audpc_traits(assay))
    plants = graded_plants(photos, roster, rules, assay, notes)
    last = plants["last"]
    if dated:
        plants = with_audpc(plants, assay, notes)
    if rules.rating:
        ratings = predict_ratings(plants, assay)
        plants[PREDICTED_RATING.name] = ratings.ratings
        notes.append(ratings.note)
    tables = without_unused(tables_of(assay), photos, plants, assay, rules)
    scopes = _scopes(plants, combined := combined_plants(plants, rules, notes))
    cultivars, traits, anova = _statistics(scopes, rules, assay, tables, notes)

    if rules.scale:
        plants["percent_of_check"] = plants["percent_of_check"].mask(plants["class_withheld"])
    visits = shown(plants.assign(flags=plants["flags"].map(assay.joined)), tables.plants)
    visits = visits.join(carried(roster, tables.plants))
    areas = [trait.audpc for trait in assay.traits if trait.audpc in visits]
    return Scores(
        assay=assay,
        tables=tables,
        plants=visits[last].reset_index(drop=True),
        dates=(visits if dated else visits[:0]).drop(columns=areas),
        cultivars=shown(cultivars, tables.cultivars),
        traits=shown(traits, tables.traits),
        anova=shown(anova, tables.anova),
        notes=list(dict.fromkeys(notes)),
        ratings=ratings,
        last_date=scopes[0].date if scopes and dated else None,
        plant_photos=[name if isinstance(name, str) else None for name in plants["photo"][last]],
        combined=combined[last].reset_index(drop=True),
        incomparable=cultivars["incomparable"].astype(bool),
    )
