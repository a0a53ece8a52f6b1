"""Follow each plant through the dates on which it was scored.

In a roster with dates, each `Plant` is one plant on one date.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from rootknot.errors import RootknotError, abbreviate
from rootknot.sheets.dates import day_of
from rootknot.sheets.roster import Clues, Plant, Roster, flag_copies
from rootknot.sheets.rows import Sheet

_ROUND_DAYS = 3  # a large trial takes up to so long to score once
_DESIGN = ("trial", "treatment", "cultivar", "block")
Changes = dict[str, Plant]  # what each plant becomes, by its key


def _place(plant: Plant) -> tuple[str | None, ...]:
    return tuple(getattr(plant, name) for name in _DESIGN)


def _recurs(plants: Sequence[Plant]) -> bool:
    return len({(plant.trial, plant.id) for plant in plants}) < len(plants)


def _by_date(plants: Sequence[Plant]) -> dict[tuple[str | None, str], list[Plant]]:
    found = defaultdict(list)
    for plant in sorted(plants, key=lambda plant: day_of(plant.date or "day 0")):
        found[plant.trial, plant.date or ""].append(plant)
    return found


def _dated_by_photos(roster: Roster, photos: Sequence[Clues]) -> Roster:
    """Splits each plant by the dates of its photos."""
    known, matches = {plant.key: plant for plant in roster.plants}, dict(roster.matches)
    visits = defaultdict[str, Changes](dict)
    for photo in photos:
        if key := (match := matches[photo.name]).plant:
            visit = known[key].model_copy(update={"date": photo.date})
            visits[key][visit.key] = visit
            matches[photo.name] = match.model_copy(update={"plant": visit.key})
    changes = {
        "plants": [v for key, plant in known.items() for v in visits[key].values() or [plant]],
        "matches": flag_copies(matches, photos),
        "incomplete": [own for key in roster.incomplete for own in visits[key] or [key]],
        "near_misses": [own for key in roster.near_misses for own in visits[key] or [key]],
    }
    return roster.model_copy(update=changes)


def _without_mark(plants: Sequence[Plant], step: int) -> Changes:
    """Takes from each date's IDs the words that all of them start, or end, with."""
    changes = {}
    for own in _by_date(plants).values():
        words = [re.split(r"([-_ ./])", plant.id)[::step] for plant in own]
        alike = takewhile(
            lambda column: len(set(column)) == 1, zip(*(w[:-1] for w in words), strict=False)
        )
        shared = len(list(alike)) // 2 * 2  # whole words, each with its separator
        for plant, parts in zip(own, words, strict=True):
            changes[plant.key] = plant.model_copy(update={"id": "".join(parts[shared:][::step])})
    return changes


def _by_place(plants: Sequence[Plant]) -> Changes:
    """Gives each plant the first ID of its cultivar and block, where only one can stand there."""
    if any(len(set(map(_place, own))) < len(own) for own in _by_date(plants).values()):
        return {}
    first = dict[tuple[str | None, ...], str]()
    ordered = [plant for own in _by_date(plants).values() for plant in own]
    return {p.key: p.model_copy(update={"id": first.setdefault(_place(p), p.id)}) for p in ordered}


def _is_series(plants: Sequence[Plant]) -> bool:
    """Whether the IDs recur, each for one plant."""
    places = {(plant.trial, plant.id, _place(plant)) for plant in plants}
    distinct = len({plant.key for plant in plants}) == len(plants)
    return distinct and len(places) == len({place[:2] for place in places}) < len(plants)


def _linked(plants: Sequence[Plant], by_place: bool, notes: list[str]) -> Changes:
    """Recognises plants that have another ID on each date."""
    ways: list[Callable[[], Changes]] = [
        lambda: _without_mark(plants, -1),
        lambda: _without_mark(plants, 1),
    ]
    for way in ways + [lambda: _by_place(plants)] * by_place:
        if _is_series(list((changes := way()).values())):
            ((trial, name), _), *_ = Counter(
                (p.trial, p.id) for p in changes.values()
            ).most_common()
            same = [p.id for p in plants if (p.trial, changes[p.key].id) == (trial, name)]
            notes.append(
                f"IDs such as {abbreviate(same)} are taken for one plant on several dates. "
                'If they are different plants, name the dates with --column "trial=HEADER".'
            )
            return changes
    return {}


