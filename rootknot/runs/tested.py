"""The model that `evaluate` tests, and the outcome of comparing it with a lab's truth."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rootknot.analysis.ratings import RatingAgreement
from rootknot.assay import Assay
from rootknot.assays import assay_of
from rootknot.detection.prediction import Prediction
from rootknot.detection.predictor import Predictor
from rootknot.evaluation.judging import Judgement, PredictionOf
from rootknot.models.model_file import load_model
from rootknot.options import AnyPath
from rootknot.photos.decoding import PhotoError
from rootknot.results.store import Store
from rootknot.runs.manifest import load_manifest


@dataclass(frozen=True)
class Tested:
    """The model under test."""

    name: str
    key: str
    assay: Assay
    classes: list[str]
    trained_on: Collection[str]
    predict: PredictionOf


@dataclass(frozen=True)
class Comparison:
    judgement: Judgement
    paths: list[Path]  # of the photos that it rests on
    notes: list[str]
    independent: bool = True
    ratings: RatingAgreement | None = None


def as_stored(store: Store) -> Tested:
    manifest = load_manifest(store)

    def stored(path: Path, digest: str) -> Prediction:
        if (prediction := store.prediction(digest, manifest.key)) is None:
            raise PhotoError("the results folder has no result for it")
        return prediction

    return Tested(
        manifest.about.model,
        manifest.key,
        manifest.assay,
        manifest.classes,
        manifest.trained_on,
        stored,
    )


def from_file(name: AnyPath, device: str, resize_factor: float | None) -> Tested:
    assay = assay_of(model := load_model(str(name)))
    predictor, info = Predictor(assay.detector, model, device, resize_factor), model.info
    return Tested(
        model.name, predictor.key, assay, info.classes, info.trained_on, cache(predictor.of_file)
    )
