"""Every flag that a photo or plant can carry: what it means, and which classes it withholds."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from rootknot.trial.scale import Grade


class Withholds(Enum):
    NOTHING = auto()
    RESISTANT = auto()  # the count is a lower bound
    ANY = auto()  # the count may be off either way


class Flag(NamedTuple):
    withholds: Withholds
    meaning: str


_NOTHING, _RESISTANT, _ANY = Withholds
FLAGS = {
    "unreadable": Flag(_NOTHING, "The file cannot be read, so it has no count."),
    "not_counted": Flag(_NOTHING, "The run was stopped before this photo. Run it again."),
    "no_root": Flag(_NOTHING, "No root was found, so the photo has no count."),
    "no_leaf": Flag(_NOTHING, "No leaf was found, so the photo has no count or incidence."),
    "no_photo": Flag(_NOTHING, "No photo was matched to this plant."),
    "unmatched": Flag(_NOTHING, "The photo matches no plant of the sheet."),
    "conflicting_id": Flag(_NOTHING, "The photo points to several plants, so it counts for none."),
    "no_barcode": Flag(_NOTHING, "No barcode could be read in the photo."),
    "excluded": Flag(_NOTHING, "The photo was excluded in review."),
    "identical_photo": Flag(_ANY, "The same photo also stands for another plant."),
    "copy": Flag(_NOTHING, "A second copy of one of the plant's photos. It counts once."),
    "blurred": Flag(_ANY, "The root is out of focus or shaken."),
    "underexposed": Flag(_ANY, "The root is too dark to judge."),
    "overexposed": Flag(_ANY, "Much of the root is burnt out to white."),
    "too_small": Flag(_ANY, "The roots are too few pixels wide to show small galls."),
    "tangled": Flag(_RESISTANT, "Much of the root is matted, and hides galls."),
    "cut_off": Flag(_RESISTANT, "The root runs out of the frame."),
    "fused": Flag(_RESISTANT, "Galls have grown together, so the count understates the disease."),
    "small_root": Flag(_RESISTANT, "The root is under a third of its treatment's median size."),
    "piece_missing": Flag(_RESISTANT, "A photo of one piece of the plant is excluded or missing."),
    "control": Flag(_NOTHING, "An uninoculated plant. It has no class, and is in no mean."),
    "weak_check": Flag(_ANY, "The susceptible check has too few galls for any class to hold."),
}
CULTIVAR_FLAGS = {
    "fused_galls": "A plant has fused galls, so the cultivar cannot be called resistant.",
    "doubtful_plants": "Most plants are flagged, or the class would change without those that are.",
    "unreplicated": "The result rests on one replicate.",
    "no_plants": "No plant of the cultivar was scored.",
}


def joined(flags: Iterable[str]) -> str:
    present = set(flags)
    return ";".join(flag for flag in FLAGS if flag in present)


def split(flags: str) -> list[str]:
    return flags.split(";") if flags else []


def withhold(flags: Iterable[str], grade: Grade) -> bool:
    effects = {FLAGS[flag].withholds for flag in flags}
    return _ANY in effects or (_RESISTANT in effects and grade.resistant)
