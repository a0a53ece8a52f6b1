"""What a flag is, and the flags that every assay has."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import pandas as pd

from rootknot.results.reviewed import ReviewedResult


class Withholds(Enum):
    NOTHING = ""
    RESISTANT = "resistant classes"  # the count is a lower bound
    ANY = "any class"  # the count may be off either way


@dataclass(frozen=True)
class Flag:
    """A reason for doubt. Listed in an assay, it reaches every table and withholds what it says."""

    name: str
    meaning: str
    withholds: Withholds = Withholds.NOTHING
    on_photo: Callable[[ReviewedResult], bool] | None = None
    on_plants: Callable[[pd.DataFrame], pd.Series] | None = None  # sees a whole treatment
    heading: str | None = None  # of the note that lists who has it
    from_disease: bool = False  # the disease itself hides it, so the worst plants have this flag


IDENTITY_FLAGS = [
    Flag(
        "unreadable",
        "The file cannot be read, so it has no count.",
        heading="Photos that cannot be read, and have no count",
    ),
    Flag(
        "not_counted",
        "The run was stopped before this photo. Run it again.",
        heading="Photos that a stopped run did not reach",
    ),
    Flag(
        "no_photo",
        "No photo was matched to this plant.",
        heading="Plants without a photo, left out of the means",
    ),
    Flag(
        "dead",
        "The sheet says that the plant died. Its count is in no mean.",
        Withholds.ANY,
        heading="Dead plants, left out of the means",
    ),
    Flag(
        "missing",
        "The sheet says that the plant is missing. It is in no mean.",
        heading="Missing plants, left out of the means",
    ),
    Flag(
        "unmatched",
        "The photo matches no plant of the sheet.",
        heading="Unmatched photos, which fit no plant of the sheet",
    ),
    Flag(
        "conflicting_id",
        "The photo points to several plants, so it counts for none.",
        heading="Photos with conflicting IDs, which count for no plant",
    ),
    Flag(
        "no_barcode",
        "No barcode could be read in the photo.",
        heading="Photos with no readable barcode",
    ),
    Flag("excluded", "The photo was excluded in review."),
    Flag(
        "identical_photo",
        "The same photo also stands for another plant.",
        Withholds.ANY,
        heading="Identical photos that stand for different plants",
    ),
    Flag(
        "copy",
        "A second copy of one of the plant's photos. It counts once.",
        heading="Copies of a plant's photo, counted once",
    ),
]
TRIAL_FLAGS = [
    Flag(
        "piece_missing",
        "A photo of one piece of the plant is excluded or missing.",
        Withholds.RESISTANT,
        heading="Plants that lack the photo of a piece",
    ),
    Flag("control", "An uninoculated plant. It has no class, and is in no mean."),
    Flag(
        "weak_check",
        "The susceptible check has too little disease for any class to hold.",
        Withholds.ANY,
    ),
    Flag(
        "treated", "A treatment may have kept the disease down, so no class applies.", Withholds.ANY
    ),
    Flag(
        "reproduces",
        "It has few galls, but the nematode multiplies on it. With many eggs, it is not resistant.",
        heading="Few galls, but the nematode multiplies",
    ),
    Flag(
        "no_check",
        "The check has no scored plant, so nothing shows that the inoculation worked.",
        Withholds.RESISTANT,
    ),
]
CULTIVAR_FLAGS = [
    Flag("no_plants", "No plant of the cultivar was scored.", heading="No plant was scored"),
    Flag(
        "fused_galls",
        "A plant has fused galls, so the cultivar's mean may be far too low.",
        Withholds.RESISTANT,
        heading="Cultivars whose means fused galls make too low to compare or to call resistant",
    ),
    Flag(
        "lower_bound",
        "The mean rests on counts that may be too low.",
        Withholds.RESISTANT,
        heading="Cultivars whose means may be too low to compare or to call resistant",
    ),
    Flag(
        "doubtful_plants",
        "Most plants are flagged, or the class would change without those that are.",
        Withholds.ANY,
        heading="No class or rank, because it would rest on flagged photos",
    ),
    Flag(
        "plants_left_out",
        "Flagged plants that would distort the mean are left out of it.",
        heading="Cultivars whose means leave out flagged plants",
    ),
    Flag(
        "unreplicated",
        "The result rests on one replicate.",
        heading="Results that rest on a single replicate",
    ),
]


def split(flags: str) -> list[str]:
    return flags.split(";") if flags else []
