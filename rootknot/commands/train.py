"""`train`: labelled photos to a new model file, tested on plants that it has not seen."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rootknot.analysis.rules import rating_scale
from rootknot.assays import assay_of
from rootknot.errors import RootknotError
from rootknot.evaluation.boxes import BoxScores
from rootknot.evaluation.counts import CountScores, count_scores
from rootknot.evaluation.unclear_labels import settled
from rootknot.files import exclusively
from rootknot.labels.splitting import split_by_plant
from rootknot.models.devices import choose_device
from rootknot.models.model_file import Model, load_model, save_model, shipped_models
from rootknot.options import AnyPath, OnNotes, as_paths, as_texts, unheard
from rootknot.parallel import OnProgress, quietly
from rootknot.runs.datasets import Labelled
from rootknot.runs.teaching import Teaching, taught, with_counting_threshold
from rootknot.training.recipe import Additions

SCRATCH = "scratch"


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
    job = Teaching(
        base,
        scratch,
        minutes,
        additions,
        choose_device(device, warn, training=True),
        labelled.working_scale,
        progress,
        warn,
    )
    dataset = settled(
        labelled.dataset(base.info.classes, with_spots=True),
        assay,
        job.predictor(base).of_file,
        progress,
    )
    warn(dataset.notes + dataset.problems)
    photos, held_out = split_by_plant(dataset.photos, [] if scratch else base.info.trained_on)
    home = file.with_name(f".{file.name}.training")
    (work := home / job.name(photos)).mkdir(parents=True, exist_ok=True)
    with exclusively(home / "lock", f"Another rootknot run is training {file}."):
        model = Model(file, "", *taught(job, photos, work, dataset.problems))
        model = with_counting_threshold(job, model, photos)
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
