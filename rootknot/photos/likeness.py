"""Know a picture again after it was saved anew, rated, turned or mirrored."""

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.photos.orientation import oriented
from rootknot.photos.resizing import resized_to

_SIDE = 32
# Saving again moves a cell by a grey level or two. One thin root across it moves it by more.
_SAME_LEVELS = 3
_SAME_CORRELATION = 0.995


def thumbnail_of(rgb: Array) -> Array:
    """The photo in grey, squeezed into a small square."""
    small = resized_to(rgb, 8 * _SIDE, 8 * _SIDE) if min(rgb.shape[:2]) > 32 * _SIDE else rgb
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def same_picture(thumbnail: Array, other: Array) -> bool:
    return bool(np.abs(thumbnail.astype(int) - other).max() <= _SAME_LEVELS)


def turn_between(before: Array, after: Array) -> int | None:
    """The EXIF orientation that makes one thumbnail the other, or None for another picture."""
    if abs(int(before.sum()) - int(after.sum())) > _SAME_LEVELS * _SIDE**2 / 3:
        return None  # most pairs, at a hundredth of the cost
    return next((o for o in range(1, 9) if same_picture(oriented(before, o), after)), None)


def same_scene(thumbnail: Array, other: Array) -> bool:
    """Allows for the other tones of a second format, such as a camera's HEIC beside its JPEG."""
    if not (thumbnail.std() and other.std()):
        return same_picture(thumbnail, other)
    return bool(np.corrcoef(thumbnail.ravel(), other.ravel())[0, 1] > _SAME_CORRELATION)
