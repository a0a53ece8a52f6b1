"""Run a model on photos whose truth is known, and keep what evaluation needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from rootknot.assay import Assay
from rootknot.detection.boxes import Detections
from rootknot.detection.prediction import Prediction
from rootknot.evaluation.boxes import BoxScores, Matched, box_scores, match
from rootknot.evaluation.counts import PlantCount
from rootknot.labels.dataset import LabelledPhoto
from rootknot.parallel import OnProgress, load_of, parallel_map
from rootknot.photos.decoding import PhotoError

PredictionOf = Callable[[Path, str], Prediction]  # from a photo's path and digest
Photo = tuple[str, Path, str]  # name, path, digest
COLUMNS = ["plant", "class", "true_count", "model_count"]


@dataclass(frozen=True)
class Judgement:
    plants: pd.DataFrame  # `COLUMNS`, and perhaps `exceeded`; NaN where the model failed
    boxes: BoxScores | None = None
    failures: list[str] = field(default_factory=list)
    matched: list[Matched] = field(default_factory=list)  # of each counted photo, for any class

    @property
    def counts(self) -> list[PlantCount]:
        return [
            PlantCount(
                true=row["true_count"],
                model=row["model_count"],
                exceeded=row.get("exceeded", False),
            )
            for row in self.plants.dropna().to_dict("records")
            if "true_count" in row
        ]


def predictions_of(
    photos: Sequence[Photo], assay: Assay, predict: PredictionOf, stage: str, progress: OnProgress
) -> tuple[list[Prediction | None], list[str]]:
    """Gives each photo's prediction, or None and a message where it has no count."""
    failures = []

    def attempt(photo: Photo) -> Prediction | None:
        name, path, digest = photo
        try:
            # Where no box means nothing found, a miss must lower the score as any other does.
            found = assay.reviewed(prediction := predict(path, digest), assay.classes)
            if found.model_found or not assay.zero_is_a_count:
                return prediction
            failures.append(f"{name} has no count. {assay.nothing_found.meaning}")
        except PhotoError as error:
            failures.append(f"{name} has no count: {error}.")
        return None

    results = list(parallel_map(attempt, photos, stage, progress, lambda photo: load_of(photo[1])))
    return results, sorted(failures)


def judge_boxes(
    photos: Sequence[LabelledPhoto],
    classes: Sequence[str],
    assay: Assay,
    predict: PredictionOf,
    stage: str,
    progress: OnProgress,
) -> Judgement:
    results, failures = predictions_of(
        [(p.name, p.path, p.digest) for p in photos], assay, predict, stage, progress
    )
    rows, by_class, any_class, threshold, several = [], [], [], 1.0, len(classes) > 1
    for photo, result in zip(photos, results, strict=True):
        true, ignore = photo.truth(classes), photo.boxes(ignore=True)
        true = true[photo.covers(true.xyxy)]
        found = result.candidates if result else Detections.empty()  # its objects count as missed
        found = found[photo.covers(found.xyxy)]
        threshold = result.threshold if result else threshold
        by_class.append(
            [
                match(found[found.class_id == n], true.xyxy[true.class_id == n], ignore)
                for n in range(len(classes))
            ]
        )
        any_class.append(match(found, true.xyxy, ignore) if several else by_class[-1][0])
        for name, matched in zip(classes, by_class[-1], strict=True):
            counted = (matched.judged >= threshold).sum() if result else np.nan
            rows.append((photo.plant or photo.name, name, matched.true_count, counted))
    plants = pd.DataFrame(rows, columns=COLUMNS).groupby(COLUMNS[:2], sort=False).sum(skipna=False)
    scores = box_scores(list(zip(*by_class, strict=True)), threshold)
    if several:
        scores = scores.model_copy(update={"map50_any_class": box_scores([any_class], 1).map50})
    counted_on = [own for own, result in zip(any_class, results, strict=True) if result]
    return Judgement(plants.reset_index(), scores, failures, counted_on)
