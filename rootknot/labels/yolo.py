"""YOLO text files: a line of class, centre and size per box, in shares of the image."""

from collections.abc import Sequence
from pathlib import Path

from rootknot.labels.annotation import Annotation, Label, LabelError

NAMES_FILE = "classes.txt"


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError as error:
        raise LabelError(f"{path.name} is not UTF-8 text") from error


def read_yolo(path: Path) -> Annotation:
    """Classes go by the names in a `classes.txt` nearby, or else by their numbers."""
    listing = next((f for p in path.parents[:3] if (f := p / NAMES_FILE).is_file()), None)
    names = {str(i): name.strip() for i, name in enumerate(_lines(listing) if listing else [])}
    labels = []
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
