"""Compare a model with a lab's own boxes."""

from collections import defaultdict
from dataclasses import replace

from rootknot.errors import RootknotError
from rootknot.evaluation.fair_plants import distinct, unseen
from rootknot.evaluation.judging import Photo, judge_boxes, predictions_of
from rootknot.evaluation.unclear_labels import settled
from rootknot.labels.splitting import cropped_from
from rootknot.parallel import OnProgress
from rootknot.runs.datasets import Labelled
from rootknot.runs.tested import Comparison, Tested


def compare_boxes(
    labelled: Labelled, tested: Tested, progress: OnProgress
) -> tuple[Comparison, list[str]]:
    dataset = settled(labelled.dataset(tested.classes), tested.assay, tested.predict, progress)
    boxed = [
        replace(photo, plant=photo.plant or cropped_from(photo.name)) for photo in dataset.photos
    ]
    photos, notes = defaultdict[str, list[Photo]](list), dataset.notes
    for photo in boxed:
        photos[str(photo.plant)].append((photo.name, photo.path, photo.digest))
    fair = unseen(photos, tested.trained_on, notes)
    listed = [photo for plant, own in photos.items() if plant in fair for photo in own]
    found = dict(
        zip(
            listed,
            predictions_of(listed, tested.assay, tested.predict, "Counting", progress)[0],
            strict=True,
        )
    )
    fair = distinct(
        {p: [(photo[2], found[photo]) for photo in own] for p, own in photos.items() if p in fair},
        notes,
    )
    if not (boxed := [photo for photo in boxed if photo.plant in fair]):
        raise RootknotError(
            f"No plant is left to evaluate. {' '.join(notes + dataset.problems[:5])}"
        )
    judgement = judge_boxes(
        boxed, tested.classes, tested.assay, tested.predict, "Scoring", progress
    )
    independent = not any(photo.from_model for photo in boxed)
    return Comparison(
        judgement, [photo.path for photo in boxed], notes, independent
    ), dataset.problems
