"""From photos to one row per plant."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from rootknot.analysis.rules import Rules
from rootknot.assay import Assay
from rootknot.sheets.roster import Plant, Roster
from rootknot.traits import flags
from rootknot.traits.trait import Trait, plant_amount

Row = dict[Any, Any]


def _value(trait: Trait, photos: list[Row], rules: Rules) -> float:
    if trait.weighted_by is None:
        return plant_amount([photo[trait.name] for photo in photos], rules.several)
    pairs = [(p[trait.name], p[trait.weighted_by]) for p in photos if p[trait.weighted_by] > 0]
    return sum(v * w for v, w in pairs) / sum(w for _, w in pairs) if pairs else np.nan


def _from_photos(photos: list[Row], assay: Assay, rules: Rules, incomplete: bool) -> Row:
    pieces = rules.several != "views"
    photos = [photo for photo in photos if "copy" not in flags.split(photo["flags"])]
    kept = [photo for photo in photos if photo["reviewed"] != "excluded"]
    counted = [photo for photo in kept if not np.isnan(photo[assay.name])]
    if pieces and len(counted) < len(kept):  # a sum without one piece would pass for the whole
        counted = []
    found = {flag for photo in counted or photos for flag in flags.split(photo["flags"])}
    if not counted:
        return {"photos": 0, "reviewed": "", "flags": found or {"no_photo"}}
    if pieces and (incomplete or len(kept) < len(photos)):
        found.add("piece_missing")
    row = {t.name: _value(t, counted, rules) for t in assay.traits if t.measure and t.of_plants}
    states = {photo["reviewed"] for photo in counted}
    return row | {
        "photos": len(counted),
        "photo": counted[0]["photo"],
        "reviewed": states.pop() if len(states) == 1 else "edited",
        "flags": found,
    }


def _row(plant: Plant, measured: Row, assay: Assay) -> Row:
    design = {
        name: getattr(plant, name) or ""
        for name in ("trial", "date", "cultivar", "treatment", "block")
    }
    if plant.fate == "dead" or (plant.fate and "no_photo" in measured["flags"]):
        measured["flags"] = measured["flags"] - {"no_photo"} | {plant.fate}
    listed = {t.name: plant.values[t.in_sheet] for t in assay.traits if t.in_sheet in plant.values}
    return {"key": plant.key, "plant": plant.id} | design | listed | measured


def plant_table(photos: pd.DataFrame, roster: Roster, rules: Rules, assay: Assay) -> pd.DataFrame:
    """The plants' traits and sets of flags, without classes. A name that is not given is ''.

    `photo` is the first counted photo of each plant.
    """
    of_plant = defaultdict(list)
    for photo in photos.to_dict("records"):
        of_plant[roster.matches[photo["photo"]].plant].append(photo)
    incomplete = {*roster.incomplete, *roster.near_misses}
    plants = pd.DataFrame(
        _row(p, _from_photos(of_plant[p.key], assay, rules, p.key in incomplete), assay)
        for p in roster.plants
    )
    lacking = ["photo", *(trait.name for trait in assay.traits if trait.of_plants)]
    plants = plants.assign(**{name: np.nan for name in lacking if name not in plants})
    plants = assay.with_derived(plants, of_plants=True)
    # A product that stunts its roots must stand out against the others.
    alike = ["trial"] if rules.treated else ["trial", "treatment"]
    for flag in assay.flags:
        for _, together in plants.groupby(alike) if flag.on_plants else ():
            assert flag.on_plants is not None
            add_flag(together[flag.on_plants(together)], flag.name)
    return plants


def add_flag(plants: pd.DataFrame, name: str) -> None:
    """Flags these plants. A selection shares its sets of flags with the whole table."""
    for found in plants["flags"]:
        found.add(name)
