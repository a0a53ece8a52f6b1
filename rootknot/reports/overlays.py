"""Each photo with its boxes drawn."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections
from rootknot.detection.resizing import resized
from rootknot.files import atomically

FOLDER = "overlays"
_SIGNATURE = b"rootknot overlay "
_SIDES = (1200, 4000)
# By class. No root, leaf or usual ground is magenta.
_COLOURS = [(255, 40, 200), (255, 140, 26), (255, 255, 255), (157, 123, 255)]
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def overlay_name(photo: str) -> str:
    """Relative to the output folder. Keeping other suffixes keeps a.png and a.jpg apart."""
    return f"{FOLDER}/{photo}" if photo.lower().endswith(".jpg") else f"{FOLDER}/{photo}.jpg"


def stamp_of(path: Path) -> str | None:
    """The `stamp` that an overlay was drawn with, or None if the file is not our overlay."""
    try:
        with Image.open(path, formats=["JPEG"]) as image:
            comment: bytes = image.info.get("comment", b"")
    except OSError:
        return None
    return comment.removeprefix(_SIGNATURE).decode() if comment.startswith(_SIGNATURE) else None


def _label(canvas: Array, text: str, x: int, y: int, size: float, colour: Sequence[int]) -> None:
    weight = round(1.4 * size + 0.5)
    (width, height), _ = cv2.getTextSize(text, _FONT, size, weight)
    x = max(min(x, canvas.shape[1] - width - height), 0)
    cv2.rectangle(canvas, (x, y), (x + width + height, y + 2 * height), (0, 0, 0), cv2.FILLED)
    corner = (x + height // 2, y + 3 * height // 2)
    cv2.putText(canvas, text, corner, _FONT, size, colour, weight, cv2.LINE_AA)


def draw_overlay(
    path: Path, rgb: Array, found: Detections, classes: Sequence[str], caption: str, stamp: str
) -> None:
    side = max(rgb.shape[:2])
    scale = float(np.clip(side, *_SIDES)) / side
    canvas, size = resized(rgb, scale).copy(), side * scale / 1500
    named = len(classes) > 1
    line = max(round(size), 1) * (2 if named else 1)
    # Just outside the box, so that the line does not hide a small gall.
    boxes = np.rint(found.xyxy * scale + np.array([-1, -1, 1, 1]) * line).astype(int)
    for (x0, y0, x1, y1), class_id in zip(boxes.tolist(), found.class_id, strict=True):
        colour = _COLOURS[class_id % len(_COLOURS)]
        cv2.rectangle(canvas, (x0, y0), (x1, y1), colour, line)
        if named:
            _label(canvas, classes[class_id], x0, y1 - round(40 * size), 0.7 * size, colour)
    _label(canvas, caption, 0, 0, size, (255, 255, 255))
    with atomically(path) as file:
        Image.fromarray(canvas).save(file, "JPEG", quality=88, comment=_SIGNATURE + stamp.encode())
