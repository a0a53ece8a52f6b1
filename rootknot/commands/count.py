"""`count` and `leaves`: photos to predictions to traits to analysis to reports."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Unpack

from rootknot.analysis.checks import refuse_galled_controls
from rootknot.analysis.notes import roster_notes
from rootknot.analysis.rules import rating_scale, settle_rules
from rootknot.assay import Assay
from rootknot.assays import ASSAYS, model_for
from rootknot.detection.predictor import prediction_key
from rootknot.errors import RootknotError
from rootknot.evaluation.validation import validation_sentence
from rootknot.models.devices import choose_device
from rootknot.models.model_file import Model
from rootknot.options import AnyPath, CountKeywords, CountOptions, OnNotes, unheard
from rootknot.parallel import OnProgress, quietly
from rootknot.photos.finding import as_text, find_photos
from rootknot.reports.report import About, Report
from rootknot.results.store import Store
from rootknot.runs.detecting import detect_missing
from rootknot.runs.following import follow_corrections
from rootknot.runs.identifying import records_of, roster_of, wanted_from_sheet
from rootknot.runs.manifest import Manifest, last_finished
from rootknot.runs.outputs import destination, is_ours
from rootknot.runs.replacing import refuse_if_failed, refuse_if_poorer
from rootknot.runs.reporting import write_reports
from rootknot.runs.tabulating import build_report
from rootknot.sheets.sheet import read_sheet
from rootknot.stored_path import StoredPath


def _plan(
    assay: Assay, model: Model, options: CountOptions, progress: OnProgress, warn: OnNotes
) -> tuple[Store, Manifest]:
    """Reads the photos and the sheet, and refuses whatever is wrong before any counting."""
    found, scale = find_photos(options.paths, is_ours), rating_scale(assay, options.scale)
    if "pixels_per_mm" not in assay.trait_named and (
        options.working_scale or options.pixels_per_mm
    ):
        raise RootknotError(f"The scales of a photo do not apply to {assay.name}.")
    if options.validation and scale is None:
        raise RootknotError("A validation is of classes. Add the --scale that you evaluated with.")
    folder, extra_output = destination(options.paths[0], options.out, options.sheet)
    key = prediction_key(model, options.working_scale)
    if options.device != "auto":
        choose_device(options.device)
    validation = (
        options.validation and scale and validation_sentence(options.validation, key, scale, assay)
    )
    store, records = Store(folder), records_of(found.photos, folder, progress)
    if earlier := last_finished(store):
        refuse_if_poorer(store, earlier, assay, options, records)
    wanted = wanted_from_sheet(assay, records, folder)
    sheet = read_sheet(options.sheet, options, wanted) if options.sheet else None
    roster = roster_of(records, sheet, options, store, progress, assay.has_dates)
    rules = settle_rules(roster, options, scale, sheet.traits if sheet else {})
    if sheet:
        roles = ", ".join(f"{role} from '{header}'" for role, header in sheet.headers.items())
        plants = {(plant.trial, plant.id) for plant in roster.plants}
        warn([f"Read {len(plants)} plants: {roles}.", *roster_notes(roster, assay)])
    info = model.info
    return store, Manifest(
        assay_name=assay.name,
        paths=[as_text([str(path)]) for path in options.paths],
        options={name: [as_text([v]) for v in own] for name, own in options.decisive().items()},
        finished=False,
        photos=records,
        roster=roster,
        rules=rules,
        about=About(
            version("rootknot"),
            model.name,
            info.provenance,
            info.threshold,
            options.working_scale,
            validation or None,
        ),
        classes=info.classes,
        trained_on=info.trained_on,
        key=key,
        overlays=options.overlays,
        extra_output=StoredPath.of(extra_output, folder) if extra_output else None,
        notes=found.notes,
    )


def _run(assay: Assay, options: CountOptions, progress: OnProgress, warn: OnNotes) -> Report:
    model = model_for(assay, options.model)
    store, manifest = _plan(assay, model, options, progress, warn)
    with store.writing():
        if earlier := last_finished(store):  # again: another run may have come and gone
            refuse_if_poorer(store, earlier, assay, options, manifest.photos)
        else:
            manifest.save(store.manifest_file)  # what a stopped run has done can be reviewed
        manifest = detect_missing(store, manifest, model, options.device, progress, warn)
        notes = manifest.notes + follow_corrections(store, manifest, earlier, options.paths)
        manifest = manifest.model_copy(update={"notes": notes, "finished": True})
        stamp, report = store.corrections_stamp(), build_report(store, manifest)
        refuse_galled_controls(report.plants, manifest.rules, assay)
        if earlier and not options.replace:
            refuse_if_failed(store, earlier, report)
        written = write_reports(store, manifest, report, stamp, progress)
        return replace(report, file_notes=written.notes)


def count(
    paths: AnyPath | Sequence[AnyPath],
    out: AnyPath | None = None,
    *,
    progress: OnProgress = quietly,
    warn: OnNotes = unheard,
    **options: Unpack[CountKeywords],
) -> Report:
    """Counts the galls on photos of roots, writes the results to `out`, and returns the tables.

    The options are those of `rootknot count`. `warn` hears how the sheet was read before the
    counting starts. A photo that fails has its row in `photos`; if nothing can be done, this
    raises `RootknotError`.
    """
    return _run(ASSAYS["galls"], CountOptions.of(paths, out, options), progress, warn)


def leaves(
    paths: AnyPath | Sequence[AnyPath],
    out: AnyPath | None = None,
    *,
    progress: OnProgress = quietly,
    warn: OnNotes = unheard,
    **options: Unpack[CountKeywords],
) -> Report:
    """Scores mildew on photos of leaves, as `count` does galls."""
    return _run(ASSAYS["leaves"], CountOptions.of(paths, out, options), progress, warn)
