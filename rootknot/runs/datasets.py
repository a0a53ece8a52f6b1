"""Labelled photos, from a folder of label files or from what was confirmed in review."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from rootknot.arrays import Array
from rootknot.assay import Assay
from rootknot.assays import assay_for_labels
from rootknot.detection.boxes import as_boxes
from rootknot.errors import RootknotError, abbreviate
from rootknot.labels.annotation import Label
from rootknot.labels.classes import names_in, with_classes
from rootknot.labels.dataset import Dataset, LabelledPhoto
from rootknot.labels.reading import files_in, read_labels
from rootknot.photos.decoding import PhotoError
from rootknot.photos.finding import find_photos
from rootknot.results.corrections import Edits
from rootknot.results.reviewed import ReviewedResult
from rootknot.results.store import Store
from rootknot.runs.manifest import load_manifest
from rootknot.runs.outputs import is_ours


def _spots(edits: Edits) -> Array:
    """The boxes that the user accepted, drew or rejected outside what she confirmed."""
    judged = as_boxes([box.xyxy for box in edits.boxes if box.mine] + edits.removed)
    spots: Array = judged[~edits.vouches_for(judged)]
    return spots


def _labels(photo: ReviewedResult, spots: Array) -> list[Label]:
    """Beside a spot, a box that nobody has judged is neither right nor wrong."""
    boxes, edits = photo.boxes, photo.edits
    unjudged = np.zeros(len(boxes), bool)
    if edits and len(spots):
        mine = np.array([box.mine for box in edits.boxes], bool)
        unjudged = ~(mine | edits.vouches_for(boxes.xyxy))
    rows = zip(boxes.xyxy.tolist(), boxes.class_id, unjudged.tolist(), strict=True)
    return [Label(tuple(box), photo.classes[class_id], ignore) for box, class_id, ignore in rows]


def reviewed(store: Store, unconfirmed: bool = False, with_spots: bool = False) -> Dataset:
    """Confirmed photos and regions. With `unconfirmed`, every counted photo as it stands.

    Single decisions are about the hardest boxes, so they teach well but are no fair sample.
    """
    manifest, dataset = load_manifest(store), Dataset()
    for record in manifest.photos:
        photo = manifest.reviewed(store, record)
        if photo is None or photo.state == "excluded":
            continue
        whole = photo.state == "confirmed" or (unconfirmed and not photo.empty)
        regions = photo.edits.regions if photo.edits else []
        spots = _spots(photo.edits) if photo.edits and with_spots else as_boxes([])
        if not (whole or regions or len(spots)):
            continue
        try:
            path = record.path(store.out)
        except PhotoError as error:
            dataset.problems.append(str(error))
            continue
        dataset.photos.append(
            LabelledPhoto(
                name=record.name,
                path=path,
                digest=str(record.digest),
                labels=_labels(photo, spots),
                plant=manifest.roster.matches[record.name].plant,
                regions=None if whole else as_boxes(regions),
                from_model=True,
                spots=spots,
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
        self._reviews = [store for store in map(Store, sources) if store.manifest_file.exists()]

    @cached_property
    def _files(self) -> Dataset:
        folders = [source for source in self._sources if Store(source) not in self._reviews]
        return sum(map(_from_files, folders), Dataset())

    @property
    def assay(self) -> Assay:
        """The assay that these labels are for."""
        if self._reviews:
            return load_manifest(self._reviews[0]).assay
        return assay_for_labels(names_in(self._files), self._wanted)

    @property
    def working_scale(self) -> float | None:
        """The one that the first results folder was counted at, if the user set it."""
        return load_manifest(self._reviews[0]).about.working_scale if self._reviews else None

    def dataset(self, classes: Sequence[str], with_spots: bool = False) -> Dataset:
        """The photos, with their labels named after a model's `classes`."""
        for store in self._reviews:
            if (manifest := load_manifest(store)).classes != classes:
                raise RootknotError(f"{store.out} holds {manifest.assay_name}, unlike the model.")
        dataset = sum(
            (reviewed(store, with_spots=with_spots) for store in self._reviews), Dataset()
        )
        dataset += with_classes(self._files, classes, self._wanted)
        if not dataset.photos:
            raise RootknotError(
                f"No photo in {abbreviate([str(s) for s in self._sources])} has usable Pascal "
                f"VOC, YOLO or COCO labels. {' '.join(dataset.problems[:5] + dataset.notes)}"
            )
        return dataset
