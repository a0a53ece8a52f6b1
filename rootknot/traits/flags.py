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
    until_confirmed: bool = False  # it doubts the model, so the user's own count is free of it
    title: str = ""  # a few plain words, where the name is not plain
    advice: str = ""  # what the user can do

    @property
    def label(self) -> str:
        return self.title or self.name.replace("_", " ")

    @property
    def what_to_do(self) -> str:
        return f"{self.label.capitalize()}: {self.advice or self.meaning}"


IDENTITY_FLAGS = [
    Flag(
        "unreadable",
        "The file cannot be read, so it has no count.",
        heading="Photos that cannot be read, and have no count",
        advice="Copy the photo from the camera again, or take a new one.",
    ),
    Flag(
        "not_counted",
        "The run was stopped before this photo.",
        heading="Photos that a stopped run did not reach",
        advice="Run the same command again: it goes on where it stopped.",
    ),
    Flag(
        "no_photo",
        "No photo was matched to this plant.",
        heading="Plants without a photo, left out of the means",
        advice="Add its photo, or write dead or missing in the sheet.",
    ),
    Flag(
        "dead",
        "The sheet says that the plant died. Its count is in no mean.",
        Withholds.ANY,
        heading="Dead plants, left out of the means",
        title="dead plant",
        advice="If it lived, correct the sheet.",
    ),
    Flag(
        "missing",
        "The sheet says that the plant is missing. It is in no mean.",
        heading="Missing plants, left out of the means",
        title="missing plant",
        advice="If it was found, correct the sheet.",
    ),
    Flag(
        "unmatched",
        "The photo matches no plant of the sheet.",
        heading="Unmatched photos, which fit no plant of the sheet",
        title="no plant matches",
        advice="Name the photo after its plant, or list it in the sheet.",
    ),
    Flag(
        "conflicting_id",
        "The photo points to several plants, so it counts for none.",
        heading="Photos with conflicting IDs, which count for no plant",
        title="several plants match",
        advice="Rename the photo, or correct the sheet.",
    ),
    Flag(
        "no_barcode",
        "No barcode could be read in the photo.",
        heading="Photos with no readable barcode",
        advice="Name the photo after its plant, or take it again with the tag flat and sharp.",
    ),
    Flag(
        "excluded",
        "The photo was excluded in review.",
        advice="Include it again in review, or add a better photo.",
    ),
    Flag(
        "identical_photo",
        "The same photo also stands for another plant.",
        Withholds.ANY,
        heading="Identical photos that stand for different plants",
        title="same photo for two plants",
        advice="Exclude the file that is of the wrong plant.",
    ),
    Flag(
        "copy",
        "A second copy of one of the plant's photos. It counts once.",
        heading="Copies of a plant's photo, counted once",
        advice="Nothing is needed.",
    ),
]
TRIAL_FLAGS = [
    Flag(
        "piece_missing",
        "A photo of one piece of the plant is excluded or missing.",
        Withholds.RESISTANT,
        heading="Plants that lack the photo of a piece",
        advice="Add a photo of the piece, or include it again in review.",
    ),
    Flag(
        "control",
        "An uninoculated plant. It has no class, and is in no mean.",
        advice="Nothing is needed. Galls on it mean contamination, or false boxes.",
    ),
    Flag(
        "weak_check",
        "The susceptible check has too little disease for any class to hold.",
        Withholds.ANY,
        title="inoculation failed",
        advice="Review the check's photos. If it really has few galls, repeat the trial.",
    ),
    Flag(
        "treated",
        "A treatment may have kept the disease down, so no class applies.",
        Withholds.ANY,
        advice="Read its percent control. Classes come from the untreated plants.",
    ),
    Flag(
        "reproduces",
        "It has few galls, but the nematode multiplies on it. With many eggs, it is not resistant.",
        heading="Few galls, but the nematode multiplies",
        title="nematode multiplies",
        advice="Check the egg counts in the sheet.",
    ),
    Flag(
        "no_check",
        "The check has no scored plant, so nothing shows that the inoculation worked.",
        Withholds.RESISTANT,
        title="check not scored",
        advice="Add or mend the check's photos.",
    ),
]
CULTIVAR_FLAGS = [
    Flag(
        "no_plants",
        "No plant of the cultivar was scored.",
        heading="No plant was scored",
        advice="See its plants' flags.",
    ),
    Flag(
        "fused_galls",
        "A plant has fused galls, so the cultivar's mean may be far too low.",
        Withholds.RESISTANT,
        heading="Cultivars whose means fused galls make too low to compare or to call resistant",
        advice="Compare the cultivars by their galled share.",
    ),
    Flag(
        "lower_bound",
        "The mean rests on counts that may be too low.",
        Withholds.RESISTANT,
        heading="Cultivars whose means may be too low to compare or to call resistant",
        title="count may be too low",
        advice="See its plants' flags, and take those photos again.",
    ),
    Flag(
        "doubtful_plants",
        "Most plants are flagged, or the class would change without those that are.",
        Withholds.ANY,
        heading="No class or rank, because it would rest on flagged photos",
        title="too many flagged plants",
        advice="Review and confirm those photos, or take them again.",
    ),
    Flag(
        "plants_left_out",
        "Flagged plants that would distort the mean are left out of it.",
        heading="Cultivars whose means leave out flagged plants",
        advice="Review and confirm those photos, or take them again.",
    ),
    Flag(
        "unreplicated",
        "The result rests on one replicate.",
        heading="Results that rest on a single replicate",
        title="one replicate",
        advice="Score more plants of it.",
    ),
]


def split(flags: str) -> list[str]:
    return flags.split(";") if flags else []
