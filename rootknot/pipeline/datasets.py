"""Labelled photos, from a folder of label files or from what was confirmed in review."""

from collections.abc import Sequence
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
from rootknot.pipeline.trial_file import load_trial, standing_of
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


def usual_model(sources: Sequence[Path], wanted: Sequence[str]) -> str:
    """The shipped model that these labels are for."""
    if (store := Store(sources[0])).trial_file.exists():
        return load_trial(store).rules.subject
    if wanted:
        return "leaves" if "=" in wanted[0] else "galls"
    names = names_in(_from_files(sources[0]))
    return "leaves" if names & set(MILDEWS) or names == {"healthy"} else "galls"


def working_scale_of(source: Path) -> float | None:
    """The one that a results folder was counted at, if the user set it."""
    store = Store(source)
    return load_trial(store).about.working_scale if store.trial_file.exists() else None


def labelled(
    sources: Sequence[Path], classes: Sequence[str], wanted: Sequence[str] = ()
) -> Dataset:
    """With labels named after a model's `classes`. `wanted` holds the `--label` options."""
    reviews, folders = Dataset(), Dataset()
    for source in sources:
        if not (store := Store(source)).trial_file.exists():
            folders += _from_files(source)
        elif (trial := load_trial(store)).classes == classes:
            reviews += reviewed(store)
        else:
            raise RootknotError(
                f"{source} holds {trial.rules.subject}, and the model is not for those."
            )
    dataset = reviews + with_classes(folders, classes, wanted)
    if not dataset.photos:
        raise RootknotError(
            f"No photo in {some([str(s) for s in sources])} has usable Pascal VOC, YOLO or COCO "
            f"labels. {' '.join(dataset.problems[:5] + dataset.notes)}"
        )
    return dataset
