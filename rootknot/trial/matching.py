"""Work out which plant is on each photo."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from rootknot.errors import some
from rootknot.stored import Record
from rootknot.trial.sheet import Plant, means_control

# What may follow a plant's ID in a file name. A bare number may not: 1-3 is not plant 1.
_ENDING = re.compile(
    r"_[^\W\d_].*_\d{4}[-_ ]?\d\d[-_ ]?\d\d[-_ T\d.+]*"  # Field Book's _<trait>_<timestamp>
    r"|[-_ ](piece|part|view|photo)[-_ ]?(\d+|[a-z])?"
    r"|[-_ ](front|back|top|side|left|right)"
    r"|_[a-d]| ?\(\d+\)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clues:
    """What one photo says about its plant."""

    name: str
    digest: str | None = None
    exif_id: str | None = None
    barcodes: Sequence[str] | None = None  # None if they were not looked for


class Match(Record):
    plant: str | None
    flags: tuple[str, ...] = ()


class Roster(Record):
    plants: list[Plant]
    matches: dict[str, Match]  # by photo
    incomplete: list[str] = []  # plants that lack a photo that the sheet lists
    near_misses: list[str] = []  # plants that a photo without a plant may be a piece of
    notes: list[str] = []


def _stem(name: str) -> str:
    return name.removesuffix(PurePosixPath(name).suffix)


def _tails(path: str) -> list[str]:
    """a/b/c, b/c and c."""
    parts = path.split("/")
    return ["/".join(parts[i:]) for i in range(len(parts))]


class _KnownIds:
    def __init__(self, plants: Iterable[Plant]) -> None:
        self._exact = {plant.id for plant in plants}
        self._folded = defaultdict(set)
        for plant in self._exact:
            self._folded[plant.casefold()].add(plant)

    def spelled(self, text: str) -> set[str]:
        return {text} if text in self._exact else self._folded.get(text.strip().casefold(), set())

    def in_name(self, photo: str) -> set[str]:
        for tail in _tails(_stem(photo)):
            for end in range(len(tail), 0, -1):
                if (found := self.spelled(tail[:end])) and (
                    end == len(tail) or _ENDING.fullmatch(tail, end)
                ):
                    return found
        return set()

    def starting(self, photo: str) -> set[str]:
        """The longest ID that the name starts with, whatever follows a separator."""
        stem = PurePosixPath(photo).stem
        ends = [separator.start() for separator in re.finditer(r"[\W_]", stem)]
        return next((found for end in ends[::-1] if (found := self.spelled(stem[:end]))), set())


def _listed(
    plants: Sequence[Plant], photos: Sequence[str]
) -> tuple[dict[str, set[str]], list[Plant]]:
    """The plants that the photo column gives each photo, and those with a photo it lacks."""
    whole, partial = defaultdict(list), defaultdict(list)
    for photo in photos:
        for form in {photo.casefold(), _stem(photo).casefold()}:
            whole[form].append(photo)
            for tail in _tails(form):
                partial[tail].append(photo)
    owners, lacking = defaultdict[str, set[str]](set), []
    for plant in plants:
        for entry in plant.photos:
            path = entry.replace("\\", "/").casefold()
            # The sheet's path may start above the folder that was given, or below it.
            found = next((whole[t] for t in _tails(path) if t in whole), partial.get(path, []))
            found = [photo for photo in found if photo.endswith(entry)] or found
            if not found:
                lacking.append(plant)
            for photo in found:
                # A name that fits several photos settles none of them.
                owners[photo] |= {plant.id} if len(found) == 1 else {plant.id, ""}
    return owners, lacking


def _flag_copies(matches: dict[str, Match], photos: Sequence[Clues]) -> dict[str, Match]:
    twins = defaultdict(list)
    for photo in photos:
        if photo.digest and matches[photo.name].plant is not None:
            twins[photo.digest].append(photo.name)
    for names in twins.values():
        shared, seen = len({matches[name].plant for name in names}) > 1, set()
        for name in names:
            match = matches[name]
            extra = ("identical_photo",) * shared + ("copy",) * (match.plant in seen)
            matches[name] = Match(plant=match.plant, flags=match.flags + extra)
            seen.add(match.plant)
    return matches


def _namesakes(matches: dict[str, Match], key: Callable[[str], object]) -> list[str]:
    """A note on photos that may be one photo saved twice."""
    names = [name for name, match in matches.items() if match.plant and "copy" not in match.flags]
    uses = Counter(map(key, names))
    twins = [name for name in names if uses[key(name)] > 1]
    return [f"These photos share a name, and each is counted: {some(twins)}."] if twins else []


def _no_barcode(photo: Clues) -> tuple[str, ...]:
    return ("no_barcode",) if photo.barcodes is not None and not photo.barcodes else ()


def match_to_sheet(plants: list[Plant], photos: Sequence[Clues], notes: list[str]) -> Roster:
    known = _KnownIds(plants)
    listed, lacking = _listed(plants, [photo.name for photo in photos])
    with_list = {plant.id for plant in plants if plant.photos}
    matches, near_misses = {}, set()
    for photo in photos:
        carried = [text for text in (photo.exif_id, *(photo.barcodes or ())) if text]
        # The photo column outranks file names, which a camera may have numbered.
        named = listed.get(photo.name) or known.in_name(photo.name) - with_list
        claims = named.union(*map(known.spelled, carried))
        flags = _no_barcode(photo)
        foreign = photo.barcodes and not any(map(known.spelled, photo.barcodes))
        if len(claims) == 1 and not foreign:
            matches[photo.name] = Match(plant=claims.pop(), flags=flags)
        else:
            problem = "conflicting_id" if claims else "unmatched"
            matches[photo.name] = Match(plant=None, flags=(*flags, problem))
            near_misses |= claims or known.starting(photo.name)
    incomplete = list(dict.fromkeys(plant.id for plant in lacking))
    matches = _flag_copies(matches, photos)
    return Roster(
        plants=plants,
        matches=matches,
        incomplete=incomplete,
        near_misses=sorted(near_misses),
        notes=notes
        + _namesakes(matches, lambda name: (matches[name].plant, PurePosixPath(name).stem)),
    )


def match_by_folder(photos: Sequence[Clues]) -> Roster:
    """Without a sheet, a photo is a plant and its folder the cultivar."""
    stems = Counter(_stem(photo.name) for photo in photos)
    plants: dict[str, Plant] = {}
    matches, folders = {}, defaultdict(set)
    for photo in photos:
        path_id = _stem(photo.name) if stems[_stem(photo.name)] == 1 else photo.name
        first, *others = photo.barcodes or [path_id]
        folder = PurePosixPath(photo.name).parent
        control = next(filter(means_control, folder.parts), None)
        plant = Plant(id=first, cultivar=folder.name or None, treatment=control)
        if not control:
            folders[folder.name].add(folder)
        if others or plants.setdefault(plant.id, plant) != plant:
            matches[photo.name] = Match(plant=None, flags=("conflicting_id",))
        else:
            matches[photo.name] = Match(plant=plant.id, flags=_no_barcode(photo))
    matches = _flag_copies(matches, photos)
    notes = _namesakes(matches, _stem)
    if pooled := [name for name, paths in folders.items() if len(paths) > 1]:
        notes.append(
            f"Folders of the same name are pooled as one cultivar: {some(pooled)}. If they are "
            "different treatments, count each by itself or list the plants with --sheet."
        )
    return Roster(plants=list(plants.values()), matches=matches, notes=notes)
