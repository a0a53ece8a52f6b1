"""Each photo with its galls drawn."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rootknot.arrays import Array
from rootknot.detection.detector import resized
from rootknot.files import atomically

FOLDER = "overlays"
_SIGNATURE = b"rootknot overlay "
_SIDES = (1200, 4000)
_BOX_RGB = (255, 40, 200)  # no root or usual ground is magenta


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


def draw_overlay(path: Path, rgb: Array, boxes_xyxy: Array, caption: str, stamp: str) -> None:
    side = max(rgb.shape[:2])
    scale = float(np.clip(side, *_SIDES)) / side
    canvas = resized(rgb, scale).copy()
    line = max(round(side * scale / 1400), 1)
    # Just outside the box, so that the line does not hide a small gall.
    for box in np.rint(boxes_xyxy * scale + np.array([-1, -1, 1, 1]) * line).astype(int).tolist():
        cv2.rectangle(canvas, box[:2], box[2:], _BOX_RGB, line)
    font, size = cv2.FONT_HERSHEY_SIMPLEX, side * scale / 1500
    (width, height), _ = cv2.getTextSize(caption, font, size, line + 1)
    cv2.rectangle(canvas, (0, 0), (width + height, 2 * height), (0, 0, 0), cv2.FILLED)
    corner = (height // 2, 3 * height // 2)
    cv2.putText(canvas, caption, corner, font, size, (255, 255, 255), line + 1, cv2.LINE_AA)
    with atomically(path) as file:
        Image.fromarray(canvas).save(file, "JPEG", quality=88, comment=_SIGNATURE + stamp.encode())
