"""The user's choices for scoring a trial, checked against its plants before any detection."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from rootknot.errors import RootknotError, some
from rootknot.stored import Record
from rootknot.trial.columns import Subject
from rootknot.trial.matching import Roster
from rootknot.trial.scale import Scale
from rootknot.trial.sheet import means_control

Several = Literal["pieces", "views"]


class Rules(Record):
    subject: Subject = "galls"
    scale: Scale  # leaves have no use for it
    check: str | None = None
    controls: list[str] = []
    several: Several | None = None


def _spelled(wanted: str, names: Iterable[str | None], option: str, role: str) -> str:
    present = sorted({name for name in names if name})
    if wanted in present:
        return wanted
    for name in present:
        if name.casefold() == wanted.strip().casefold():
            return name
    choice = f"Choose from: {some(present, 30)}." if present else f"No plant has a {role}."
    raise RootknotError(f"{option} '{wanted}' is not a {role} of this trial. {choice}")


def require_matches(roster: Roster, several: Several | None) -> None:
    photos = defaultdict(list)
    for photo, match in roster.matches.items():
        if match.plant is not None and "copy" not in match.flags:
            photos[match.plant].append(photo)
    if not photos:
        raise RootknotError(
            f"No photo matches a plant. The plants are {some([p.id for p in roster.plants])}; "
            f"the photos are {some(list(roster.matches))}. Name each photo after its plant, "
            "or give the sheet a 'photo' column."
        )
    if several is None and (plant := next((p for p in photos if len(photos[p]) > 1), None)):
        raise RootknotError(
            f"The plant '{plant}' has several photos: {some(photos[plant])}. Add --several pieces "
            "if they show different parts of it, to be summed, or --several views if they show "
            "the same parts, to be averaged."
        )


def settle_rules(
    roster: Roster,
    subject: Subject,
    scale: Scale,
    check: str | None,
    control: str | None,
    several: Several | None,
) -> Rules:
    require_matches(roster, several)
    treatments = {plant.treatment for plant in roster.plants if plant.treatment}
    controls = set(filter(means_control, treatments))
    if control is not None:
        controls.add(_spelled(control, treatments, "--control", "treatment"))
    if check is not None:
        check = _spelled(check, (plant.cultivar for plant in roster.plants), "--check", "cultivar")
    elif scale.trait == "percent_of_check":
        raise RootknotError("This scale reads the percent of the check. Name it with --check.")
    return Rules(
        subject=subject, scale=scale, check=check, controls=sorted(controls), several=several
    )
