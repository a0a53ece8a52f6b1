"""`count` and `leaves`: photos to detections to stored results to scores to reports."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Concatenate, Literal, ParamSpec

from rootknot.detection.devices import choose_device
from rootknot.detection.model_file import load_model
from rootknot.errors import RootknotError, some
from rootknot.evaluation.validation import validation_sentence
from rootknot.photos.finding import find_photos
from rootknot.pipeline.detecting import detect_missing
from rootknot.pipeline.identifying import entries_of, roster_of
from rootknot.pipeline.measuring import result_key
from rootknot.pipeline.outputs import carry_over, destination, is_ours, refuse_other_trial
from rootknot.pipeline.progress import OnProgress, quietly
from rootknot.pipeline.reporting import write_reports
from rootknot.pipeline.trial_file import Place, TrialFile
from rootknot.reports.report import About, Report
from rootknot.results.store import Store
from rootknot.trial.columns import LEAF_CLASSES, Subject
from rootknot.trial.notes import roster_notes
from rootknot.trial.rules import Several, settle_rules
from rootknot.trial.scale import load_scale
from rootknot.trial.sheet import read_sheet

AnyPath = str | PathLike[str]
_Options = ParamSpec("_Options")


def _run(
    subject: Subject,
    paths: AnyPath | Sequence[AnyPath],
    out: AnyPath | None = None,
    *,
    sheet: AnyPath | None = None,
    check: str | None = None,
    control: str | None = None,
    several: Several | None = None,
    id_from: Literal["name", "barcode"] = "name",
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    scale: AnyPath | None = None,
    validation: AnyPath | None = None,
    model: AnyPath | None = None,
    device: str = "auto",
    working_scale: float | None = None,
    overlays: bool = True,
    progress: OnProgress = quietly,
    warn: Callable[[list[str]], None] = lambda notes: None,
) -> Report:
    """Do what the command of this name does with these options, and return its tables.

    Raises `RootknotError` if nothing can be done. A photo that fails has its row in `photos`.
    `warn` hears how the sheet was read before the counting starts.
    """
    given = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(p) for p in paths]
    if not given or id_from not in ("name", "barcode") or several not in (None, "pieces", "views"):
        raise RootknotError("Give photos; id_from is name or barcode; several is pieces or views.")
    if sheet is None and (columns or encoding):
        raise RootknotError("--column and --encoding describe a sheet. Give one with --sheet.")
    found = find_photos(given, is_ours)
    folder, also = destination(given[0], Path(out) if out else None, Path(sheet) if sheet else None)
    plants = read_sheet(Path(sheet), encoding, columns) if sheet else None
    rating, loaded = load_scale(Path(scale) if scale else None), load_model(str(model or subject))
    if loaded.info.subject != subject:
        command = "count" if loaded.info.subject == "galls" else "leaves"
        raise RootknotError(
            f"{model} is a model of {loaded.info.subject}. Use `rootknot {command}`."
        )
    if subject == "leaves" and (scale or validation or working_scale):
        raise RootknotError("A scale, a validation and a working scale apply only to galls.")
    if subject == "leaves" and sorted(loaded.info.classes) != sorted(LEAF_CLASSES):
        raise RootknotError(f"{model} does not have the classes {', '.join(LEAF_CLASSES)}.")
    key = result_key(loaded, working_scale)
    if device != "auto":
        choose_device(device)
    about = About(
        version=version("rootknot"),
        model=loaded.name,
        provenance=loaded.info.provenance,
        threshold=loaded.info.threshold,
        working_scale=working_scale,
        validation=validation_sentence(Path(validation), key) if validation else None,
    )
    store, entries = Store(folder), entries_of(found.photos, folder, progress)
    refuse_other_trial(store, subject, entries)
    roster = roster_of(entries, plants, id_from == "barcode", store, progress)
    skipped = f"Skipped, as camera RAW or another unread format: {some(found.skipped, 20)}."
    trial = TrialFile(
        photos=entries,
        sheet=Path(sheet).name if sheet else None,
        roster=roster,
        rules=settle_rules(roster, subject, rating, check, control, several),
        about=about,
        classes=loaded.info.classes,
        trained_on=loaded.info.trained_on,
        key=key,
        overlays=overlays,
        also=Place.of(also, folder) if also else None,
        notes=[f"{skipped} Save them as JPEG to count them."] if found.skipped else [],
    )
    with store.writing():
        refuse_other_trial(store, subject, entries)  # another run may have come and gone
        trial = trial.model_copy(update={"notes": trial.notes + carry_over(store, trial)})
        if plants:
            roles = ", ".join(f"{role} from '{header}'" for role, header in plants.headers.items())
            warn([f"Read {len(plants.plants)} plants: {roles}.", *roster_notes(roster)])
        trial.save(store.trial_file)
        trial = detect_missing(store, trial, loaded, device, progress)
        trial.save(store.trial_file)
        return write_reports(store, trial)


def _for(
    subject: Subject, run: Callable[Concatenate[Subject, _Options], Report]
) -> Callable[_Options, Report]:
    """`partial`, keeping the options' types and the docstring."""
    bound = partial(run, subject)
    bound.__doc__ = run.__doc__
    return bound


count, leaves = _for("galls", _run), _for("leaves", _run)
