"""Work out which plant of the sheet is on each photo."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath
from urllib.parse import unquote

from rootknot.errors import RootknotError, abbreviate
from rootknot.options import TrialOptions
from rootknot.sheets.folder_levels import with_folder_design
from rootknot.sheets.photo_names import ENDING, stem, tails, trials_named
from rootknot.sheets.roster import Clues, Match, Plant, Roster, flag_copies
from rootknot.sheets.sheet import Sheet
from rootknot.sheets.words import names_a_trial


def _parts(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|\d+", name.casefold()))


class _KnownPlants:
    """Finds the keys of the plants that a text names."""

    def __init__(self, plants: Sequence[Plant]) -> None:
        self._exact, self._folded = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        self._in_parts: dict[tuple[str, ...], set[str]] = {}
        for plant in plants:
            self._exact[plant.id].add(plant.key)
            self._folded[plant.id.casefold()].add(plant.key)
            self._in_parts.setdefault(_parts(plant.id), set()).add(plant.key)
        self._trial_of = {plant.key: plant.trial for plant in plants}
        self._date_of = {plant.key: plant.date for plant in plants}
        self._dates = set(self._date_of.values()) - {None}
        trials = {plant.trial for plant in plants if plant.trial}
        self._trials_in = cache(lambda folders: trials_named(folders, trials))

    def spelled(self, text: str) -> set[str]:
        return self._exact.get(text) or self._folded.get(text.strip().casefold(), set())

    def in_name(self, photo: str) -> set[str]:
        for tail in tails(stem(photo)):
            for end in range(len(tail), 0, -1):
                if (found := self.spelled(tail[:end])) and (
                    end == len(tail) or ENDING.fullmatch(tail, end)
                ):
                    return found
        return set()

    def starting(self, photo: str) -> set[str]:
        """The longest ID that the name starts with, however it is punctuated."""
        parts = _parts(PurePosixPath(photo).stem)
        starts = (parts[:end] for end in range(len(parts), 0, -1))
        return next((self._in_parts[start] for start in starts if start in self._in_parts), set())

    def in_its_trial(self, photo: Clues, keys: set[str], among_photos: bool = False) -> set[str]:
        """Those of the plants that belong to the trial, and the date, of the photo's folder."""
        if photo.date and self._dates and (len(keys) > 1 or among_photos or photo.date_folder):
            keys = {key for key in keys if self._date_of.get(key) in (photo.date, None)}
        folders = PurePosixPath(photo.name).parent.parts
        # A folder such as '2' or '2026-01-10' may choose between plants, but not rule one out.
        trials = self._trials_in(tuple(filter(names_a_trial, folders)))
        if not trials and (len(keys) > 1 or among_photos):
            trials = self._trials_in(folders) or self._trials_in((photo.top_folder,))
        return {key for key in keys if not trials or self._trial_of.get(key) in {*trials, None}}

    def refuse_if_repeated(self, photo: str, keys: set[str]) -> None:
        dates = sorted({date for key in keys if (date := self._date_of.get(key))})
        if len(dates) > 1 and any(keys <= own for own in self._exact.values()):
            raise RootknotError(
                f"{photo} could be of {abbreviate(sorted(keys))}. Put each date's photos in a "
                f"folder that is named after it ({abbreviate(dates)}), or list them in the "
                "sheet's 'photo' column."
            )
        trials = sorted({str(self._trial_of[key]) for key in keys if key})
        if len(trials) > 1 and keys in self._exact.values():
            raise RootknotError(
                f"{photo} could be of {abbreviate(sorted(keys))}. Put each trial's photos in a "
                f"folder that is named after it: {abbreviate(trials)}."
            )


def _comparable(path: str) -> str:
    """A path from a sheet or a disk. Windows writes a time's colons as underscores."""
    return path.replace("\\", "/").replace(":", "_").casefold()


def _entries(plant: Plant) -> list[str]:
    """The plant's listed photos. An Android URI ends with the file's path, or is useless."""
    paths = [(e, unquote(e).replace("primary:", "/") if "://" in e else e) for e in plant.photos]
    return [path for entry, path in paths if "://" not in entry or PurePosixPath(path).suffix]


def _listed(
    plants: Sequence[Plant], photos: Sequence[Clues], known: _KnownPlants
) -> tuple[dict[str, set[str]], list[str]]:
    """The plants that the photo column gives each photo, and those with a photo that it lacks."""
    whole, partial, numbered = defaultdict(list), defaultdict(list), defaultdict(list)
    for photo in photos:
        for form in {_comparable(photo.name), _comparable(stem(photo.name))}:
            whole[form].append(photo)
            for tail in tails(form):
                partial[tail].append(photo)
        if number := re.fullmatch(r"\D+0*(\d+)", PurePosixPath(photo.name).stem):
            numbered[number[1]].append(photo)  # people note 4101 for IMG_4101.JPG
    owners, lacking = defaultdict[str, set[str]](set), []
    for plant in plants:
        for entry in _entries(plant):
            path = _comparable(entry)
            # The sheet's path may start above the folder that was given, or below it.
            found = next((whole[t] for t in tails(path) if t in whole), partial.get(path))
            found = found or numbered.get(path.lstrip("0"), [])
            found = [
                photo for photo in found if known.in_its_trial(photo, {plant.key}, len(found) > 1)
            ]
            found = [photo for photo in found if photo.name.endswith(entry)] or found
            if not found:
                lacking.append(plant.key)
            # A name that fits several pictures settles none of them.
            settled = len({photo.picture or photo.name for photo in found}) == 1
            for photo in found:
                owners[photo.name] |= {plant.key} if settled else {plant.key, ""}
    return owners, list(dict.fromkeys(lacking))


def match_to_sheet(sheet: Sheet, photos: Sequence[Clues], options: TrialOptions) -> Roster:
    known, plants = _KnownPlants(sheet.plants), sheet.plants
    listed, lacking = _listed(plants, photos, known)
    with_list = {plant.key for plant in plants if _entries(plant)}
    matches, near_misses = {}, set()
    for photo in photos:
        carried = [text for text in (photo.exif_id, *(photo.barcodes or ())) if text]
        # The photo column outranks file names, which a camera may have numbered.
        named = listed.get(photo.name) or known.in_name(photo.name) - with_list
        claims = known.in_its_trial(photo, named.union(*map(known.spelled, carried)))
        foreign = photo.barcodes and not any(map(known.spelled, photo.barcodes))
        if len(claims) == 1 and not foreign:
            matches[photo.name] = Match(plant=claims.pop(), flags=photo.flags)
        else:
            known.refuse_if_repeated(photo.name, claims)
            problem = "conflicting_id" if claims else "unmatched"
            matches[photo.name] = Match(plant=None, flags=(*photo.flags, problem))
            if not claims or options.several == "pieces":
                near_misses |= claims or known.in_its_trial(photo, known.starting(photo.name))
    roster = Roster(
        plants=plants,
        matches=flag_copies(matches, photos),
        controls=sheet.controls,
        untreated=sheet.untreated,
        treatment_kind=sheet.treatment_kind,
        incomplete=lacking,
        near_misses=sorted(near_misses),
        notes=sheet.notes,
    )
    return with_folder_design(roster, photos, options)
