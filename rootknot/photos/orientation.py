"""Turn images and boxes as an EXIF orientation says."""

import cv2
import numpy as np

from rootknot.arrays import Array

# For each orientation: whether to mirror x and y. From 5 on, the axes are swapped first.
_MIRRORS = {2: (1, 0), 3: (1, 1), 4: (0, 1), 5: (0, 0), 6: (1, 0), 7: (1, 1), 8: (0, 1)}


def swaps_axes(orientation: int) -> bool:
    return orientation in (5, 6, 7, 8)


def oriented(image: Array, orientation: int) -> Array:
    across, down = _MIRRORS.get(orientation, (0, 0))
    image = cv2.transpose(image) if swaps_axes(orientation) else image
    return cv2.flip(image, -1 if across and down else across) if across or down else image


def oriented_boxes(xyxy: Array, orientation: int, size_wh: tuple[int, int]) -> Array:
    """The boxes on the turned image, whose size is `size_wh`."""
    xyxy = xyxy[:, [1, 0, 3, 2]] if swaps_axes(orientation) else xyxy
    mirrored = np.tile(size_wh, 2) - xyxy[:, [2, 3, 0, 1]]
    return np.where(_MIRRORS.get(orientation, (0, 0)) * 2, mirrored, xyxy)
