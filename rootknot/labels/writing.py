"""Write photos with their labels, in any of the three formats."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

from PIL import Image

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.files import atomically
from rootknot.labels.annotation import Annotation, Label
from rootknot.labels.coco import coco_bytes
from rootknot.labels.voc import voc_bytes
from rootknot.labels.yolo import NAMES_FILE, yolo_bytes

Format = Literal["voc", "yolo", "coco"]


def _write(path: Path, content: bytes) -> None:
    with atomically(path) as file:
        file.write(content)


def write_labelled(
    folder: Path,
    photos: Iterable[tuple[str, Array, list[Label]]],
    classes: Sequence[str],
    label_format: Format,
    comment: Callable[[str], str] = lambda stem: "",
    quality: int = 93,
) -> int:
    """Writes `photos`, each a path without a suffix, pixels and labels. Returns their number."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RootknotError(f"{folder} is not empty. Choose a new folder.")
    written = {}
    for stem, rgb, labels in photos:
        size_wh, name = (rgb.shape[1], rgb.shape[0]), f"{stem}.jpg"
        # Upright and without EXIF, so that every tool agrees on where the boxes are.
        with atomically(folder / name) as file:
            Image.fromarray(rgb).save(file, "JPEG", quality=quality, comment=comment(stem))
        written[name] = Annotation(labels, size_wh)
        if label_format == "voc":
            _write(folder / f"{stem}.xml", voc_bytes(PurePosixPath(name).name, labels, size_wh))
        elif label_format == "yolo":  # it has no way to mark a box to be ignored
            sure = [label for label in labels if not label.ignore]
            _write(folder / f"{stem}.txt", yolo_bytes(sure, size_wh, classes))
    if label_format == "yolo":
        _write(folder / NAMES_FILE, "".join(f"{name}\n" for name in classes).encode())
    elif label_format == "coco":
        _write(folder / "annotations.json", coco_bytes(written, classes))
    return len(written)