def _in_rounds(plants: Sequence[Plant], notes: list[str]) -> Changes:
    """Joins neighbouring days on which different plants were scored."""
    changes, ids, start = Changes(), set[str](), None
    for (trial, date), own in sorted(_by_date(plants).items(), key=lambda item: item[0][0] or ""):
        near = start and start[0] == trial and day_of(date) - day_of(start[1]) <= _ROUND_DAYS
        if start and near and ids.isdisjoint(plant.id for plant in own):
            changes |= {p.key: p.model_copy(update={"date": start[1]}) for p in own}
            notes.append(f"The plants of {date} are scored with the others of {start[1]}.")
        else:
            ids, start = set(), (trial, date)
        ids.update(plant.id for plant in own)
    return changes


def _changed(roster: Roster, changes: Mapping[str, Plant]) -> Roster:
    return roster.with_plants([changes.get(plant.key, plant) for plant in roster.plants])


def _completed(plants: Sequence[Plant]) -> list[Plant]:
    """Lists each plant on every date of its trial, so that a gap shows."""
    dates, own = defaultdict(list), defaultdict[tuple[str | None, str], list[Plant]](list)
    for trial, date in _by_date([plant for plant in plants if plant.date]):
        dates[trial].append(date)
    for plant in plants:
        own[plant.trial, plant.id].append(plant)
    completed = []
    for (trial, name), visits in own.items():
        if len(set(map(_place, visits))) > 1:
            raise RootknotError(
                f"The plant '{name}' has another cultivar, treatment or block on some of its dates."
            )
        absent = visits[0].model_copy(update={"values": {}, "photos": ()} if visits[0].date else {})
        listed = {visit.date: visit for visit in visits}
        completed += [
            listed.get(d) or absent.model_copy(update={"date": d}) for d in dates[trial]
        ] or visits
    return completed


def _undated(plants: Sequence[Plant]) -> list[Plant]:
    return [plant.model_copy(update={"date": None}) for plant in plants]


def with_photos_dates(sheet: Sheet, photos: Sequence[Clues]) -> Sheet:
    """Drops the sheet's dates where they are of something else, such as sowing."""
    folders = {photo.date for photo in photos if photo.date_folder}
    other = len(folders) > 1 and folders.isdisjoint(plant.date for plant in sheet.plants)
    return (
        replace(sheet, plants=_undated(sheet.plants))
        if other and not _recurs(sheet.plants)
        else sheet
    )


def with_series(roster: Roster, photos: Sequence[Clues]) -> Roster:
    """Gives the plants their dates, if the trial was scored on several. Else they have none."""
    notes, as_given = list(roster.notes), roster
    in_sheet = any(plant.date for plant in roster.plants)
    if not in_sheet:
        roster = _dated_by_photos(roster, photos)
    # A camera dates every name, so names alone make no series of plants that may be different.
    meant = in_sheet or any(photo.date_folder for photo in photos)
    if not _recurs(dated := [plant for plant in roster.plants if plant.date]):
        roster = _changed(roster, _linked(dated, meant, notes))
    roster = _changed(roster, _in_rounds([p for p in roster.plants if p.date], notes))
    dated = [plant for plant in roster.plants if plant.date]
    crossed = len({(p.date, _place(p)) for p in dated}) > len(set(map(_place, dated)))
    if not (_recurs(dated) or (meant and crossed)):
        return as_given.with_plants(_undated(as_given.plants))
    undated = {plant.key for plant in roster.plants if not plant.date}
    if lost := [name for name, match in roster.matches.items() if match.plant in undated]:
        raise RootknotError(
            f"The trial has several dates, but these photos have none: {abbreviate(lost)}. "
            "Put each into the folder of its date."
        )
    if not _recurs(dated):
        notes.append(
            "No plant has the same ID on two dates, so there is no AUDPC, and the plant table "
            "has the plants of the last date. Give a plant one name on all dates."
        )
    plants = _completed(roster.plants) if _recurs(dated) else roster.plants
    return roster.model_copy(update={"plants": plants, "notes": notes})
