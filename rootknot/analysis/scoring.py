"""Score a trial: its plants from their photos, then each trait, then its cultivars."""

import re
from dataclasses import dataclass

import pandas as pd

from rootknot.analysis import notes as wording
from rootknot.analysis.columns import ALL, Columns, Tables, tables_of
from rootknot.analysis.cultivars import cultivar_table
from rootknot.analysis.doubts import doubts_of
from rootknot.analysis.grading import with_checks, with_classes
from rootknot.analysis.plants import plant_table
from rootknot.analysis.ratings import PredictedRatings, predict_ratings
from rootknot.analysis.reliability import ENTRY, with_reliability
from rootknot.analysis.rules import Rules
from rootknot.analysis.summaries import summarise
from rootknot.assay import Assay
from rootknot.errors import abbreviate
from rootknot.sheets.roster import Roster
from rootknot.traits.from_sheet import PREDICTED_RATING, RATING, sheet_trait

_NAMES = ["trial", "cultivar", "treatment", "block"]
# The analysis works with columns of these names, which a trait of the user's must not take.
_WORKING = re.compile(
    "key|photo|value|control|failed|grade|plots|order|doubt|unit|size|treated|unreliable"
)
_ALWAYS_KNOWN = ("plants", "plants_planned", "plants_confirmed", "plants_edited", "photos", "df")


@dataclass(frozen=True)
class Scores:
    assay: Assay  # with the traits that the user added
    tables: Tables
    plants: pd.DataFrame
    cultivars: pd.DataFrame
    traits: pd.DataFrame
    anova: pd.DataFrame
    notes: list[str]
    ratings: PredictedRatings | None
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


def _shown(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The documented columns, in which a name that was not given is unknown."""
    table = table.reindex(columns=list(columns)).reset_index(drop=True)
    types = {name: "str" if c.decimals is None else "float" for name, c in columns.items()}
    table = table.astype(types | {name: "int" for name in _ALWAYS_KNOWN if name in columns})
    return table.assign(**{n: table[n].mask(table[n] == "") for n in _NAMES if n in table})


def _without_unused(tables: Tables, plants: pd.DataFrame, assay: Assay, rules: Rules) -> Tables:
    unused = {t.name for t in assay.traits if t.optional and plants[t.name].isna().all()}

    def used(columns: Columns) -> Columns:
        return {
            name: column
            for name, column in columns.items()
            if name not in unused
            and (name != "trial" or (plants["trial"] != "").any())
            and (
                rules.untreated
                or not name.endswith(("percent_control", "control_ci_low", "control_ci_high"))
            )
        }

    return tables._replace(
        photos=used(tables.photos), plants=used(tables.plants), cultivars=used(tables.cultivars)
    )


def _carried(roster: Roster, taken: Columns) -> pd.DataFrame:
    """The sheet's other columns, under names that no column of ours has."""
    other, names = pd.DataFrame([plant.other for plant in roster.plants], dtype=object), set(taken)
    renamed = {}
    for name in other.columns:
        renamed[name] = name
        while renamed[name] in names or (renamed[name] != name and renamed[name] in other):
            renamed[name] = f"sheet_{renamed[name]}"
        names.add(renamed[name])
    return other.rename(columns=renamed)


def graded_plants(
    photos: pd.DataFrame, roster: Roster, rules: Rules, assay: Assay, notes: list[str]
) -> pd.DataFrame:
    """Each plant with its traits, all its flags, and its class."""
    plants = with_reliability(plant_table(photos, roster, rules, assay), assay)
    plants["control"] = plants["treatment"].isin(rules.controls)
    notes += wording.flag_notes(photos, plants, roster, assay)
    notes += wording.control_notes(plants[plants["control"]], assay)
    plants = with_checks(plants, rules, assay, notes)
    return with_classes(plants, rules.scale, assay) if rules.scale else plants


def score(photos: pd.DataFrame, roster: Roster, rules: Rules, assay: Assay) -> Scores:
    """Scores the rows of `photos`. The plants keep the roster's order."""
    assay, ratings = _with_sheet_traits(assay, roster, rules), None
    notes = list(roster.notes)
    plants = graded_plants(photos, roster, rules, assay, notes)
    if rules.rating:
        ratings = predict_ratings(plants, assay)
        plants[PREDICTED_RATING.name] = ratings.ratings
        notes.append(ratings.note)

    tables, combined = (
        _without_unused(tables_of(assay), plants, assay, rules),
        combined_plants(plants, rules, notes),
    )
    entered = plants[plants.groupby(ENTRY).ngroup().isin(plants.groupby(ENTRY).ngroup()[combined])]
    scopes = [(ALL, plants[combined])] if combined.any() else []
    if entered["trial"].nunique() > 1:
        scopes += [(str(trial), own) for trial, own in entered.groupby("trial", sort=False)]
    doubts = [doubts_of(own, assay, rules.scale) for _, own in scopes]
    summaries = [
        (trait, summarise(own, trial, trait, own_doubts, rules))
        for trait in assay.traits
        for (trial, own), own_doubts in zip(scopes, doubts, strict=True)
        if trait.transform and own[trait.name].notna().any()
    ]
    traits = pd.concat([pd.DataFrame(), *(summary.entries for _, summary in summaries)])
    traits = traits.reindex(columns=[*tables.traits, "plots"])
    anova = pd.concat(
        [pd.DataFrame(), *(part for _, summary in summaries for part in summary.anova)]
    )
    anova = anova.reindex(columns=list(tables.anova))
    main = [trait.name for trait in assay.traits if trait.main]
    notes += [note for trait, summary in summaries if trait.main for note in summary.notes]
    notes += wording.variance_notes(anova[anova["trait"].isin(main)])
    cultivars = pd.DataFrame(columns=["incomparable"])
    if scopes:
        cultivars = cultivar_table(
            plants[combined], traits[traits["trial"] == ALL], doubts[0], rules, assay
        )
        notes += wording.cultivar_notes(cultivars, assay)

    if rules.scale:
        plants["percent_of_check"] = plants["percent_of_check"].mask(plants["class_withheld"])
    shown = _shown(plants.assign(flags=plants["flags"].map(assay.joined)), tables.plants)
    return Scores(
        assay=assay,
        tables=tables,
        plants=shown.join(_carried(roster, tables.plants)),
        cultivars=_shown(cultivars, tables.cultivars),
        traits=_shown(traits, tables.traits),
        anova=_shown(anova, tables.anova),
        notes=list(dict.fromkeys(notes)),
        ratings=ratings,
        plant_photos=[name if isinstance(name, str) else None for name in plants["photo"]],
        combined=combined,
        incomparable=cultivars["incomparable"].astype(bool),
    )
