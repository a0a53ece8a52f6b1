"""The user's choices for scoring a trial, checked against its plants before any detection."""

from collections.abc import Iterable
from pathlib import Path

from rootknot.assay import Assay
from rootknot.errors import RootknotError, abbreviate
from rootknot.options import PhotoAggregation, TrialOptions
from rootknot.sheets.roster import Roster
from rootknot.sheets.words import SEPARATOR, may_mean_control, means_uninoculated, means_untreated
from rootknot.stored import Record
from rootknot.traits.scale import PERCENT_OF_CHECK, Scale, load_scale


class Rules(Record):
    scale: Scale | None  # without one there are no classes
    check: str | None = None
    controls: list[str] = []  # treatments that were not inoculated
    presumed_controls: list[str] = []  # those of them whose names do not say so
    untreated: list[str] = []  # treatments that the others are compared with
    several: PhotoAggregation | None = None
    compare_treatments: bool = False  # letters and tests go across treatments, not cultivars
    treated: list[str] = []  # treatments under which no plant has a class
    sheet_traits: dict[str, str] = {}  # headers, by the keys of their values
    rating: str | None = None  # a header
    pixels_per_mm: float | None = None  # of the photos in which no tag gives it

    def finding(self, assay: Assay) -> str:
        """The plant column that sums a plant up in a word."""
        return "resistance" if self.scale else assay.finding


def rating_scale(assay: Assay, path: Path | None) -> Scale | None:
    """Loads the user's scale, or else the assay's own."""
    if not (path := path or assay.scale):
        return None
    scale = load_scale(path)
    traits = [trait.name for trait in assay.traits if trait.of_disease] + [PERCENT_OF_CHECK]
    if scale.trait not in traits:
        raise RootknotError(f"The trait of the scale {path} must be one of: {', '.join(traits)}.")
    return scale


def _meant(wanted: str, names: Iterable[str | None], option: str, role: str) -> list[str]:
    """The names that the user means by `wanted`: itself, or those that it is a part of."""
    present, folded = sorted({name for name in names if name}), wanted.strip().casefold()
    found = [name for name in present if name == wanted]
    found = found or [name for name in present if name.casefold() == folded]
    if role == "treatment" and not found:
        parts = {name: name.casefold().split(SEPARATOR) for name in present}
        found = [name for name in present if folded in parts[name]]
        # A number stands beside its column's header or unit.
        found = found or [n for n in present if any(folded in part.split() for part in parts[n])]
    if not found:
        choice = (
            f"Choose from: {abbreviate(present, 30)}." if present else f"No plant has a {role}."
        )
        raise RootknotError(f"{option} '{wanted}' is not a {role} of this trial. {choice}")
    return found


def settle_rules(
    roster: Roster, options: TrialOptions, scale: Scale | None, sheet_traits: dict[str, str]
) -> Rules:
    roster.require_matches(options.several)
    treatments = {plant.treatment for plant in roster.plants if plant.treatment}
    controls, check = set(roster.controls), options.check
    named = _meant(options.control, treatments, "--control", "treatment") if options.control else []
    controls, presumed = controls.union(named), controls.difference(named)
    inoculated = [plant for plant in roster.plants if plant.treatment not in controls]
    treatments -= controls
    if check is not None:
        check = _meant(check, (plant.cultivar for plant in inoculated), "--check", "cultivar")[0]
    elif scale and scale.trait == PERCENT_OF_CHECK:
        raise RootknotError("This scale reads the percent of the check. Name it with --check.")
    if options.untreated is not None:
        untreated = _meant(options.untreated, treatments, "--untreated", "treatment")
    else:
        untreated = [t for t in treatments if any(map(means_untreated, t.split(SEPARATOR)))]
        untreated = untreated or sorted(treatments.intersection(roster.untreated))
    if len(untreated) == len(treatments):
        untreated = []
    one_cultivar = len({plant.cultivar for plant in inoculated}) == 1
    of_products = roster.treatment_kind == "product"
    compare = len(treatments) > 1 and bool(untreated or one_cultivar or of_products)
    unclear = sorted(t for t in treatments if any(map(may_mean_control, t.split(SEPARATOR))))
    if unclear and len(treatments) > 1 and not compare:
        raise RootknotError(
            f'Say what "{unclear[0]}" is. Add --control "{unclear[0]}" if its plants '
            f'were not inoculated, or --untreated "{unclear[0]}" if they were, but got no product.'
        )
    classless = compare and (untreated or roster.treatment_kind != "nematode")
    return Rules(
        scale=scale,
        check=check,
        controls=sorted(controls),
        presumed_controls=sorted(c for c in presumed if not means_uninoculated(c)),
        untreated=sorted(untreated),
        several=options.several,
        compare_treatments=compare,
        treated=sorted(treatments.difference(untreated)) if classless else [],
        sheet_traits=sheet_traits,
        rating=options.rating,
        pixels_per_mm=options.pixels_per_mm,
    )
