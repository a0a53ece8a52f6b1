"""YOLO text files: a line of class, centre and size per box, in shares of the image."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from rootknot.labels.annotation import LIMIT_MB, Annotation, Label, LabelError, content_of

NAMES_FILE = "classes.txt"
_NAMES_LIMIT_MB = 0.05


def _lines(path: Path, limit_mb: float = LIMIT_MB) -> list[str]:
    try:
        return content_of(path, limit_mb).decode("utf-8-sig").splitlines()
    except UnicodeError as error:
        raise LabelError(f"{path.name} is not UTF-8 text") from error


def _names(folder: Path) -> dict[str, str]:
    """From labelImg's `classes.txt` or a `data.yaml`, in the folder or just above it."""
    for place in (folder, *folder.parents[:2]):
        if (file := place / NAMES_FILE).is_file():
            return {str(number): name.strip() for number, name in enumerate(_lines(file))}
        if (file := place / "data.yaml").is_file():
            try:
                names = yaml.safe_load("\n".join(_lines(file, _NAMES_LIMIT_MB)))["names"]
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {str(n): str(name) for n, name in pairs if isinstance(name, str | int)}
            except (yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError) as error:
                raise LabelError(f"{file} does not list the names of classes") from error
    return {}


def read_yolo(path: Path) -> Annotation:
    """Classes without a name go by their numbers."""
    names, labels = _names(path.parent), []
    for number, line in enumerate(_lines(path), 1):
        if not (words := line.replace(",", ".").split()):
            continue
        try:
            class_id, x, y, width, height = map(float, words)
        except ValueError as error:
            raise LabelError(f"line {number} is not 'class x y width height'") from error
        box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        labels.append(Label(box, names.get(f"{class_id:g}", f"{class_id:g}")))
    return Annotation(labels, (1, 1))


def yolo_bytes(labels: list[Label], size_wh: tuple[int, int], classes: Sequence[str]) -> bytes:
    width, height = size_wh
    lines = []
    for (x0, y0, x1, y1), name, _ in labels:
        box = (x0 + x1) / 2 / width, (y0 + y1) / 2 / height, (x1 - x0) / width, (y1 - y0) / height
        lines.append(f"{classes.index(name)} {' '.join(f'{share:.6f}' for share in box)}\n")
    return "".join(lines).encode()
