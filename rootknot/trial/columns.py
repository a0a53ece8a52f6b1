"""The columns of each table, in order, described as trait, method and scale (after MIAPPE)."""

from typing import Literal, NamedTuple

Subject = Literal["galls", "leaves"]
MILDEWS = ["downy_mildew", "powdery_mildew"]
LEAF_CLASSES = ["healthy", *MILDEWS, "other_damage"]


class Column(NamedTuple):
    trait: str
    method: str = ""
    scale: str = "text"
    decimals: int | None = None  # None for text


_PLANT = Column("Plant", "From the sheet, a barcode, or the photo's path")
_CULTIVAR = Column("Cultivar", "From the sheet, or the photo's folder")
_TREATMENT = Column("Treatment", "From the sheet; treatments are never pooled")
_FLAGS = Column("Reasons for doubt", "See the list of flags")
_COUNTS = {
    "model_galls": Column("Galls, uncorrected", "The model's count before review", "count", 1),
    "reviewed": Column("Review", "confirmed, edited (not confirmed), excluded or empty"),
    "galled_area_pct": Column(
        "Galled share of the root",
        "From the model's map of root and gall; review does not change it",
        "%",
        1,
    ),
    "median_gall_px": Column("Gall size", "Median of √(width × height) of the boxes", "pixels", 1),
    "root_area_px": Column(
        "Root area in view", "From the model's map, without the stem", "pixels", 0
    ),
    "root_area_pct": Column("Root area in view", "As a share of the photo", "%", 1),
}
_PERCENT = Column("Relative galling", "Galls over the check's mean, in the same treatment", "%", 1)

_PHOTOS = {
    "photo": Column("Photo", "Its path below the folder given"),
    "plant": _PLANT,
    "galls": Column("Visible galls", "Boxes in the photo, after any corrections", "count", 0),
    "flags": _FLAGS,
    "error": Column("Failure", "Why the photo has no count"),
    **_COUNTS,
    "working_scale": Column("Working scale", "The factor by which the photo was resized", "×", 3),
}
_BOXES = {
    "photo": _PHOTOS["photo"],
    **{
        name: Column("Edge of the box", "In the upright, full-size photo", "pixels", 1)
        for name in ("x0", "y0", "x1", "y1")
    },
    "confidence": Column("The model's score", "Empty for a box drawn in review", "0 to 1", 3),
}
_PLANTS = {
    "plant": _PLANT,
    "cultivar": _CULTIVAR,
    "treatment": _TREATMENT,
    "block": Column("Block", "From the sheet"),
    "galls": Column(
        "Visible galls", "Sum of pieces or mean of views, after any corrections", "count", 1
    ),
    "gall_index": Column("Gall index", "From the scale", "index", 0),
    "resistance": Column("Resistance class", "From the scale; empty where a flag makes it unsafe"),
    "flags": _FLAGS,
    **_COUNTS,
    "percent_of_check": _PERCENT,
    "root_weight": Column("Root weight", "From the sheet", "g", 3),
    "galls_per_gram": Column("Galls per gram of root", "Galls over root weight", "1/g", 1),
    "photos": Column("Photos", "Those that make up the count", "count", 0),
}
_CULTIVARS = {
    "rank": Column(
        "Rank", "1 has the lowest mean of the scale's trait in its treatment", "rank", 0
    ),
    "cultivar": _CULTIVAR,
    "treatment": _TREATMENT,
    "resistance": Column("Resistance class", "From the scale, on the unrounded mean"),
    "borderline": Column(
        "Uncertain class", "yes if the 95% interval crosses a class edge, or there is one replicate"
    ),
    "mean_galls": Column("Galls per plant", "Mean of the scored plants", "count", 2),
    "se": Column(
        "Standard error of the mean", "Between plots, or plants if there are no blocks", "count", 2
    ),
    "ci_low": Column("95% interval, lower end", "Student's t, cut off at 0", "count", 1),
    "ci_high": Column("95% interval, upper end", "Student's t", "count", 1),
    "letters": Column("Tukey–Kramer groups", "Cultivars that share a letter do not differ at 5%"),
    "percent_of_check": _PERCENT,
    "p_vs_check": Column(
        "Difference from the check", "Two-sided t test in the ANOVA, Holm-adjusted", "p", 4
    ),
    "plants": Column("Plants scored", "Those with a count", "count", 0),
    "plants_planned": Column("Plants planned", "Those in the sheet or folder", "count", 0),
    "mean_index": Column("Mean gall index", "Mean of the plants' indices", "index", 2),
    "disease_index": Column("Disease index", "100 × mean index / top index", "0 to 100", 1),
    "galls_per_gram": Column("Galls per gram of root", "Mean of the weighed plants", "1/g", 1),
    "galled_area_pct": _COUNTS["galled_area_pct"],
    "adjusted_mean": Column(
        "Adjusted mean", "Least-squares mean of log(galls + 1), transformed back", "count", 2
    ),
    "flags": _FLAGS,
}
_STATISTICS = {
    "treatment": _TREATMENT,
    "trait": Column("Trait", "Galls as log(x + 1), percentages as arcsine of the square root"),
    "source": Column("Source of variation", "Blocks are fitted first"),
    "df": Column("Degrees of freedom", "", "count", 0),
    "sum_sq": Column("Sum of squares", "Sequential", "", 4),
    "mean_sq": Column("Mean square", "", "", 4),
    "F": Column("F ratio", "Against the residual", "", 3),
    "p": Column("Probability", "Of so large an F by chance", "p", 4),
    "repeatability": Column(
        "Repeatability of cultivar means", "1 − 1/F, and at least 0", "0 to 1", 3
    ),
}


