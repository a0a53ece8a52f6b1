"""Teach a model a lab's photos, and choose the threshold with which it counts them best."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import torch

from rootknot.assays import assay_of
from rootknot.detection.predictor import Predictor
from rootknot.errors import RootknotError
from rootknot.evaluation.counts import counting_threshold
from rootknot.evaluation.judging import Judgement, judge_boxes
from rootknot.labels.dataset import LabelledPhoto
from rootknot.models.model_file import Model, ModelInfo
from rootknot.models.runtimes import open_runtime
from rootknot.models.torch_network import load_network, new_network
from rootknot.options import OnNotes
from rootknot.parallel import OnProgress
from rootknot.photos.origins import origins_of
from rootknot.stored import Stored
from rootknot.training.examples import load_examples
from rootknot.training.export import export_graph
from rootknot.training.lab_examples import save_lab_examples
from rootknot.training.loop import blend, fit
from rootknot.training.recipe import Additions

_FINE_TUNING_MINUTES = 10
_PHOTOS_FOR_THRESHOLD = 24
_SPOTS_PER_PHOTO = 40  # so many single decisions teach about as much as a whole photo
_PHOTOS_FOR_HALF_THE_WEIGHTS, _PHOTOS_FOR_HALF_THE_THRESHOLD = 2, 6


@dataclass(frozen=True)
class Teaching:
    base: Model  # from scratch too, it sets each photo's size and shows where its root is
    scratch: bool
    minutes: float | None
    additions: Additions
    device: str
    resize_factor: float | None
    progress: OnProgress
    warn: OnNotes

    def predictor(self, model: Model) -> Predictor:
        return Predictor(assay_of(model).detector, model, self.device, self.resize_factor)

    def judge(self, model: Model, photos: Sequence[LabelledPhoto], stage: str) -> Judgement:
        predict = self.predictor(model).of_file
        return judge_boxes(
            photos, model.info.classes, assay_of(model), predict, stage, self.progress
        )

    def name(self, photos: Sequence[LabelledPhoto]) -> str:
        """Names the work that an interrupted run can go on with."""
        labels = [
            (
                p.digest,
                p.labels,
                None if p.regions is None else p.regions.tolist(),
                p.spots.tolist(),
            )
            for p in photos
        ]
        job = (
            Stored.VERSION,
            labels,
            self.base.digest,
            self.scratch,
            self.additions,
            self.resize_factor,
        )
        return hashlib.sha256(repr(job).encode()).hexdigest()[:12]


def _trust(photos: float, for_half: int) -> float:
    """How much of what so many photos teach is kept. Few teach their own accidents too."""
    return photos / (photos + for_half)


def taught(
    job: Teaching, photos: Sequence[LabelledPhoto], work: Path, problems: list[str]
) -> tuple[ModelInfo, bytes]:
    recipe, info = assay_of(job.base).recipe(), job.base.info
    runtime = open_runtime(job.base, job.device)
    unreadable = save_lab_examples(
        photos,
        lambda photo, rgb: recipe.image_of(photo, rgb, runtime, job.resize_factor),
        info.classes,
        work / "lab",
        job.progress,
    )
    problems += unreadable
    job.warn(
        unreadable
        + ["Training goes on from where it was stopped."] * (work / "checkpoint").exists()
    )
    examples = load_examples(work / "lab")
    if not examples or (job.scratch and not any(len(e.boxes_xyxy) for e in examples)):
        raise RootknotError(f"The photos hold nothing to learn from. {' '.join(problems[:5])}")
    torch.manual_seed(0)
    job.progress("Training", 0, 1)
    if job.scratch:
        design = recipe.new_design(info, examples, job.additions)
        info = info.model_copy(update={"design": design, "trained_on": [], "provenance": []})
        network, course = new_network(info), recipe.from_scratch(info, examples, job.minutes)
    else:
        network, minutes = load_network(job.base), job.minutes or _FINE_TUNING_MINUTES
        course = recipe.fine_tuning(info, examples, minutes, work / "rehearsal")
    reached = fit(
        network,
        recipe.loss(network, job.additions),
        course.sources,
        course.plan,
        work / "checkpoint",
        torch.device(job.device),
        lambda now: job.progress("Training", now.done, 1),
    )
    if not job.scratch:
        worth = sum(1 if p.has_counts else min(len(p.spots) / _SPOTS_PER_PHOTO, 1) for p in photos)
        blend(network, load_network(job.base), 1 - _trust(worth, _PHOTOS_FOR_HALF_THE_WEIGHTS))
    line = (
        f"{'Trained from scratch' if job.scratch else 'Fine-tuned'} on {date.today()} for "
        f"{reached.step} steps on {len(photos)} labelled photos of the user's."
    )
    trained_on = set(info.trained_on).union(*(origins_of(p.path, p.digest) for p in photos))
    # Without class weights: the lab's photos show how common each class is.
    changes = {
        "class_weights": {},
        "provenance": [*info.provenance, line],
        "trained_on": sorted(trained_on),
    }
    return info.model_copy(update=changes), export_graph(network, info.side)


def with_counting_threshold(job: Teaching, model: Model, photos: Sequence[LabelledPhoto]) -> Model:
    """Chooses the threshold on training photos, so that the held-out ones stay a fair test."""
    photos = [photo for photo in photos if photo.has_counts]
    some = photos[:: len(photos) // _PHOTOS_FOR_THRESHOLD + 1]
    if not (matched := job.judge(model, some, "Choosing the threshold").matched):
        return model
    threshold = counting_threshold(
        [m.judged for m in matched], np.array([m.true_count for m in matched])
    )
    if not job.scratch:  # the model is surer on the photos that it learned from than on any other
        trust = _trust(len(photos), _PHOTOS_FOR_HALF_THE_THRESHOLD)
        threshold = round(trust * threshold + (1 - trust) * job.base.info.threshold, 2)
    return replace(model, info=model.info.model_copy(update={"threshold": threshold}))
