"""Run the model on the photos of a trial that have no stored prediction."""

from collections import defaultdict

from rootknot.detection.predictor import Predictor
from rootknot.errors import abbreviate
from rootknot.models.model_file import Model
from rootknot.options import OnNotes
from rootknot.parallel import OnProgress, load_of, parallel_map
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.results.store import Store
from rootknot.runs.manifest import Manifest, PhotoRecord
from rootknot.stored import DamagedError


def detect_missing(
    store: Store, manifest: Manifest, model: Model, device: str, progress: OnProgress, warn: OnNotes
) -> Manifest:
    """Gives every readable photo a stored prediction. Returns the manifest with the errors."""
    pending, damaged, errors = defaultdict[str, list[PhotoRecord]](list), [], dict[str, str]()
    for record in manifest.photos:
        try:
            known = record.digest is None or store.has_prediction(record.digest, manifest.key)
        except DamagedError:
            known = False
            damaged.append(record.name)
        if not known:
            pending[str(record.digest)].append(record)
    if pending:
        factor = manifest.about.working_scale
        predict = Predictor(manifest.assay.detector, model, device, factor, warn)

        def detect(digest: str) -> None:
            for record in pending[digest]:  # copies of one file, of which any will do
                try:
                    rgb = read_photo(record.place.locate(store.out))
                    record.path(store.out)  # or it would be stored under another photo's digest
                except PhotoError as error:
                    errors[record.name] = str(error)
                else:
                    predict(rgb).save(store.prediction_file(digest, manifest.key))
                    return

        def load(digest: str) -> float:
            return load_of(pending[digest][0].place.locate(store.out), factor)

        list(parallel_map(detect, list(pending), "Counting", progress, load))
    photos = [r.model_copy(update={"error": errors.get(r.name, r.error)}) for r in manifest.photos]
    notes = [f"Counted again, because their stored results were damaged: {abbreviate(damaged)}."]
    return manifest.model_copy(
        update={"photos": photos, "notes": manifest.notes + notes * bool(damaged)}
    )
