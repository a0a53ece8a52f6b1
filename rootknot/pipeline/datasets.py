"""Labelled photos, from a folder of label files or from what was confirmed in review."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from rootknot.detection.boxes import as_boxes
from rootknot.errors import RootknotError, some
from rootknot.labels.annotation import Label
from rootknot.labels.classes import names_in, with_classes
from rootknot.labels.dataset import Dataset, LabelledPhoto
from rootknot.labels.reading import files_in, read_labels
from rootknot.photos.decoding import PhotoError
from rootknot.photos.finding import find_photos
from rootknot.pipeline.outputs import is_ours
from rootknot.pipeline.standing import standing_of
from rootknot.pipeline.trial_file import load_trial
from rootknot.results.store import Store
from rootknot.trial.columns import MILDEWS


def reviewed(store: Store, unconfirmed: bool = False) -> Dataset:
    """Confirmed photos and regions. With `unconfirmed`, every counted photo as it stands."""
    trial, dataset = load_trial(store), Dataset()
    for entry in trial.photos:
        standing = standing_of(store, trial.key, entry)
        if standing is None or standing.state == "excluded":
            continue
        whole = standing.state == "confirmed" or (unconfirmed and not standing.lacking)
        regions = standing.edits.regions if standing.edits else []
        if not (whole or regions):
            continue
        try:
            path = entry.path(store.out)
        except PhotoError as error:
            dataset.problems.append(str(error))
            continue
        boxes = standing.boxes
        rows = zip(boxes.xyxy.tolist(), boxes.class_id, strict=True)
        dataset.photos.append(
            LabelledPhoto(
                name=entry.name,
                path=path,
                digest=str(entry.digest),
                labels=[Label(tuple(box), trial.classes[class_id]) for box, class_id in rows],
                plant=trial.roster.matches[entry.name].plant,
                regions=None if whole else as_boxes(regions),
            )
        )
    if not dataset.photos and not dataset.problems:
        raise RootknotError(
            f"Nothing in {store.out} is confirmed yet. Confirm photos, or regions of them, with "
            "`rootknot review` first."
        )
    return dataset


def _from_files(source: Path) -> Dataset:
    if source.is_file() and source.suffix.lower() == ".json":
        return read_labels([source], find_photos([source.parent], is_ours).photos)
    photos = find_photos([source], is_ours).photos
    return read_labels(files_in(source if source.is_dir() else source.parent), photos)


class Labelled:
    """Results folders and folders of label files. `wanted` holds the `--label` options."""

    def __init__(self, sources: Sequence[Path], wanted: Sequence[str] = ()) -> None:
        self._sources, self._wanted = sources, wanted
        self._reviews = [store for store in map(Store, sources) if store.trial_file.exists()]

    @cached_property
    def _files(self) -> Dataset:
        folders = [source for source in self._sources if Store(source) not in self._reviews]
        return sum(map(_from_files, folders), Dataset())

    @property
    def usual_model(self) -> str:
        """The shipped model that these labels are for."""
        if self._reviews:
            return load_trial(self._reviews[0]).rules.subject
        if self._wanted:
            return "leaves" if "=" in self._wanted[0] else "galls"
        names = names_in(self._files)
        return "leaves" if names & set(MILDEWS) or names == {"healthy"} else "galls"

    @property
    def working_scale(self) -> float | None:
        """The one that the first results folder was counted at, if the user set it."""
        return load_trial(self._reviews[0]).about.working_scale if self._reviews else None

    def dataset(self, classes: Sequence[str]) -> Dataset:
        """With labels named after a model's `classes`."""
        for store in self._reviews:
            if (trial := load_trial(store)).classes != classes:
                raise RootknotError(
                    f"{store.out} holds {trial.rules.subject}, and the model is not for those."
                )
        dataset = sum(map(reviewed, self._reviews), Dataset())
        dataset += with_classes(self._files, classes, self._wanted)
        if not dataset.photos:
            raise RootknotError(
                f"No photo in {some([str(s) for s in self._sources])} has usable Pascal VOC, YOLO "
                f"or COCO labels. {' '.join(dataset.problems[:5] + dataset.notes)}"
            )
        return dataset
