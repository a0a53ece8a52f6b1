"""The plants of a trial, and which of them is on each photo."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from rootknot.errors import RootknotError, abbreviate
from rootknot.options import PhotoAggregation
from rootknot.stored import Record

TreatmentKind = Literal["nematode", "product"]
Fate = Literal["dead", "missing"]
_TWIN_FLAGS = ("identical_photo", "copy")


class Plant(Record):
    id: str
    trial: str | None = None
    date: str | None = None  # where it is scored on several
    cultivar: str | None = None
    block: str | None = None
    treatment: str | None = None
    fate: Fate | None = None
    values: dict[str, float] = {}  # by role, or by the header of a further trait
    exceeded: tuple[str, ...] = ()  # the values that were written as more than so many
    photos: tuple[str, ...] = ()  # as the sheet lists them
    other: dict[str, int | float | str] = {}

    @property
    def key(self) -> str:
        """Names the plant among those of all trials and dates, whose IDs may repeat."""
        when = ", ".join(filter(None, [self.trial, self.date]))
        return f"{self.id} ({when})" if when else self.id


@dataclass(frozen=True)
class Clues:
    """What one photo says about its plant."""

    name: str
    picture: str | None = None  # the same for copies of one picture
    exif_id: str | None = None
    barcodes: Sequence[str] | None = None  # None if they were not looked for
    top_folder: str = ""  # the one that `name` starts below
    date: str | None = None
    date_folder: str | None = None  # the one that gave `date`, where its name did not

    @property
    def undated(self) -> str:
        """Its name without the folder of its date."""
        return "/".join(part for part in self.name.split("/") if part != self.date_folder)

    @property
    def flags(self) -> tuple[str, ...]:
        return ("no_barcode",) if self.barcodes is not None and not self.barcodes else ()


class Match(Record):
    plant: str | None  # its key
    flags: tuple[str, ...] = ()
    picture: str | None = None  # what it shares with its copies, if it has any


class Roster(Record):
    plants: list[Plant]
    matches: dict[str, Match]  # by photo
    controls: list[str] = []  # the treatments that were not inoculated
    untreated: list[str] = []  # those with a dose of no product
    treatment_kind: TreatmentKind | None = None  # where the sheet's headers tell
    incomplete: list[str] = []  # plants that lack a photo that the sheet lists
    near_misses: list[str] = []  # plants that a photo without a plant may be a piece of
    notes: list[str] = []

    def with_plants(self, plants: list[Plant]) -> "Roster":
        """Replaces each plant by the one in its place, which may have another key."""
        keys = {old.key: new.key for old, new in zip(self.plants, plants, strict=True)}
        matches = {
            photo: match.model_copy(update={"plant": keys.get(match.plant or "")})
            for photo, match in self.matches.items()
        }
        changes = {
            "plants": plants,
            "matches": matches,
            "incomplete": [keys[key] for key in self.incomplete],
            "near_misses": [keys[key] for key in self.near_misses if key],
        }
        return self.model_copy(update=changes)

    def photos_of_plants(self) -> dict[str, list[str]]:
        """Each photographed plant's photos, without copies."""
        photos = defaultdict(list)
        for photo, match in self.matches.items():
            if match.plant is not None and "copy" not in match.flags:
                photos[match.plant].append(photo)
        return photos

    def require_matches(self, several: PhotoAggregation | None) -> None:
        if not (photos := self.photos_of_plants()):
            raise RootknotError(
                "No photo matches a plant. The plants are "
                f"{abbreviate([plant.id for plant in self.plants])}"
                f"; the photos are {abbreviate(list(self.matches))}. Name each photo after its "
                "plant, or give the sheet a 'photo' column."
            )
        if several is None and (plant := next((p for p in photos if len(photos[p]) > 1), None)):
            raise RootknotError(
                f"The plant '{plant}' has several photos: {abbreviate(photos[plant])}. Add "
                "--several pieces if they show different parts of it, to be summed, or --several "
                "views if they show the same parts, to be averaged."
            )


def flag_copies(matches: dict[str, Match], photos: Sequence[Clues]) -> dict[str, Match]:
    """Marks the copies of a picture, within a plant and between plants."""
    twins = defaultdict(list)
    for photo in photos:
        if photo.picture and matches[photo.name].plant is not None:
            twins[photo.picture].append(photo.name)
    for picture, names in twins.items():
        shared, seen = len({matches[name].plant for name in names}) > 1, set()
        for name in sorted(names, key=len):  # '004 (2).jpg' is the copy of '004.jpg'
            match = matches[name]
            extra = ("identical_photo",) * shared + ("copy",) * (match.plant in seen)
            own = tuple(flag for flag in match.flags if flag not in _TWIN_FLAGS)
            matches[name] = Match(
                plant=match.plant, flags=own + extra, picture=picture if names[1:] else None
            )
            seen.add(match.plant)
    return matches


def after_exclusions(
    matches: dict[str, Match], digests: dict[str, str | None], excluded: Collection[str]
) -> dict[str, Match]:
    """Judges the copies again without the `excluded` files, so that a copy can stand in."""
    twins = [
        Clues(name, match.picture or digests.get(name))
        for name, match in matches.items()
        if name in digests
    ]
    affected = {twin.picture for twin in twins if twin.name in excluded}
    standing = [twin for twin in twins if twin.picture in affected and twin.name not in excluded]
    matches = flag_copies(dict(matches), standing)
    replaced = {(twin.picture, matches[twin.name].plant) for twin in standing}
    for twin in twins:
        if (
            twin.name in excluded
            and (twin.picture, (match := matches[twin.name]).plant) in replaced
        ):
            matches[twin.name] = match.model_copy(update={"flags": (*match.flags, "copy")})
    return matches
