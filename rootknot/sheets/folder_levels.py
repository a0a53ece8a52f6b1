"""What the folders above a photo stand for: a cultivar, block, trial, treatment or control."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from rootknot.errors import abbreviate
from rootknot.options import TrialOptions
from rootknot.sheets import words
from rootknot.sheets.roster import Clues, Plant, Roster


@dataclass
class Levels:
    names: list[str]  # those of no known kind; the last is the cultivar
    control: str | None = None
    treatment: str | None = None
    block: str | None = None
    trial: str | None = None


def _levels(
    folder: PurePosixPath, of_treatments: Collection[int], options: TrialOptions, lone_trials: bool
) -> Levels:
    levels, trials = Levels([]), []
    check, control, untreated = (
        (n or "").casefold() for n in (options.check, options.control, options.untreated)
    )
    for depth, part in enumerate(folder.parts):
        if part.casefold() == control or (
            words.means_control(part) and part.casefold() not in (check, untreated)
        ):
            levels.control = part
        elif depth in of_treatments:
            levels.treatment = part
        elif words.names_a_block(part):
            levels.block = part
        elif not words.names_a_plant(part):
            levels.names.append(part)
    for part in levels.names.copy():  # a lone '2025' or 'Spring' is a cultivar
        others = len(levels.names) > 1 or levels.control or levels.treatment
        if words.names_a_trial(part) and (others or lone_trials):
            levels.names.remove(part)
            trials.append(part)
    levels.trial = " ".join(trials) or None
    return levels


def levels_of(photos: Collection[str], options: TrialOptions) -> dict[PurePosixPath, Levels]:
    """Reads the folder of each photo. Those beside a folder of untreated plants are treatments."""
    folders = sorted({PurePosixPath(photo).parent for photo in photos})
    of_treatments = {
        depth
        for folder in folders
        for depth, part in enumerate(folder.parts)
        if words.means_untreated(part) or part.casefold() == (options.untreated or "").casefold()
    }
    levels = {f: _levels(f, of_treatments, options, options.sheet is not None) for f in folders}
    if len({own.trial for own in levels.values()} - {None}) < 2:
        for own in levels.values():
            own.trial = None
    return levels


def _splits(plants: Collection[Plant], level_of: dict[str, object]) -> bool:
    """Whether the levels divide the plants of a cultivar, other than its blocks do."""
    in_group, in_block = defaultdict(set), defaultdict(set)
    for plant in (plant for plant in plants if plant.key in level_of):
        in_group[plant.trial, plant.treatment, plant.cultivar].add(level_of[plant.key])
        in_block[plant.trial, plant.block].add(level_of[plant.key])
    return all(any(len(own) > 1 for own in found.values()) for found in (in_group, in_block))


def with_folder_design(roster: Roster, photos: Sequence[Clues], options: TrialOptions) -> Roster:
    """Adds to a sheet's plants what only their photos' folders say: controls, and trials."""
    levels = levels_of([photo.undated for photo in photos], options)
    of_plant = {
        key: levels[PurePosixPath(photo.undated).parent]
        for photo in photos
        if (key := roster.matches[photo.name].plant)
    }
    apart = {key for key, own in of_plant.items() if own.control}
    mixed = {p.treatment for p in roster.plants if p.key in of_plant and p.key not in apart}
    trials: dict[str, object] = {key: own.trial for key, own in of_plant.items() if own.trial}
    by_folder = not any(plant.trial for plant in roster.plants) and _splits(roster.plants, trials)
    plants, controls = [], set(roster.controls)
    for plant in roster.plants:
        changes = {"trial": trials.get(plant.key)} if by_folder else {}
        if plant.key in apart and plant.treatment in mixed - controls:
            controls.add(
                treatment := words.with_part(plant.treatment, str(of_plant[plant.key].control))
            )
            changes["treatment"] = treatment
        plants.append(plant.model_copy(update=changes))
    keys = {old.key: new.key for old, new in zip(roster.plants, plants, strict=True)}
    rest: dict[str, object] = {
        keys[k]: "/".join(filter(None, [*own.names, own.treatment]))
        for k, own in of_plant.items()
        if k not in apart
    }
    notes, folders = roster.notes, sorted(set(map(str, rest.values())))
    if len(folders) <= len(rest) / 2 and _splits(plants, rest):
        notes = [
            *notes,
            f"The photos of a cultivar lie in different folders: {abbreviate(folders)}. They are "
            "averaged. If those are treatments or trials, give the sheet a column that says so.",
        ]
    changed = {"controls": sorted(controls), "notes": notes}
    return roster.with_plants(plants).model_copy(update=changed)
