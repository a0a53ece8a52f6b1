"""From photos to one row per plant."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from rootknot.trial import flags
from rootknot.trial.columns import LEAF_CLASSES
from rootknot.trial.incidence import with_incidence
from rootknot.trial.matching import Roster
from rootknot.trial.rules import Rules

_SMALL_ROOT = 1 / 3  # of the median
_AMOUNTS = {
    "galls": ["galls", "model_galls", "root_area_px", "root_area_pct"],
    "leaves": [*LEAF_CLASSES, *(f"model_{name}" for name in LEAF_CLASSES)],
}
# What is averaged over a plant's photos, and the amount that weights it.
_MEANS = {"galls": {"galled_area_pct": "root_area_px", "median_gall_px": "galls"}, "leaves": {}}


def _combined(photos: list[Any], rules: Rules, incomplete: bool) -> dict[str, Any]:
    subject, pieces = rules.subject, rules.several != "views"
    photos = [photo for photo in photos if "copy" not in flags.split(photo.flags)]
    kept = [photo for photo in photos if photo.reviewed != "excluded"]
    counted = [photo for photo in kept if not np.isnan(getattr(photo, subject))]
    if pieces and len(counted) < len(kept):  # a sum without one piece would pass for the whole
        counted = []
    found = {flag for photo in counted or photos for flag in flags.split(photo.flags)}
    row: dict[str, Any] = dict.fromkeys([*_AMOUNTS[subject], *_MEANS[subject]], np.nan)
    row |= {"photos": len(counted), "reviewed": "", "photo": next((p.photo for p in counted), None)}
    if not counted:
        return row | {"flags": found or {"no_photo"}}
    if pieces and (incomplete or len(kept) < len(photos)):
        found.add("piece_missing")
    for name in _AMOUNTS[subject]:
        row[name] = sum(getattr(photo, name) for photo in counted) / (1 if pieces else len(counted))
    for name, weight in _MEANS[subject].items():
        pairs = [(getattr(p, name), getattr(p, weight)) for p in counted if getattr(p, weight) > 0]
        if pairs:
            row[name] = sum(value * share for value, share in pairs) / sum(s for _, s in pairs)
    states = {photo.reviewed for photo in counted}
    row["reviewed"] = states.pop() if len(states) == 1 else "edited"
    return row | {"flags": found}


def plant_table(photos: pd.DataFrame, roster: Roster, rules: Rules) -> pd.DataFrame:
    """Counts and flags, without classes. `photo` is the first counted photo of each plant."""
    of_plant = defaultdict(list)
    for photo in photos.itertuples():
        of_plant[photo.plant].append(photo)
    incomplete = {*roster.incomplete, *(roster.near_misses if rules.several == "pieces" else ())}
    plants = pd.DataFrame(
        {"plant": plant.id}
        | plant.model_dump(include={"cultivar", "treatment", "block", "root_weight"})
        | _combined(of_plant[plant.id], rules, plant.id in incomplete)
        for plant in roster.plants
    ).astype({"root_weight": float})
    if rules.subject == "leaves":
        return with_incidence(plants.assign(flags=plants["flags"].map(flags.joined)))
    # The share of the frame, unlike pixels, does not change with the camera's resolution.
    area = plants["root_area_pct"]
    small = area < _SMALL_ROOT * area.groupby(plants["treatment"].fillna("")).transform("median")
    plants["flags"] = [
        flags.joined(found | {"small_root"} if is_small else found)
        for found, is_small in zip(plants["flags"], small, strict=True)
    ]
    plants["galls_per_gram"] = plants["galls"] / plants["root_weight"].replace(0, np.nan)
    return plants
