"""`evaluate`: a model against labelled boxes, a review, or a sheet of a lab's own counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from rootknot.detection.model_file import load_model
from rootknot.errors import RootknotError
from rootknot.evaluation.plot import plot_counts
from rootknot.evaluation.validation import FILE, Evaluation
from rootknot.files import atomically
from rootknot.labels.splitting import cropped_from
from rootknot.photos.decoding import PhotoError
from rootknot.pipeline.datasets import Labelled
from rootknot.pipeline.judging import Photo, ResultOf, judge_boxes, judge_counts
from rootknot.pipeline.measuring import Measurer
from rootknot.pipeline.outputs import RESULTS
from rootknot.pipeline.own_counts import read_own_counts
from rootknot.pipeline.progress import OnProgress, quietly
from rootknot.pipeline.simulating import is_rendered
from rootknot.pipeline.trial_file import load_trial
from rootknot.reports.tables import write_csv
from rootknot.results.result import PhotoResult
from rootknot.results.store import Store
from rootknot.trial.rules import Several
from rootknot.trial.scale import Scale, load_scale

_TABLE, _PLOT = "agreement.csv", "agreement.png"


@dataclass(frozen=True)
class Outcome:
    out: Path
    evaluation: Evaluation
    plants: pd.DataFrame
    notes: list[str]
    problems: list[str]


@dataclass(frozen=True)
class _Tested:
    """The model under test."""

    name: str
    key: str
    classes: list[str]
    trained_on: set[str]
    result_of: ResultOf


def _as_stored(store: Store) -> _Tested:
    trial = load_trial(store)

    def stored(path: Path, digest: str) -> PhotoResult:
        if (result := store.result(digest, trial.key)) is None:
            raise PhotoError("the results folder has no result for it")
        return result

    return _Tested(trial.about.model, trial.key, trial.classes, set(trial.trained_on), stored)


def _from_file(model: str, device: str, scale: float | None) -> _Tested:
    loaded = load_model(model)
    measure, info = Measurer(loaded, device, scale), loaded.info
    return _Tested(loaded.name, measure.key, info.classes, set(info.trained_on), measure.of_file)


def _write(out: Path, evaluation: Evaluation, plants: pd.DataFrame, scale: Scale | None) -> None:
    evaluation.save(out / FILE)
    with atomically(out / _TABLE) as file:
        write_csv(file, [plants], {})
    if (both := plants.dropna()).empty:
        (out / _PLOT).unlink(missing_ok=True)
        return
    with atomically(out / _PLOT) as file:
        plot_counts(file, both, scale, f"{evaluation.model}\n{evaluation.data}")


def evaluate(
    data: Path,
    out: Path | None = None,
    *,
    counts: Path | None = None,
    model: str | None = None,
    labels: Sequence[str] = (),
    several: Several | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    scale: Path | None = None,
    device: str = "auto",
    working_scale: float | None = None,
    progress: OnProgress = quietly,
) -> Outcome:
    if counts is None and data.suffix.lower() in (".csv", ".tsv", ".xlsx") and data.is_file():
        data, counts = data.parent, data
    out, store = out or RESULTS / f"{data.resolve().stem}-evaluation", Store(data)
    if not (out / FILE).exists() and any((out / name).exists() for name in (_TABLE, _PLOT)):
        raise RootknotError(f"{out} has files of yours in the way. Choose another folder with -o.")
    if (gall_scale := load_scale(scale)).trait != "galls":
        raise RootknotError("Counts can only be compared on a scale that reads galls.")
    labelled = Labelled([data], labels)
    if model is None and working_scale is None and store.trial_file.exists():
        tested = _as_stored(store)
    else:
        usual = "galls" if counts or model else labelled.usual_model
        tested = _from_file(model or usual, device, working_scale)
    classes, problems = tested.classes, list[str]()
    if counts:
        own = read_own_counts(counts, store, classes, several, columns, encoding, progress)
        notes, photos = own.notes, own.photos
    else:
        dataset = labelled.dataset(classes)
        notes, problems = dataset.notes, dataset.problems
        photos = defaultdict[str, list[Photo]](list)
        boxed = [replace(p, plant=p.plant or cropped_from(p.name)) for p in dataset.photos]
        for photo in boxed:
            photos[str(photo.plant)].append((photo.name, photo.path, photo.digest))

    unseen = {p: of for p, of in photos.items() if tested.trained_on.isdisjoint(d for *_, d in of)}
    if len(unseen) < len(photos):
        notes.append(f"{len(photos) - len(unseen)} plants are left out: the model trained on them.")
    if not unseen:
        raise RootknotError(f"No plant is left to evaluate. {' '.join(notes)}")
    if counts:
        views = own.several == "views"
        judged = judge_counts(own.true, unseen, views, classes, tested.result_of, progress)
    else:
        kept = [photo for photo in boxed if photo.plant in unseen]
        judged = judge_boxes(kept, classes, tested.result_of, "Counting", progress)

    paths = [path for of in unseen.values() for _, path, _ in of]
    rendered, scored = any(map(is_rendered, paths)), judged.plants.dropna()
    truth = f"the counts in {counts.name}" if counts else f"the boxes in {data.resolve().name}"
    rating = gall_scale if len(classes) == 1 else None
    evaluation = Evaluation(
        model=tested.name,
        key=tested.key,
        data=f"{len(paths)} {'rendered ' * rendered}photos, against {truth}",
        rendered=rendered,
        plants=scored["plant"].nunique(),
        classes=len({rating.grade(galls) for galls in scored["true_count"]}) if rating else 0,
        failed=len(judged.failures),
        counts=judged.counts(rating),
        boxes=judged.boxes,
    )
    _write(out, evaluation, judged.plants, rating)
    return Outcome(out, evaluation, judged.plants, notes, problems + judged.failures)
