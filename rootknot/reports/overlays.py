"""Each photo with what was found in it drawn."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rootknot.arrays import Array
from rootknot.detection.boxes import centred_in
from rootknot.files import atomically
from rootknot.photos.decoding import read_photo
from rootknot.photos.resizing import resized
from rootknot.reports.outlines import diseased_outlines, root_outlines
from rootknot.results.reviewed import ReviewedResult
from rootknot.traits.severity import leaf_severities

FOLDER = "overlays"
_SIGNATURE = b"rootknot overlay "
_SIDES = (1200, 4000)
# By class. No root, leaf or usual background is magenta.
_COLOURS = [(255, 40, 200), (255, 140, 26), (255, 255, 255), (157, 123, 255)]
_ROOT, _GALLED, _CAPTION = (0, 200, 220), (255, 235, 0), [(255, 255, 255), (255, 190, 60)]
_MINE, _REMOVED = (60, 255, 60), (255, 60, 60)
_LESIONS = (0, 60, 255)  # yellow would not show on them
_OUTDATED = "outdated"
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def overlay_name(photo: str) -> str:
    """Its path in the output folder. Keeping other suffixes keeps a.png and a.jpg apart."""
    return f"{FOLDER}/{photo}" if photo.lower().endswith(".jpg") else f"{FOLDER}/{photo}.jpg"


def stamp_of(path: Path) -> str | None:
    """The `stamp` that an overlay was drawn with, or None if the file is not our overlay."""
    try:
        with Image.open(path, formats=["JPEG"]) as image:
            comment: bytes = image.info.get("comment", b"")
    except OSError:
        return None
    return comment.removeprefix(_SIGNATURE).decode() if comment.startswith(_SIGNATURE) else None


def _label(canvas: Array, text: str, x: int, y: int, size: float, colour: Sequence[int]) -> int:
    """Writes on a black patch, and returns the row below it."""
    weight = round(1.4 * size + 0.5)
    (width, height), _ = cv2.getTextSize(text, _FONT, size, weight)
    x = max(min(x, canvas.shape[1] - width - height), 0)
    cv2.rectangle(canvas, (x, y), (x + width + height, y + 2 * height), (0, 0, 0), cv2.FILLED)
    corner = (x + height // 2, y + 3 * height // 2)
    cv2.putText(canvas, text, corner, _FONT, size, colour, weight, cv2.LINE_AA)
    return y + 2 * height


def _draw_outlines(canvas: Array, photo: ReviewedResult, factor: float, line: int) -> None:
    """Outlines what was taken for root, and the diseased parts. A tint would hide them."""
    diseased = _LESIONS if photo.prediction.lesions else _GALLED
    for outlines, colour in ((diseased_outlines(photo), diseased), (root_outlines(photo), _ROOT)):
        drawn = [np.rint(outline * factor).astype(np.int32) for outline in outlines]
        cv2.polylines(canvas, drawn, True, colour, line)


def _draw_removed(canvas: Array, photo: ReviewedResult, factor: float, line: int) -> None:
    """Crosses out the model's boxes that the user took away."""
    theirs = photo.model_boxes.xyxy
    gone = theirs[~centred_in(theirs, photo.boxes.xyxy)] if photo.edits else theirs[:0]
    for x0, y0, x1, y1 in np.rint(gone * factor).astype(int).tolist():
        cv2.line(canvas, (x0, y0), (x1, y1), _REMOVED, line, cv2.LINE_AA)
        cv2.line(canvas, (x0, y1), (x1, y0), _REMOVED, line, cv2.LINE_AA)


def _save(path: Path, canvas: Array, stamp: str) -> None:
    with atomically(path) as file:
        Image.fromarray(canvas).save(file, "JPEG", quality=88, comment=_SIGNATURE + stamp.encode())


def mark_outdated(path: Path) -> None:
    """Writes over the caption of an overlay that cannot be drawn again, lest it mislead."""
    if stamp_of(path) not in (None, _OUTDATED):
        canvas = read_photo(path).copy()
        text = "OUT OF DATE: the photo has moved. See the tables.".ljust(300)
        _label(canvas, text, 0, 0, 1.8 * max(canvas.shape) / 1500, _REMOVED)
        _save(path, canvas, _OUTDATED)


def draw_overlay(
    path: Path, rgb: Array, photo: ReviewedResult, caption: Sequence[str], stamp: str
) -> None:
    """Draws a photo's boxes and root, with the lines of `caption` in its corner."""
    side, found = max(rgb.shape[:2]), photo.boxes
    factor = float(np.clip(side, *_SIDES)) / side
    canvas, size = resized(rgb, factor).copy(), side * factor / 1500
    named = len(photo.classes) > 1
    line = max(round(size), 1) * (2 if named else 1)
    _draw_outlines(canvas, photo, factor, max(line // 2, 1))
    _draw_removed(canvas, photo, factor, line)
    # Just outside the box, so that the line does not hide a small gall.
    boxes = np.rint(found.xyxy * factor + np.array([-1, -1, 1, 1]) * line).astype(int)
    mine = [box.mine for box in photo.edits.boxes] if photo.edits else [False] * len(found)
    rows = zip(boxes.tolist(), found.class_id, mine, leaf_severities(photo), strict=True)
    for (x0, y0, x1, y1), class_id, hers, severity in rows:
        colour = _COLOURS[class_id % len(_COLOURS)]
        cv2.rectangle(canvas, (x0, y0), (x1, y1), _MINE if hers else colour, line)
        if named:
            text = photo.classes[class_id] + f" {severity:.0f}%" * bool(np.isfinite(severity))
            _label(canvas, text, x0, y1 - round(40 * size), 0.7 * size, colour)
    top = 0
    for text, colour in zip(caption, _CAPTION, strict=False):
        top = _label(canvas, text, 0, top, 0.9 * size, colour) if text else top
    _save(path, canvas, stamp)
