"""The columns of each table, in order, described as trait, method and scale (after MIAPPE)."""

from typing import NamedTuple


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

PHOTO_COLUMNS = {
    "photo": Column("Photo", "Its path below the folder given"),
    "plant": _PLANT,
    "galls": Column("Visible galls", "Boxes in the photo, after any corrections", "count", 0),
    "flags": _FLAGS,
    "error": Column("Failure", "Why the photo has no count"),
    **_COUNTS,
    "working_scale": Column("Working scale", "The factor by which the photo was resized", "×", 3),
}
GALL_COLUMNS = {
    "photo": PHOTO_COLUMNS["photo"],
    **{
        name: Column("Edge of the box", "In the upright, full-size photo", "pixels", 1)
        for name in ("x0", "y0", "x1", "y1")
    },
    "confidence": Column("The model's score", "Empty for a box drawn in review", "0 to 1", 3),
}
PLANT_COLUMNS = {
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
CULTIVAR_COLUMNS = {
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
STATISTICS_COLUMNS = {
    "treatment": _TREATMENT,
    "source": Column("Source of variation", "ANOVA of log(galls + 1); blocks are fitted first"),
    "df": Column("Degrees of freedom", "", "count", 0),
    "sum_sq": Column("Sum of squares", "Sequential", "", 4),
    "mean_sq": Column("Mean square", "", "", 4),
    "F": Column("F ratio", "Against the residual", "", 3),
    "p": Column("Probability", "Of so large an F by chance", "p", 6),
    "repeatability": Column(
        "Repeatability of cultivar means", "1 − 1/F, and at least 0", "0 to 1", 3
    ),
}
