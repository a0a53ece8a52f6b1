"""`train`: labelled photos to a new model file, tested on plants that it has not seen."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import torch

from rootknot.analysis.rules import rating_scale
from rootknot.assays import assay_of
from rootknot.detection.predictor import Predictor
from rootknot.errors import RootknotError
from rootknot.evaluation.boxes import BoxScores
from rootknot.evaluation.counts import CountScores, count_scores, counting_threshold
from rootknot.evaluation.judging import Judgement, judge_boxes
from rootknot.evaluation.unclear_labels import settled
from rootknot.files import exclusively
from rootknot.labels.dataset import LabelledPhoto
from rootknot.labels.splitting import split_by_plant
from rootknot.models.devices import choose_device
from rootknot.models.model_file import Model, ModelInfo, load_model, save_model, shipped_models
from rootknot.models.runtimes import open_runtime
from rootknot.models.torch_network import load_network, new_network
from rootknot.options import AnyPath, OnNotes, as_paths, as_texts, unheard
from rootknot.parallel import OnProgress, quietly
from rootknot.photos.origins import origins_of
from rootknot.runs.datasets import Labelled
from rootknot.stored import Stored
from rootknot.training.examples import load_examples
from rootknot.training.export import export_graph
from rootknot.training.lab_examples import save_lab_examples
from rootknot.training.loop import fit
from rootknot.training.recipe import Additions

SCRATCH = "scratch"
_FINE_TUNING_MINUTES = 10
_PHOTOS_FOR_THRESHOLD = 24


@dataclass(frozen=True)
class Trained:
    """Scores on the held-out photos: of the model before, and of the new one."""

    names: list[str]
    boxes: list[BoxScores | None]
    counts: list[CountScores | None]
    trained_on: int
    held_out: list[str]
    problems: list[str]

    @property
    def improved(self) -> bool:
        """Whether the new model counts the held-out photos better."""
        before, after = self.counts
        return after is not None and (before is None or after.mae < before.mae)


@dataclass(frozen=True)
class _Job:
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
            (p.digest, p.labels, None if p.regions is None else p.regions.tolist()) for p in photos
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


def _fit(
    job: _Job, photos: Sequence[LabelledPhoto], work: Path, problems: list[str]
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


def _with_counting_threshold(job: _Job, model: Model, photos: Sequence[LabelledPhoto]) -> Model:
    """Chooses the threshold on training photos, so that the held-out ones stay a fair test."""
    some = photos[:: len(photos) // _PHOTOS_FOR_THRESHOLD + 1]
    if not (matched := job.judge(model, some, "Choosing the threshold").matched):
        return model
    threshold = counting_threshold(
        [m.judged for m in matched], np.array([m.true_count for m in matched])
    )
    return replace(model, info=model.info.model_copy(update={"threshold": threshold}))


def _refuse_bad_options(
    out: Path, minutes: float | None, scratch: bool, additions: Additions
) -> None:
    if out.exists():
        raise RootknotError(f"{out} exists already. Choose a new name: a model is never replaced.")
    if str(out) in (*shipped_models(), SCRATCH):
        raise RootknotError(f"'{out}' names a shipped model. Choose a name such as my-lab.model.")
    if minutes is not None and not 0 < minutes < 1e6:
        raise RootknotError("--minutes must be more than 0.")
    if not scratch and not (additions.attention and additions.kmeans):
        raise RootknotError("Attention and anchors can be changed only with --from scratch.")


def train(
    data: AnyPath | Sequence[AnyPath],
    out: AnyPath,
    *,
    start: AnyPath | None = None,
    minutes: float | None = None,
    labels: str | Sequence[str] = (),
    attention: bool = True,
    kmeans: bool = True,
    siou: bool = True,
    device: str = "auto",
    progress: OnProgress = quietly,
    warn: OnNotes = unheard,
) -> Trained:
    """Teaches a model a lab's photos and saves it as `out`, as `rootknot train` does.

    `data` holds reviewed results folders, or folders of labelled photos. `start` is the model to
    fine-tune, or "scratch". `warn` hears of bad labels at once, so that they can be mended.
    """
    file, scratch, additions = Path(out), start == SCRATCH, Additions(attention, kmeans, siou)
    _refuse_bad_options(file, minutes, scratch, additions)
    labelled = Labelled(as_paths(data), as_texts(labels))
    assay = assay_of(
        base := load_model(str(start) if start and not scratch else labelled.assay.name)
    )
    if additions != Additions() and not assay.recipe().has_additions:
        raise RootknotError(
            f"--no-attention, --no-kmeans and --no-siou do not apply to {assay.name}."
        )
    job = _Job(
        base,
        scratch,
        minutes,
        additions,
        choose_device(device),
        labelled.working_scale,
        progress,
        warn,
    )
    dataset = settled(
        labelled.dataset(base.info.classes), assay, job.predictor(base).of_file, progress
    )
    warn(dataset.notes + dataset.problems)
    photos, held_out = split_by_plant(dataset.photos, [] if scratch else base.info.trained_on)
    home = file.with_name(f".{file.name}.training")
    (work := home / job.name(photos)).mkdir(parents=True, exist_ok=True)
    with exclusively(home / "lock", f"Another rootknot run is training {file}."):
        model = Model(file, "", *_fit(job, photos, work, dataset.problems))
        model = _with_counting_threshold(job, model, photos)
        before = job.judge(base, held_out, "Testing the old model")
        after = job.judge(model, held_out, "Testing the new one")
        save_model(file, model.info, model.graph)
    shutil.rmtree(home)
    warn(after.failures)
    return Trained(
        names=[base.path.stem, file.stem],
        boxes=[before.boxes, after.boxes],
        counts=[count_scores(j.counts, rating_scale(assay, None)) for j in (before, after)],
        trained_on=len(photos),
        held_out=[photo.name for photo in held_out],
        problems=dataset.problems,
    )
