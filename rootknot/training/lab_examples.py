"""Turn a lab's labelled photos into training examples on disk."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import as_boxes, centred_in, contains
from rootknot.detection.tiling import CELL
from rootknot.labels.dataset import LabelledPhoto
from rootknot.parallel import HEAVY, OnProgress, load_of, parallel_map
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.training.examples import MAP_STRIDE, save_example
from rootknot.training.recipe import TrainingImage


def _save(stem: Path, photo: LabelledPhoto, image: TrainingImage, classes: Sequence[str]) -> None:
    """Saves one example for the whole photo, or one for each confirmed region."""
    wrong = image.mistakes_xy
    for number, (window, labels) in enumerate(photo.parts(image.rgb.shape, image.resize_factor)):
        x0, y0, x1, y1 = window
        if min(x1 - x0, y1 - y0) >= 4 * MAP_STRIDE:
            save_example(
                stem.with_name(f"{stem.name}-{number}"),
                image.rgb[y0:y1, x0:x1],
                as_boxes([label.xyxy for label in labels if not label.ignore]),
                as_boxes([label.xyxy for label in labels if label.ignore]),
                None if image.maps is None else image.maps[y0:y1, x0:x1],
                wrong[contains(as_boxes([window]), wrong)[:, 0]] - (x0, y0),
                np.array([classes.index(x.name) for x in labels if not x.ignore], int),
            )


def _save_spots(
    stem: Path, photo: LabelledPhoto, image: TrainingImage, classes: Sequence[str]
) -> None:
    """Saves the whole photo as an example of which only the spots are known."""
    spots, truth = photo.spots * image.resize_factor, photo.truth(classes)
    truth = truth[centred_in(truth.xyxy, photo.spots)]
    # The network's cell that answers for a box is up to as large as the box.
    around = np.tile(spots[:, 2:] - spots[:, :2], 2).clip(CELL) * [-0.5, -0.5, 0.5, 0.5]
    others = np.vstack(
        [photo.boxes(ignore=True), photo.boxes()[~centred_in(photo.boxes(), photo.spots)]]
    )
    save_example(
        stem.with_name(f"{stem.name}-spots"),
        image.rgb,
        truth.xyxy * image.resize_factor,
        others * image.resize_factor,
        image.maps,
        class_ids=truth.class_id,
        checked_xyxy=spots + around,
    )


def save_lab_examples(
    photos: Sequence[LabelledPhoto],
    image_of: Callable[[LabelledPhoto, Array], TrainingImage],
    classes: Sequence[str],
    folder: Path,
    progress: OnProgress,
) -> list[str]:
    """Writes the examples that `folder` lacks. Returns the photos that cannot be read."""
    folder.mkdir(parents=True, exist_ok=True)

    def prepare(number: int) -> str | None:
        photo = photos[number]
        if not (done := folder / f"{number}.done").exists():
            try:
                rgb = read_photo(photo.path)
            except PhotoError as error:
                return f"{photo.name} is left out: {error}."
            image = image_of(photo, rgb)
            _save(folder / str(number), photo, image, classes)
            if len(photo.spots):
                _save_spots(folder / str(number), photo, image, classes)
            done.touch()
        return None

    def load(number: int) -> float:
        return max(load_of(photos[number].path), HEAVY)

    return list(
        filter(None, parallel_map(prepare, range(len(photos)), "Preparing", progress, load))
    )
