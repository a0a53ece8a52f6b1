"""Raw measures of a photo's quality. The flags in `traits` judge them."""

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.background import green_share
from rootknot.detection.tiling import CELL
from rootknot.stored import Record

_LOOKS, _MARGIN = 600, 6  # cells, and the pixels around each that its filters reach
_MAT_WIDTHS, _MAT_SHARE = 10, 0.8  # a mat is a square of so many root widths, so full of root


class Quality(Record):
    sharpness: float  # fine over coarse detail on the root
    brightness: float  # of the root's highlights, up to 255
    burnt: float  # the share of the root that is pure white
    matted: float  # the share of the root that lies in mats
    at_border: float  # how much root touches the frame, in root widths
    longest_piece: float  # in root widths
    fullest: float  # the share of root in the fullest cells
    green: float  # the share of the photo that is plainly green


def _close_looks(rgb: Array, root: Array) -> dict[str, float]:
    """The measures that need pixels, from a sample of cells spread evenly over the root."""
    steps = np.linspace(0, root.sum(), 2 * _LOOKS + 1)[1::2]
    chosen = np.searchsorted(root.cumsum(dtype=float), steps)
    reach = np.arange(-_MARGIN, CELL + _MARGIN)
    rows, columns = (
        (index[:, None] * CELL + reach).clip(0, side - 1)
        for index, side in zip(np.unravel_index(chosen, root.shape), rgb.shape[:2], strict=True)
    )
    strip = np.concatenate(rgb[rows[:, :, None], columns[:, None]])

    def per_cell(image: Array) -> Array:
        squares = image.reshape(_LOOKS, -1, image.shape[1])
        return np.asarray(squares[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN].mean((1, 2)))

    red, green, blue = cv2.split(strip)
    grey, share = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY), root.ravel()[chosen]
    fine, coarse = cv2.GaussianBlur(grey, (0, 0), 1), cv2.GaussianBlur(grey, (0, 0), 2)
    detail, outline = per_cell(cv2.absdiff(grey, fine)), per_cell(cv2.absdiff(fine, coarse))
    peaks = per_cell(cv2.dilate(cv2.max(cv2.max(red, green), blue), np.ones((7, 7))))
    burnt = per_cell(cv2.min(red, green) >= 250)
    return {
        "sharpness": detail.sum() / max(outline.sum(), 1e-6),
        "brightness": peaks.mean(),
        "burnt": (np.maximum(burnt - (1 - share), 0) / share).mean(),
    }


def measure_quality(rgb: Array, root: Array, galled: Array, root_width: float) -> Quality:
    """Measures a photo at the working scale, from the shares of root and gall in its cells."""
    window = max(round(_MAT_WIDTHS * root_width / CELL), 3)
    matted = cv2.blur(root - galled, (window, window)) > _MAT_SHARE
    border = np.concatenate([root[0], root[-1], root[:, 0], root[:, -1]])
    pieces: Array = cv2.connectedComponents((root > 0).astype(np.uint8))[1]
    return Quality(
        **_close_looks(rgb, root),
        matted=root[matted].sum() / root.sum(),
        at_border=border.sum() * CELL / root_width,
        longest_piece=np.bincount(pieces.ravel(), root.ravel()).max() * (CELL / root_width) ** 2,
        fullest=float(np.quantile(root[root > 0], 0.9)),
        green=green_share(rgb),
    )
