"""The trial's warnings, in plain words."""

from collections.abc import Iterable

import pandas as pd

from rootknot.analysis.columns import ALL
from rootknot.assay import Assay
from rootknot.errors import abbreviate
from rootknot.sheets.roster import Roster
from rootknot.thresholds import ANALYSIS
from rootknot.traits.flags import CULTIVAR_FLAGS, Flag, split

_OF_PLANTS_ONLY = {"no_photo", "dead", "missing", "piece_missing"}


def _listing(
    names: Iterable[str], flags: Iterable[Iterable[str]], listed: Iterable[Flag]
) -> list[str]:
    rows = [(name, set(found)) for name, found in zip(names, flags, strict=True)]
    return [
        f"{flag.heading} ({len(own)}): {abbreviate(own)}. {flag.advice}".rstrip()
        for flag in listed
        if flag.heading and (own := [name for name, found in rows if flag.name in found])
    ]


def _incomplete(roster: Roster) -> list[str]:
    lacking = abbreviate(roster.incomplete)
    return [f"The sheet lists photos that were not found, for: {lacking}."] if lacking else []


def flag_notes(
    photos: pd.DataFrame, plants: pd.DataFrame, roster: Roster, assay: Assay
) -> list[str]:
    known = assay.flag_named.values()
    of_plants = [flag for flag in known if flag.on_plants or flag.name in _OF_PLANTS_ONLY]
    notes = _listing(photos["photo"], map(split, photos["flags"]), known)
    return notes + _listing(plants["key"], plants["flags"], of_plants) + _incomplete(roster)


def roster_notes(roster: Roster, assay: Assay) -> list[str]:
    """The warnings that are known before any counting."""
    matches, known = roster.matches, assay.flag_named.values()
    pictured = {match.plant for match in matches.values()}
    lacking = {p.key: [p.fate or "no_photo"] for p in roster.plants if p.key not in pictured}
    notes = roster.notes + _listing(matches, (match.flags for match in matches.values()), known)
    return notes + _listing(lacking, lacking.values(), known) + _incomplete(roster)


def cultivar_notes(cultivars: pd.DataFrame, assay: Assay) -> list[str]:
    listed = [*CULTIVAR_FLAGS, assay.flag_named["reproduces"]]
    return [
        f"{treatment!s}: {note}" if treatment else note
        for treatment, own in cultivars.groupby("treatment", sort=False)
        for note in _listing(
            own["cultivar"].replace("", "its plants"), map(split, own["flags"]), listed
        )
    ]


def control_notes(controls: pd.DataFrame, assay: Assay) -> list[str]:
    if (counted := controls.dropna(subset=assay.name)).empty:
        return []
    return [
        f"Uninoculated controls ({len(counted)}) are left out of the means. "
        f"{assay.wording.in_controls(counted)}: that is the rate of false findings on your plants, "
        "unless they were contaminated."
    ]


def variance_notes(anova: pd.DataFrame) -> list[str]:
    """Says where the trials' errors differ too much to be pooled with a clear conscience."""
    residuals = anova[(anova["source"] == "residual") & (anova["trial"] != ALL)]
    spread = residuals.groupby(["treatment", "trait"], sort=False)["mean_square"].agg(
        ["min", "max"]
    )
    uneven = spread[spread["max"] > ANALYSIS.max_variance_ratio * spread["min"]]
    traits = abbreviate(list(uneven.index.unique("trait")))
    note = (
        f"The trials' residual variances differ much in {traits}, so read each trial by itself too."
    )
    return [note] if traits else []
