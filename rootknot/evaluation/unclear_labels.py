"""Settle what label files leave open, by where a model sees objects in their photos."""

from dataclasses import replace

from rootknot.arrays import Array
from rootknot.assay import Assay
from rootknot.detection.boxes import as_boxes, ious
from rootknot.evaluation.judging import PredictionOf, predictions_of
from rootknot.labels.annotation import Label
from rootknot.labels.dataset import Dataset, LabelledPhoto
from rootknot.parallel import OnProgress
from rootknot.thresholds import UNCLEAR_LABELS as LIMITS


def _on_objects(labels: list[Label], seen: Array) -> int:
    overlaps = ious(as_boxes([label.xyxy for label in labels]), seen)
    return int((overlaps.max(1, initial=0) > LIMITS.min_iou).sum())


def _turned_as_meant(photo: LabelledPhoto, seen: Array) -> LabelledPhoto | None:
    """The photo with the reading of its labels that clearly fits it, if one does."""
    readings = photo.labels, photo.other_reading or []
    worse, better = sorted(readings, key=lambda labels: _on_objects(labels, seen))
    hits, chance = _on_objects(better, seen), _on_objects(worse, seen)
    alike = _on_objects(better, as_boxes([label.xyxy for label in worse])) == len(better)
    clear = hits > LIMITS.min_lead * chance and hits >= LIMITS.min_share * len(better)
    return replace(photo, labels=better, other_reading=None) if clear or alike else None


def settled(dataset: Dataset, assay: Assay, predict: PredictionOf, progress: OnProgress) -> Dataset:
    """Leaves out, and names, each photo whose labels stay unclear."""
    unclear = [photo for photo in dataset.photos if photo.other_reading or photo.maybe_unlabelled]
    listed = [(photo.name, photo.path, photo.digest) for photo in unclear]
    predictions, _ = predictions_of(listed, assay, predict, "Checking the labels", progress)
    outcomes, problems = dict[str, LabelledPhoto | None](), []
    for photo, found in zip(unclear, predictions, strict=True):
        if photo.other_reading:
            outcome = _turned_as_meant(photo, found.candidates.xyxy if found else as_boxes([]))
            problem = (
                "it has an EXIF rotation, and its boxes fit it neither turned nor unturned. "
                "Save it upright, and check its labels"
            )
        else:
            most = LIMITS.max_on_clean if assay.zero_is_a_count else 0
            outcome = None if found and len(found.counted) > most else photo
            problem = (
                "the COCO file lists it without boxes, but it does not look clean, so it may never "
                "have been labelled. If it is clean, put an empty .txt file of its name beside it"
            )
        outcomes[str(photo.path)] = outcome
        problems += [] if outcome else [f"{photo.name} is left out: {problem}."]
    photos = (outcomes.get(str(photo.path), photo) for photo in dataset.photos)
    return Dataset(list(filter(None, photos)), dataset.problems + problems, dataset.notes)
