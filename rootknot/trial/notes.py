"""The trial's warnings, in plain words."""

import pandas as pd

from rootknot.errors import some
from rootknot.trial import flags
from rootknot.trial.columns import MILDEWS, Subject
from rootknot.trial.matching import Roster

_OF_PHOTOS = {
    "unreadable": "Photos that cannot be read, and have no count",
    "no_root": "Photos with no root in them, and no count",
    "no_leaf": "Photos with no leaf found in them, and no incidence",
    "unmatched": "Unmatched photos, which fit no plant of the sheet",
    "conflicting_id": "Photos with conflicting IDs, which count for no plant",
    "no_barcode": "Photos with no readable barcode",
    "identical_photo": "Identical photos that stand for different plants",
    "copy": "Identical copies of a plant's photo, counted once",
    "not_counted": "Photos that a stopped run did not reach",
}
_OF_PLANTS = {
    "no_photo": "Plants without a photo, left out of the means",
    "fused": "Plants with fused galls, whose counts are lower bounds",
    "small_root": "Plants with far less root than the others",
}
_OF_CULTIVARS = {
    "fused_galls": "No class or rank, because fused galls make their counts too low",
    "doubtful_plants": "No class or rank, because it would rest on flagged photos",
    "no_plants": "No plant was scored",
    "unreplicated": "Results that rest on a single replicate",
}


def _listing(table: pd.DataFrame, column: str, wording: dict[str, str]) -> list[str]:
    rows = list(zip(table[column], map(flags.split, table["flags"].fillna("")), strict=True))
    named = {
        text: [name for name, found in rows if flag in found] for flag, text in wording.items()
    }
    return [f"{text} ({len(names)}): {some(names)}." for text, names in named.items() if names]


def photo_notes(photos: pd.DataFrame, plants: pd.DataFrame, roster: Roster) -> list[str]:
    notes = _listing(photos, "photo", _OF_PHOTOS) + _listing(plants, "plant", _OF_PLANTS)
    if roster.incomplete:
        notes.append(f"The sheet lists photos that were not found, for: {some(roster.incomplete)}.")
    poor = ("blurred", "underexposed", "overexposed", "too_small", "tangled", "cut_off")
    return notes + _listing(photos, "photo", {f: f"Photos flagged '{f}'" for f in poor})


def roster_notes(roster: Roster) -> list[str]:
    """What is known before any counting."""
    matches = roster.matches
    photos = pd.DataFrame(
        {"photo": list(matches), "flags": [flags.joined(m.flags) for m in matches.values()]}
    )
    pictured = {match.plant for match in matches.values()}
    lacking = [plant.id for plant in roster.plants if plant.id not in pictured]
    plants = pd.DataFrame({"plant": lacking, "flags": "no_photo"})
    return roster.notes + photo_notes(photos, plants, roster)


def cultivar_notes(cultivars: pd.DataFrame) -> list[str]:
    return _listing(cultivars, "cultivar", _OF_CULTIVARS)


def control_note(controls: pd.DataFrame, subject: Subject) -> list[str]:
    if (counts := controls[subject].dropna()).empty:
        return []
    if subject == "galls":
        found = f"They average {counts.mean():.1f} galls, with at most {counts.max():g}"
    else:
        found = f"{controls[MILDEWS].sum().sum() / counts.sum():.0%} of their leaves show mildew"
    return [
        f"Uninoculated controls ({len(counts)}) are left out of the means. {found}: "
        "that is the rate of false findings on your plants, unless they were contaminated."
    ]