def _some(columns: dict[str, Column], *names: str) -> dict[str, Column]:
    return {name: columns[name] for name in names}


def _words(name: str) -> str:
    return name.replace("_", " ")


_LEAF_COUNTS = {
    "leaves": Column("Leaves", "Boxes of all classes, after any corrections", "count", 1),
    **{
        n: Column(f"Leaves: {_words(n)}", "Each leaf has one class", "count", 1)
        for n in LEAF_CLASSES
    },
}
_INCIDENCE = {
    **{
        f"{n}_pct": Column(f"Incidence of {_words(n)}", "Share of the leaves", "%", 1)
        for n in MILDEWS
    },
    "main_finding": Column(
        "Main finding", "The mildew on more leaves; else healthy, if any leaf is"
    ),
    **_LEAF_COUNTS,
    "flags": _FLAGS,
}
_UNCORRECTED = {
    "reviewed": _COUNTS["reviewed"],
    **{
        f"model_{n}": Column(f"Leaves: {_words(n)}", "Before review", "count", 1)
        for n in LEAF_CLASSES
    },
}


def _of_mildew(name: str) -> dict[str, Column]:
    columns = {
        "pct": Column(f"Incidence of {_words(name)}", "Mean of the scored plants", "%", 1),
        "rank": Column("Rank", "1 has the lowest incidence in its treatment", "rank", 0),
        **{n: _CULTIVARS[n]._replace(scale="%", decimals=1) for n in ("se", "ci_low", "ci_high")},
        "percent_of_check": Column("Relative incidence", "Over the check's incidence", "%", 1),
        **_some(_CULTIVARS, "letters", "p_vs_check"),
        "adjusted_mean": Column("Adjusted mean", "Least-squares mean, transformed back", "%", 1),
    }
    return {f"{name}_{ending}": column for ending, column in columns.items()}


class Tables(NamedTuple):
    photos: dict[str, Column]
    boxes: dict[str, Column]
    plants: dict[str, Column]
    cultivars: dict[str, Column]
    statistics: dict[str, Column] = _STATISTICS


TABLES = {
    "galls": Tables(_PHOTOS, _BOXES, _PLANTS, _CULTIVARS),
    "leaves": Tables(
        photos=_some(_PHOTOS, "photo", "plant")
        | _INCIDENCE
        | _some(_PHOTOS, "error")
        | _UNCORRECTED,
        boxes=_BOXES | {"class": Column("The leaf's class")},
        plants=_some(_PLANTS, "plant", "cultivar", "treatment", "block")
        | (_INCIDENCE | _UNCORRECTED | _some(_PLANTS, "photos")),
        cultivars=_some(_CULTIVARS, "cultivar", "treatment", "plants", "plants_planned")
        | (_of_mildew(MILDEWS[0]) | _of_mildew(MILDEWS[1]) | _LEAF_COUNTS | {"flags": _FLAGS}),
    ),
}
