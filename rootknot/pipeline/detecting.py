"""Run the model on the photos of a trial that have no stored result."""

from rootknot.detection.model_file import Model
from rootknot.errors import some
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.pipeline.drawing import update_overlay, update_overlays
from rootknot.pipeline.measuring import Measurer
from rootknot.pipeline.progress import OnProgress, each, load_of
from rootknot.pipeline.standing import standing_of
from rootknot.pipeline.trial_file import Entry, TrialFile
from rootknot.results.store import Store
from rootknot.stored import DamagedError


def detect_missing(
    store: Store, trial: TrialFile, model: Model, device: str, progress: OnProgress
) -> TrialFile:
    """Give every readable photo a stored result and an overlay. Returns the trial with errors."""
    pending, stored, damaged = list[Entry](), list[Entry](), []
    for entry in trial.photos:
        try:
            known = entry.digest is None or store.result(entry.digest, trial.key) is not None
        except DamagedError:
            known = False
            damaged.append(entry.name)
            store.result_file(str(entry.digest), trial.key).unlink()
        (stored if known else pending).append(entry)
    errors: dict[str, str] = {}
    if pending:
        measure = Measurer(model, device, trial.about.working_scale)

        def detect(entry: Entry) -> None:
            try:
                rgb = read_photo(entry.place.locate(store.out))
                entry.path(store.out)  # or the result would be stored under another photo's name
            except PhotoError as error:
                errors[entry.name] = str(error)
                update_overlay(store, trial, entry, None)
                return
            if not (file := store.result_file(str(entry.digest), trial.key)).exists():
                measure(rgb).save(file)
            update_overlay(store, trial, entry, standing_of(store, trial.key, entry), rgb)

        def load(entry: Entry) -> float:
            return load_of(entry.place.locate(store.out), trial.about.working_scale)

        # Copies wait for their original's result: Windows cannot replace a file that is being read.
        original = {entry.digest: entry for entry in reversed(pending)}
        for stage, copies in (("Counting", False), ("Counting copies", True)):
            part = [entry for entry in pending if (original[entry.digest] is not entry) == copies]
            list(each(detect, part, stage, progress, load))
    update_overlays(store, trial, stored, progress)
    photos = [e.model_copy(update={"error": errors.get(e.name, e.error)}) for e in trial.photos]
    notes = [f"Counted again, because their stored results were damaged: {some(damaged)}."]
    return trial.model_copy(update={"photos": photos, "notes": trial.notes + notes * bool(damaged)})
