"""Without a sheet, a photo is a plant, and its folders give its cultivar, block and trial."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from rootknot.errors import RootknotError, abbreviate
from rootknot.options import TrialOptions
from rootknot.sheets import words
from rootknot.sheets.folder_levels import Levels, levels_of
from rootknot.sheets.photo_names import ANY_PART, NAMED_PART, stem
from rootknot.sheets.roster import Clues, Match, Plant, Roster, flag_copies
from rootknot.sheets.spellings import one_spelling


def _refuse_unread_levels(levels: dict[PurePosixPath, Levels], notes: list[str]) -> None:
    """Refuses to pool folders that a level of unknown meaning keeps apart."""
    paths = {folder: own.names for folder, own in levels.items() if own.names and not own.control}
    homes = defaultdict[str, dict[tuple[str, ...], PurePosixPath]](dict)
    for folder, names in paths.items():
        homes[names[-1]][tuple(names[:-1])] = folder
    for cultivar, own in homes.items():
        if len(own) > 1:
            raise RootknotError(
                f"The folders {abbreviate([str(f) for f in own.values()])} would be pooled as one "
                f"cultivar, '{cultivar}'. List the plants with their cultivars and treatments in "
                "a --sheet, or count each of the upper folders by itself."
            )
    above = [set(names[:-1]) for names in paths.values()] or [set()]
    if unread := sorted(set.union(*above) - set.intersection(*above)):
        notes.append(
            f"Each photo's own folder is read as its cultivar, and the folders above them as mere "
            f"groups: {abbreviate(unread)}. If they are more, list the plants in a --sheet."
        )


def _plant_ids(photos: Sequence[Clues], options: TrialOptions, notes: list[str]) -> dict[str, str]:
    """Each photo's plant: its path, without an ending that marks one of several photos."""
    pictures = defaultdict(set)
    for photo in photos:
        pictures[stem(photo.name)].add(photo.picture or photo.name)
    ids = {p.name: s if len(pictures[s := stem(p.name)]) == 1 else p.name for p in photos}

    def without(ending: str) -> dict[str, str]:
        cut = {n: re.sub(rf"(?<=[^/])({ending})$", "", i, flags=re.I) for n, i in ids.items()}
        uses = Counter(cut[name] for name in {i: n for n, i in ids.items()}.values())
        return {name: base if uses[base] > 1 else ids[name] for name, base in cut.items()}

    plants = without(ANY_PART if options.several else NAMED_PART)
    for name in plants:
        if words.names_a_plant((folder := PurePosixPath(name).parent).name):
            plants[name] = str(folder)
    if not options.several:
        if alike := [n for n, base in without("_[a-d]").items() if base != ids[n]]:
            notes.append(
                f"These photos are counted as different plants: {abbreviate(alike)}. If they are "
                "pieces or views of one, add --several."
            )
        return plants
    numbered = without(r"[-_ ]\d\d?|(?<=\d)[a-h]|[-_ ][a-z]")
    if unclear := [name for name, base in numbered.items() if base != ids[name] == plants[name]]:
        raise RootknotError(
            f"The names do not tell whether these photos are of one plant: {abbreviate(unclear)}. "
            "End the names of a plant's photos with _piece1, _piece2 and so on, or list them in "
            "the 'photo' column of a --sheet."
        )
    return plants


def match_by_folder(photos: Sequence[Clues], options: TrialOptions) -> Roster:
    notes: list[str] = []
    levels = levels_of([photo.undated for photo in photos], options)
    named = {folder: own.names[-1] for folder, own in levels.items() if own.names}
    for folder, name in one_spelling(named, "cultivar", options.distinct, notes).items():
        levels[folder].names[-1] = name
    _refuse_unread_levels(levels, notes)
    plants: dict[str, Plant] = {}
    matches, by_date = {}, defaultdict(list)
    for photo in (photo for photo in photos if not photo.barcodes):
        by_date[photo.date_folder].append(replace(photo, name=photo.undated))
    path_ids = {date: _plant_ids(own, options, notes) for date, own in by_date.items()}
    for photo in photos:
        first, *others = photo.barcodes or [path_ids[photo.date_folder][photo.undated]]
        own = levels[PurePosixPath(photo.undated).parent]
        plant = Plant(
            id=first,
            trial=own.trial,
            cultivar=own.names[-1] if own.names else own.control,
            block=own.block,
            treatment=words.SEPARATOR.join(filter(None, [own.treatment, own.control])) or None,
        )
        if others or plants.setdefault(plant.key, plant) != plant:
            matches[photo.name] = Match(plant=None, flags=("conflicting_id",))
        else:
            matches[photo.name] = Match(plant=plant.key, flags=photo.flags)
    return Roster(
        plants=list(plants.values()),
        matches=flag_copies(matches, photos),
        controls=sorted(
            {words.with_part(own.treatment, own.control) for own in levels.values() if own.control}
        ),
        notes=notes,
    )
