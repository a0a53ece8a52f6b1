"""The columns of each table, in order. Those of traits follow from the assay."""

from collections.abc import Iterable
from typing import NamedTuple

from rootknot.assay import Assay, Ranking
from rootknot.traits.trait import Column, Trait

Columns = dict[str, Column]
ALL = "all"  # the trial, or the treatment, of a row that is over all of them

_NAMES = {
    "photo": Column("Photo", "Its path below the folder given"),
    "plant": Column("Plant", "From the sheet, a barcode, or the photo's path"),
    "trial": Column("Trial", "From the sheet or a folder; 'all' is the combined or only trial"),
    "date": Column("Date", "From the sheet or a folder; 'all' is over all dates"),
    "cultivar": Column("Cultivar", "From the sheet, or the photo's folder"),
    "treatment": Column("Treatment", "From the sheet; treatments are never pooled"),
    "block": Column("Block", "From the sheet"),
    "trait": Column("Trait", "Its column among the plants"),
    "flags": Column("Reasons for doubt", "See the list of flags"),
    "error": Column("Failure", "Why the photo has no count"),
    "reviewed": Column("Review", "confirmed, edited (not confirmed), excluded or empty"),
    "photos": Column("Photos", "Those that make up the count", "count", 0),
    "resistance": Column("Resistance class", "From the scale; empty where a flag makes it unsafe"),
    "borderline": Column(
        "Uncertain class", "yes if the 95% interval reaches another class, or there is none"
    ),
    "plants": Column("Plants scored", "Those with a value", "count", 0),
    "plants_planned": Column("Plants planned", "Those in the sheet or folder", "count", 0),
    "plants_confirmed": Column("Plants confirmed", "Checked whole in review", "count", 0),
    "plants_edited": Column("Plants edited", "Reviewed in part, and not confirmed", "count", 0),
    "mean_index": Column("Mean index", "Mean of the plants' indices", "index", 2),
    "disease_index": Column("Disease index", "100 × mean index / top index", "0 to 100", 1),
    "rank": Column("Rank", "1 has the lowest mean in its treatment", "rank", 0),
    "mean": Column(
        "Mean", "Of the scored plants, but for flagged ones that would distort it", "", 4
    ),
    "se": Column("Standard error of the mean", "Between plots, or plants without blocks", "", 4),
    "ci_low": Column("95% interval, lower end", "From the ANOVA's error, transformed back", "", 4),
    "ci_high": Column("95% interval, upper end", "From the ANOVA's error, transformed back", "", 4),
    "adjusted_mean": Column("Adjusted mean", "Least-squares mean, transformed back", "", 4),
    "letters": Column(
        "Tukey–Kramer groups",
        "Rows that share a letter do not differ at 5%. In a treatment trial they compare a "
        "cultivar's treatments, and otherwise a treatment's cultivars.",
    ),
    "percent_of_check": Column("Percent of the check", "In the same trial and treatment", "%", 1),
    "p_vs_check": Column(
        "Difference from the check",
        "Two-sided t test in the ANOVA, Holm-adjusted. A treatment trial's check is the untreated.",
        "p",
        4,
    ),
    "percent_control": Column("Percent control", "100 × (untreated − treated) / untreated", "%", 1),
    "control_ci_low": Column("Percent control, lower end", "95%, from the ANOVA's error", "%", 1),
    "control_ci_high": Column("Percent control, upper end", "95%, from the ANOVA's error", "%", 1),
    "source": Column("Source of variation", "Fitted in this order"),
    "df": Column("Degrees of freedom", "", "count", 0),
    "mean_square": Column("Mean square", "Of the transformed trait", "", 6),
    "F": Column("F ratio", "Against the source in 'tested_against'", "", 4),
    "p": Column("Probability", "Of so large an F by chance", "p", 4),
    "tested_against": Column("Error term", "The source whose mean square divides this one's"),
    "sum_sq": Column("Sum of squares", "Sequential", "", 6),
    "cv_pct": Column("Coefficient of variation", "Of the transformed trait", "%", 1),
    "repeatability": Column("Repeatability of cultivar means", "1 − 1/F, at least 0", "0 to 1", 3),
}
CONTROL = ["percent_control", "control_ci_low", "control_ci_high"]
IN_UNITS = ["se", "ci_low", "ci_high", "adjusted_mean"]  # of the trait
COMPARISONS = ["letters", "percent_of_check", "p_vs_check", *CONTROL]


class Tables(NamedTuple):
    photos: Columns
    boxes: Columns
    plants: Columns
    cultivars: Columns
    traits: Columns
    anova: Columns


def _named(*names: str) -> Columns:
    return {name: _NAMES[name] for name in names}


def _of(traits: Iterable[Trait]) -> Columns:
    return {trait.name: trait.column for trait in traits}


def _ranked(ranking: Ranking, trait: Trait) -> Columns:
    in_units = {n: _NAMES[n]._replace(unit=trait.column.unit, decimals=2) for n in IN_UNITS}
    statistics = _named("rank") | in_units | _named(*COMPARISONS)
    mean = trait.column._replace(method=_NAMES["mean"].method, decimals=2)
    return {ranking.mean_column: mean} | {ranking.prefix + n: c for n, c in statistics.items()}


def _cultivars(assay: Assay) -> Columns:
    columns = _named("rank", "cultivar", "treatment", "resistance", "borderline")
    for ranking in assay.rankings:
        columns |= _ranked(ranking, assay.trait_named[ranking.trait])
    columns |= _named("plants", "plants_planned", "mean_index", "disease_index")
    ranked = {ranking.trait for ranking in assay.rankings}
    others = (t for t in assay.traits if (t.transform or t.cultivar_total) and t.name not in ranked)
    uncorrected = (assay.trait_named[r.uncorrected] for r in assay.rankings if r.uncorrected)
    reviewed = _named("plants_confirmed", "plants_edited") | _of(uncorrected)
    return columns | _of(others) | reviewed | _named("flags")


def tables_of(assay: Assay) -> Tables:
    when = ["trial", "date"] if assay.has_dates else ["trial"]
    lead = _of(assay.trait_named[ranking.trait] for ranking in assay.rankings)
    title = assay.index.replace("_", " ").capitalize()
    index = Column(title, "From the scale; empty where a photo is flagged", "index", 0)
    classes = {assay.index: index} | _named("resistance")
    edge = Column("Edge of the box", "In the upright, full-size photo", "pixels", 1)
    score = Column("The model's score", "Empty for a box drawn in review", "0 to 1", 3)
    boxes = _named("photo") | dict.fromkeys(("x0", "y0", "x1", "y1"), edge) | {"confidence": score}
    return Tables(
        photos=_named("photo", "plant", *when)
        | lead
        | _named("flags", "error", "reviewed")
        | _of(trait for trait in assay.traits if trait.of_photos),
        boxes=boxes
        | ({"class": Column("The box's class")} if len(assay.classes) > 1 else {})
        | _of(trait for trait in assay.traits if trait.of_each_box),
        plants=_named("plant", *when, "cultivar", "treatment", "block")
        | (lead | classes | _named("flags", "reviewed"))
        | _of(trait for trait in assay.traits if trait.of_plants)
        | _named("percent_of_check", "photos"),
        cultivars=_cultivars(assay),
        traits=_named(
            "trait", "trial", "date", "treatment", "cultivar", "plants", "mean", *IN_UNITS
        )
        | _named(*COMPARISONS),
        anova=_named("trait", *when, "treatment", "source", "df", "mean_square", "F", "p")
        | _named("tested_against", "sum_sq", "repeatability", "cv_pct"),
    )
