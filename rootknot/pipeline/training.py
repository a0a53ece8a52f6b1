"""`train`: labelled photos to a new model file, tested on plants that it has not seen."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import torch

from rootknot.detection.devices import choose_device
from rootknot.detection.model_file import Model, ModelInfo, load_model, save_model, shipped_models
from rootknot.detection.runtimes import open_runtime
from rootknot.detection.torch_network import load_network, new_network
from rootknot.errors import RootknotError
from rootknot.evaluation.boxes import BoxScores
from rootknot.evaluation.counts import CountScores, counting_threshold
from rootknot.files import exclusively
from rootknot.labels.dataset import LabelledPhoto
from rootknot.labels.splitting import split_by_plant
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.pipeline.datasets import Labelled
from rootknot.pipeline.judging import judge_boxes
from rootknot.pipeline.measuring import Measurer
from rootknot.pipeline.progress import HEAVY, OnProgress, each, load_of, quietly
from rootknot.training.examples import load_examples
from rootknot.training.export import export_graph
from rootknot.training.lab_examples import save_lab_examples
from rootknot.training.loop import fit
from rootknot.training.recipes import Additions, fine_tuning, from_scratch, loss_for, new_design
from rootknot.trial.scale import load_scale

SCRATCH = "scratch"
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


def _prepare(
    photos: Sequence[LabelledPhoto],
    base: Model,
    device: str,
    scale: float | None,
    work: Path,
    progress: OnProgress,
) -> list[str]:
    """Write the examples that `work` lacks. Returns the photos that cannot be read."""
    runtime = open_runtime(base, device)

    def prepare(numbered: tuple[int, LabelledPhoto]) -> str | None:
        number, photo = numbered
        if not (done := work / f"{number}.done").exists():
            try:
                rgb = read_photo(photo.path)
            except PhotoError as error:
                return f"{photo.name} is left out: {error}."
            save_lab_examples(work / "lab" / str(number), photo, rgb, base.info, runtime, scale)
            done.touch()
        return None

    def load(numbered: tuple[int, LabelledPhoto]) -> float:
        return max(load_of(numbered[1].path, scale), HEAVY)

    return list(filter(None, each(prepare, list(enumerate(photos)), "Preparing", progress, load)))


def _with_counting_threshold(
    model: Model,
    photos: Sequence[LabelledPhoto],
    device: str,
    scale: float | None,
    progress: OnProgress,
) -> Model:
    """Chosen on training photos, so that the held-out ones stay a fair test."""
    photos = photos[:: len(photos) // _PHOTOS_FOR_THRESHOLD + 1]
    result_of = Measurer(model, device, scale).of_file
    stage = "Choosing the threshold"
    matched = judge_boxes(photos, model.info.classes, result_of, stage, progress).matched
    if not matched:
        return model
    threshold = counting_threshold(
        [m.judged for m in matched], np.array([m.true_count for m in matched])
    )
    return replace(model, info=model.info.model_copy(update={"threshold": threshold}))


def train(
    data: Sequence[Path],
    out: Path,
    *,
    start: str | None = None,
    minutes: float | None = None,
    labels: Sequence[str] = (),
    attention: bool = True,
    kmeans: bool = True,
    siou: bool = True,
    device: str = "auto",
    progress: OnProgress = quietly,
    warn: Callable[[list[str]], None] = lambda notes: None,
) -> Trained:
    """`warn` hears of bad labels at once, so that the user can stop and mend them."""
    if out.exists():
        raise RootknotError(f"{out} exists already. Choose a new name: a model is never replaced.")
    if str(out) in (*shipped_models(), SCRATCH):
        raise RootknotError(f"'{out}' names a shipped model. Choose a name such as my-lab.model.")
    if minutes is not None and not 0 < minutes < 1e6:
        raise RootknotError("--minutes must be more than 0.")
    scratch, additions = start == SCRATCH, Additions(attention, kmeans, siou)
    if not scratch and not (attention and kmeans):
        raise RootknotError("Attention and anchors can be changed only with --from scratch.")
    labelled = Labelled(data, labels)
    # From scratch too, the shipped model sets each photo's scale and shows where its root is.
    base = load_model(start if start and not scratch else labelled.usual_model)
    galls, device = base.info.subject == "galls", choose_device(device)
    if not galls and additions != Additions():
        raise RootknotError("--no-attention, --no-kmeans and --no-siou apply only to galls.")
    dataset, scale = labelled.dataset(base.info.classes), labelled.working_scale
    warn(dataset.notes + dataset.problems)
    inherited = base.info.model_copy(update={"trained_on": [], "provenance": []} if scratch else {})
    photos, held_out = split_by_plant(dataset.photos, inherited.trained_on)
    regions = [None if p.regions is None else p.regions.tolist() for p in photos]
    job = [(p.digest, p.labels) for p in photos], regions, base.digest, scratch, additions, scale
    home = out.with_name(f".{out.name}.training")
    work = home / hashlib.sha256(repr(job).encode()).hexdigest()[:12]
    work.mkdir(parents=True, exist_ok=True)

    with exclusively(home / "lock", f"Another rootknot run is training {out}."):
        unreadable = _prepare(photos, base, device, scale, work, progress)
        problems = dataset.problems + unreadable
        warn(unreadable)
        if (work / "checkpoint").exists():
            warn(["Training goes on from where it was stopped."])
        examples = load_examples(work / "lab")
        if not examples or (scratch and not any(len(e.boxes_xyxy) for e in examples)):
            raise RootknotError(f"The photos hold nothing to learn from. {' '.join(problems[:5])}")
        torch.manual_seed(0)
        if scratch and galls:
            inherited = inherited.model_copy(update={"design": new_design(examples, additions)})
        network = new_network(inherited) if scratch else load_network(base)
        progress("Training", 0, 1)
        plan, sources = (
            from_scratch(inherited, examples, minutes)
            if scratch
            else fine_tuning(inherited, examples, minutes, work / "rehearsal")
        )
        reached = fit(
            network,
            loss_for(network, siou),
            sources,
            plan,
            work / "checkpoint",
            torch.device(device),
            lambda now: progress("Training", now.done, 1),
        )
        line = (
            f"{'Trained from scratch' if scratch else 'Fine-tuned'} on {date.today()} for "
            f"{reached.step} steps on {len(photos)} labelled photos of the user's."
        )
        info = ModelInfo(  # without class weights: the lab's photos show how common each is
            design=inherited.design,
            classes=inherited.classes,
            threshold=inherited.threshold,
            provenance=[*inherited.provenance, line],
            trained_on=sorted({*inherited.trained_on, *(photo.digest for photo in photos)}),
        )
        model = Model(out, "", info, export_graph(network, info.side))
        model = _with_counting_threshold(model, photos, device, scale, progress)
        judgements = [
            judge_boxes(
                held_out, info.classes, Measurer(tested, device, scale).of_file, stage, progress
            )
            for stage, tested in (("Testing the old model", base), ("Testing the new one", model))
        ]
        save_model(out, model.info, model.graph)
    shutil.rmtree(home)
    warn(judgements[1].failures)
    return Trained(
        names=[base.path.stem, out.stem],
        boxes=[judged.boxes for judged in judgements],
        counts=[judged.counts(load_scale() if galls else None) for judged in judgements],
        trained_on=len(photos),
        held_out=[photo.name for photo in held_out],
        problems=problems,
    )
