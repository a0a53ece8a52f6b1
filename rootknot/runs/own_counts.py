"""Compare a model with a sheet of a lab's own counts or ratings."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from rootknot.analysis.plants import plant_table
from rootknot.analysis.ratings import predict_ratings
from rootknot.analysis.reliability import with_reliability
from rootknot.analysis.rules import Rules
from rootknot.errors import RootknotError, abbreviate
from rootknot.evaluation.fair_plants import distinct, unseen
from rootknot.evaluation.judging import COLUMNS, Judgement, predictions_of
from rootknot.options import TrialOptions
from rootknot.parallel import OnProgress
from rootknot.photos.finding import find_photos
from rootknot.results.corrections import Edits
from rootknot.results.reviewed import ReviewedResult
from rootknot.results.store import Store
from rootknot.runs.identifying import records_of, roster_of
from rootknot.runs.manifest import PhotoRecord, load_manifest
from rootknot.runs.outputs import is_ours
from rootknot.runs.tabulating import measure, photo_table
from rootknot.runs.tested import Comparison, Tested
from rootknot.sheets.roster import Roster
from rootknot.sheets.sheet import Sheet, Wanted, read_sheet
from rootknot.traits.from_sheet import RATING
from rootknot.traits.trait import Trait


def _read(options: TrialOptions, roles: Sequence[str], dates: bool) -> Sheet:
    assert options.sheet is not None
    sheet = read_sheet(options.sheet, options, Wanted(own_counts=roles, dates=dates))
    if not any(plant.values.keys() >= set(roles) for plant in sheet.plants) and not options.rating:
        raise RootknotError(
            f"{options.sheet} has no counts. It needs a column for each of: {', '.join(roles)}. "
            f"Name another header with --column {roles[0]}=HEADER, or ratings with --rating HEADER."
        )
    copied = sheet.is_our_own or any(f"model_{roles[0]}" in plant.other for plant in sheet.plants)
    if copied and not options.columns.keys() >= set(roles):
        if options.rating:
            plants = [
                p.model_copy(
                    update={"values": {n: v for n, v in p.values.items() if n not in roles}}
                )
                for p in sheet.plants
            ]
            return replace(sheet, plants=plants)
        raise RootknotError(
            f"{options.sheet} is a copy of rootknot's results, so '{sheet.headers[roles[0]]}' may "
            f"be the model's own count. Name your own with --column {roles[0]}=HEADER."
        )
    return sheet


def _paired(
    sheet: Sheet, store: Store, options: TrialOptions, progress: OnProgress
) -> tuple[list[PhotoRecord], Roster, Rules]:
    """Pairs the sheet's plants with photos. A results folder knows its plants already."""
    manifest = load_manifest(store) if store.manifest_file.exists() else None
    several = options.several or (manifest.rules.several if manifest else None)
    rules = Rules(scale=None, several=several)
    if manifest:
        ids = [plant.id for plant in manifest.roster.plants]
        known = {p.id: p for p in manifest.roster.plants if ids.count(p.id) == 1} | {
            p.key: p for p in manifest.roster.plants
        }
        if any(plant.key in known or plant.id in known for plant in sheet.plants):
            plants = [
                plant.model_copy(update={"trial": same.trial, "date": same.date})
                for plant in sheet.plants
                for same in [known.get(plant.key) or known.get(plant.id) or plant]
            ]
            return manifest.photos, manifest.roster.model_copy(update={"plants": plants}), rules
    records = (
        manifest.photos
        if manifest
        else records_of(find_photos([store.out], is_ours).photos, store.out, progress)
    )
    return (
        records,
        roster_of(records, sheet, options, store, progress, any(p.date for p in sheet.plants)),
        rules,
    )


def compare_counts(
    store: Store, tested: Tested, trait: Trait, options: TrialOptions, progress: OnProgress
) -> Comparison:
    assay = tested.assay.with_traits([RATING])
    by_class = trait.name == assay.name and len(tested.classes) > 1
    roles = tested.classes if by_class else [trait.name]
    sheet = _read(options, roles, assay.has_dates)
    records, roster, rules = _paired(sheet, store, options, progress)
    roster.require_matches(rules.several)
    notes, by_name = list(sheet.notes), {record.name: record for record in records}
    valued = {plant.key for plant in roster.plants if plant.values}
    photos = {
        plant: [
            (name, by_name[name].place.locate(store.out), by_name[name].digest or "")
            for name in names
        ]
        for plant, names in roster.photos_of_plants().items()
        if plant in valued
    }
    if blank := len(roster.plants) - len(valued):
        notes.append(f"{blank} plants are left out: the sheet has no number for them.")
    if lacking := sorted(valued - photos.keys()):
        notes.append(f"Plants left out, with no photo ({len(lacking)}): {abbreviate(lacking)}.")
    fair = unseen(photos, tested.trained_on, notes)
    listed = [photo for plant, own in photos.items() if plant in fair for photo in own]
    predictions, failures = predictions_of(listed, assay, tested.predict, "Counting", progress)
    found = {name: prediction for (name, _, _), prediction in zip(listed, predictions, strict=True)}
    fair = distinct(
        {p: [(d, found[n]) for n, _, d in own] for p, own in photos.items() if p in fair}, notes
    )
    if not fair:
        raise RootknotError(f"No plant is left to evaluate. {' '.join(notes)}")

    def uncorrected(name: str) -> ReviewedResult | None:
        """The model's own result, but for a photo that the user excluded."""
        correction, prediction = store.correction(by_name[name].digest or ""), found[name]
        reason = correction.of_file(name).edits.excluded if correction else None
        edits = Edits(excluded=reason) if reason else None
        return assay.reviewed(prediction, tested.classes, edits) if prediction else None

    roster = roster.model_copy(update={"plants": [p for p in roster.plants if p.key in fair]})
    measured = [(by_name[name], measure(uncorrected(name), assay)) for name in found]
    table = photo_table(measured, roster, assay)
    plants = with_reliability(plant_table(table, roster, rules, assay), assay)
    in_part = plants["flags"].map(lambda flags: not flags.isdisjoint({"piece_missing", "excluded"}))
    if partial := plants.loc[in_part, "key"].tolist():
        notes.append(f"Plants left out, lacking a piece ({len(partial)}): {abbreviate(partial)}.")
    rows = [
        (plant.key, name, plant.values[role], plants[role][number], role in plant.exceeded)
        for number, plant in enumerate(roster.plants)
        if plant.values.keys() >= set(roles) and not in_part[number]
        for name, role in zip(
            tested.classes if trait.name == assay.name else roles, roles, strict=True
        )
    ]
    counts = pd.DataFrame(rows, columns=[*COLUMNS, "exceeded"])
    if stopped := counts["exceeded"].sum():
        notes.append(
            f"{stopped} counts such as >100 are left out of the bias and error, "
            "and out of the classes unless they settle one."
        )
    else:
        del counts["exceeded"]
    agreement = None
    if options.rating:
        predicted = predict_ratings(plants, assay)
        agreement, rated = predicted.agreement, plants["rating"].count()
        notes += [predicted.note] if predicted.ratings.isna().all() else []
        if agreement and rated > agreement.plants:
            notes.append(
                f"{rated - agreement.plants} rated plants are left out: their photos are flagged."
            )
        if counts.empty:
            columns = plants["key"], "rating", plants["rating"], predicted.held_out
            counts = pd.DataFrame(
                dict(zip(["plant", "class", "rating", "predicted_rating"], columns, strict=True))
            )
    paths = [path for plant in fair for _, path, _ in photos[plant]]
    return Comparison(Judgement(counts, None, failures), paths, notes, ratings=agreement)
