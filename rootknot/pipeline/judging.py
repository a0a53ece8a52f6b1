"""Run a model on photos whose truth is known, and keep what evaluation needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections
from rootknot.evaluation.boxes import BoxScores, Matched, box_scores, match
from rootknot.evaluation.counts import CountScores, count_scores
from rootknot.labels.dataset import LabelledPhoto
from rootknot.photos.decoding import PhotoError
from rootknot.pipeline.progress import OnProgress, each, load_of
from rootknot.results.result import PhotoResult
from rootknot.trial.scale import Scale

ResultOf = Callable[[Path, str], PhotoResult]  # from a photo's path and digest
Photo = tuple[str, Path, str]  # name, path, digest
_COLUMNS = ["plant", "class", "true_count", "model_count"]


@dataclass(frozen=True)
class Judgement:
    plants: pd.DataFrame  # `_COLUMNS`; the last is NaN where the model failed
    boxes: BoxScores | None = None
    failures: list[str] = field(default_factory=list)
    matched: list[Matched] = field(default_factory=list)  # of each counted photo, for any class

    def counts(self, scale: Scale | None) -> CountScores | None:
        both = self.plants.dropna()
        true, counted = both["true_count"].to_numpy(float), both["model_count"].to_numpy(float)
        return count_scores(true, counted, scale) if len(both) else None


def _results_of(
    photos: Sequence[Photo], result_of: ResultOf, stage: str, progress: OnProgress
) -> tuple[list[PhotoResult | None], list[str]]:
    """Each photo's result, or None and a message where it has no count."""
    failures = []

    def attempt(photo: Photo) -> PhotoResult | None:
        name, path, digest = photo
        try:
            if "no_root" not in (result := result_of(path, digest)).flags:
                return result
            failures.append(f"{name} has no count: the model found no root.")
        except PhotoError as error:
            failures.append(f"{name} has no count: {error}.")
        return None

    results = list(each(attempt, photos, stage, progress, lambda photo: load_of(photo[1])))
    return results, sorted(failures)


def _per_class(found: Detections | None, classes: int) -> Array:
    if found is None:
        return np.full(classes, np.nan)
    return np.bincount(found.class_id, minlength=classes)


def judge_counts(
    true: Mapping[str, Sequence[float]],
    of_plant: Mapping[str, list[Photo]],
    views: bool,
    classes: Sequence[str],
    result_of: ResultOf,
    progress: OnProgress,
) -> Judgement:
    photos = [photo for own in of_plant.values() for photo in own]
    results, failures = _results_of(photos, result_of, "Counting", progress)
    counts = {
        photo: _per_class(result.counted if result else None, len(classes))
        for photo, result in zip(photos, results, strict=True)
    }
    rows = []
    for plant, own in of_plant.items():
        counted = np.sum([counts[photo] for photo in own], 0) / (len(own) if views else 1)
        rows += [(plant, *row) for row in zip(classes, true[plant], counted, strict=True)]
    return Judgement(pd.DataFrame(rows, columns=_COLUMNS), None, failures)


def judge_boxes(
    photos: Sequence[LabelledPhoto],
    classes: Sequence[str],
    result_of: ResultOf,
    stage: str,
    progress: OnProgress,
) -> Judgement:
    results, failures = _results_of(
        [(p.name, p.path, p.digest) for p in photos], result_of, stage, progress
    )
    rows, by_class, any_class, threshold, several = [], [], [], 1.0, len(classes) > 1
    for photo, result in zip(photos, results, strict=True):
        true, doubtful = photo.truth(classes), photo.boxes(doubtful=True)
        true = true[photo.covers(true.xyxy)]
        found = result.candidates if result else Detections.empty()  # its objects count as missed
        found = found[photo.covers(found.xyxy)]
        threshold = result.threshold if result else threshold
        by_class.append(
            [
                match(found[found.class_id == n], true.xyxy[true.class_id == n], doubtful)
                for n in range(len(classes))
            ]
        )
        any_class.append(match(found, true.xyxy, doubtful) if several else by_class[-1][0])
        for name, matched in zip(classes, by_class[-1], strict=True):
            counted = (matched.judged >= threshold).sum() if result else np.nan
            rows.append((photo.plant or photo.name, name, matched.true_count, counted))
    plants = (
        pd.DataFrame(rows, columns=_COLUMNS).groupby(_COLUMNS[:2], sort=False).sum(skipna=False)
    )
    scores = box_scores(list(zip(*by_class, strict=True)), threshold)
    if several:
        scores = scores.model_copy(update={"map50_any_class": box_scores([any_class], 1).map50})
    counted_on = [own for own, result in zip(any_class, results, strict=True) if result]
    return Judgement(plants.reset_index(), scores, failures, counted_on)
