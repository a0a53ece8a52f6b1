"""What plain contrast and colour say of the background, without the network."""

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.tiling import CELL, cells_of
from rootknot.photos.resizing import resized_to


def lines_in(rgb: Array) -> Array:
    """Per cell, whether anything long stands out from the background, be it root or not."""
    half = resized_to(rgb, *(max(side // 2, 1) for side in rgb.shape[1::-1]))
    red, green, blue = cv2.split(cv2.absdiff(cv2.blur(half, (2, 2)), cv2.blur(half, (12, 12))))
    contrast = cv2.max(cv2.max(red, green), blue)
    # Above the background's own grain, but never so high that a faint root on a busy one is lost.
    limit = np.clip(4 * np.median(contrast[::4, ::4]), 6, 14)
    standing_out = (contrast > int(limit)).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(standing_out)
    long = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) >= 20
    rows, columns = np.divmod(np.flatnonzero(standing_out.view(bool)), labels.shape[1])
    kept, cells = long[labels[rows, columns]], np.zeros(cells_of(rgb), bool)
    cells[rows[kept] * 2 // CELL, columns[kept] * 2 // CELL] = True
    return cells


def green_share(rgb: Array) -> float:
    """The share of the photo that is plainly green."""
    red, green, blue = rgb[::16, ::16].reshape(-1, 3).T
    return float(np.mean((green > 1.05 * red) & (green > 1.15 * blue) & (green > 50)))
