"""Find the label files in a folder, and check them against their photos."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rootknot.detection.boxes import as_boxes
from rootknot.errors import RootknotError, abbreviate
from rootknot.files import digest_of
from rootknot.labels.annotation import Annotation, Label, LabelError
from rootknot.labels.coco import read_coco
from rootknot.labels.dataset import Dataset, LabelledPhoto
from rootknot.labels.voc import read_voc
from rootknot.labels.yolo import NAMES_FILE, read_yolo
from rootknot.photos.decoding import upright_size
from rootknot.photos.finding import PhotoFile
from rootknot.photos.orientation import oriented_boxes, swaps_axes
from rootknot.photos.origins import is_exported

_SLACK = 0.02  # share of the photo by which a box may stick out


def _readings(annotation: Annotation, photo: Path) -> list[list[Label]]:
    """The labels on the upright photo, as a tool meant them that did or did not turn it.

    Tools that turn a photo may still note its stored size, so the size only says which is likelier.
    """
    size_wh, orientation = upright_size(photo)
    stored_wh = size_wh[::-1] if swaps_axes(orientation) else size_wh
    if annotation.size_wh not in (None, (1, 1), size_wh, stored_wh):
        raise LabelError(f"made for an image of {annotation.size_wh}, but the photo is {size_wh}")
    boxes, size = as_boxes([label.xyxy for label in annotation.labels]), np.tile(size_wh, 2)
    in_shares = annotation.size_wh == (1, 1)
    ways = [boxes * size if in_shares else boxes]
    if (
        orientation in range(2, 9)
        and len(boxes)
        and (annotation.size_wh != size_wh or size_wh == stored_wh)
    ):
        turned = oriented_boxes(
            boxes * np.tile(stored_wh, 2) if in_shares else boxes, orientation, size_wh
        )
        ways.insert(0 if annotation.size_wh == stored_wh != size_wh else 1, turned)
    readings, first_bad = list[list[Label]](), 0
    for way in reversed(ways):
        clipped = way.clip(0, size)
        good = (np.abs(way - clipped) <= _SLACK * size).all(1) & (
            clipped[:, 2:] > clipped[:, :2]
        ).all(1)
        if good.all():
            rows = zip(annotation.labels, clipped.tolist(), strict=True)
            readings.insert(0, [label._replace(xyxy=tuple(box)) for label, box in rows])
        else:
            first_bad = int(good.argmin())
    if not readings:
        raise LabelError(f"box {first_bad + 1} is empty or lies outside the photo")
    return readings


def _folded(name: str) -> str:
    """macOS spells accents apart."""
    return unicodedata.normalize("NFC", name).casefold()


_Source = tuple[Path, Annotation | None]  # a label file, and its content if it is COCO


def files_in(folder: Path) -> list[Path]:
    """Those at any depth that may hold labels."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in (".xml", ".json", ".txt")
        and file.name != NAMES_FILE
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    ]


def _claims(files: Sequence[Path], problems: list[str]) -> Iterator[tuple[Path, _Source]]:
    """Each set of labels, after the path of the photo that it claims, without the suffix."""
    for file in (Path(os.path.normpath(file.absolute())) for file in files):
        if file.suffix.lower() != ".json":
            yield file.with_suffix(""), (file, None)
            continue
        try:
            for name, annotation in read_coco(file).items():
                yield (file.parent / name).with_suffix(""), (file, annotation)
        except RootknotError as error:
            problems.append(str(error))


def _likeness(a: Path, b: Path) -> int:
    return len(set(map(_folded, a.parts)) & set(map(_folded, b.parts)))


def _annotation(sources: list[_Source]) -> Annotation:
    """VOC says the most, so it leads where a photo is labelled in several formats."""
    sources = sorted(sources, key=lambda source: ".xml.json.txt".index(source[0].suffix.lower()))
    file, annotation = sources[0]
    if len(sources) > 1 and sources[1][0].suffix.lower() == file.suffix.lower():
        raise LabelError(f"labelled in both {file} and {sources[1][0]}")
    try:
        return annotation or (read_voc if file.suffix.lower() == ".xml" else read_yolo)(file)
    except LabelError as error:
        raise LabelError(f"{file.name}: {error}") from error


def read_labels(files: Sequence[Path], photos: Sequence[PhotoFile]) -> Dataset:
    """Labels may lie beside their photos, or under the same name in a folder without photos."""
    namesakes, sources = defaultdict(list), defaultdict(list)
    for photo in photos:
        namesakes[_folded(photo.path.stem)].append(photo)
    dataset, orphans = Dataset(), []
    with_photos = {photo.path.parent for photo in photos}
    for claimed, source in _claims(files, dataset.problems):
        rivals = namesakes.get(_folded(claimed.name), [])
        if claimed.parent in with_photos:  # a deleted photo's labels are not its namesake's
            rivals = [photo for photo in rivals if photo.path.parent == claimed.parent]
        likeness = [_likeness(claimed.parent, photo.path.parent) for photo in rivals]
        nearest = [p for p, n in zip(rivals, likeness, strict=True) if n == max(likeness)]
        if len(nearest) == 1:
            sources[nearest[0]].append(source)
        elif nearest:
            dataset.problems.append(f"{source[0]} fits {nearest[0].name} and {nearest[1].name}.")
        elif source[0].suffix.lower() != ".txt":
            orphans.append(claimed.name)
    for photo in (photo for photo in photos if photo in sources):
        try:
            annotation = _annotation(sources[photo])
            labels, *other = _readings(annotation, photo.path)
            dataset.photos.append(
                LabelledPhoto(
                    photo.name,
                    photo.path,
                    digest_of(photo.path),
                    labels,
                    other_reading=other[0] if other else None,
                    maybe_unlabelled=annotation.maybe_unlabelled and len(sources[photo]) == 1,
                    from_model=is_exported(photo.path),
                )
            )
        except RootknotError as error:
            dataset.problems.append(f"{photo.name} is left out: {str(error).removesuffix('.')}.")
    if unlabelled := [photo.name for photo in photos if photo not in sources]:
        dataset.notes.append(
            f"{len(unlabelled)} photos have no label file, and are left out:"
            f" {abbreviate(unlabelled)}. A clean root needs a label file with no boxes."
        )
    if orphans:
        dataset.notes.append(f"Labels with no photo ({len(orphans)}): {abbreviate(orphans)}.")
    return dataset
