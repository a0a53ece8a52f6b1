"""Judge whether a photo's count can be trusted, from its pixels and a map of its root."""

from dataclasses import dataclass

import cv2
import numpy as np

from rootknot.arrays import Array

_LOOKS, _MARGIN = 600, 6  # cells, and the pixels around each that its filters reach


@dataclass(frozen=True)
class View:
    """A photo at the working scale."""

    rgb: Array
    scale: float  # its pixels per pixel of the photo
    root: Array  # share of each cell of a grid over `rgb`
    galled: Array
    cell: int  # its side
    root_width: float
    galls_xyxy: Array  # those counted; like `root_width`, in pixels of `rgb`


def _close_looks(view: View) -> dict[str, float]:
    """The measures that need pixels, from a sample of cells spread evenly over the root."""
    steps = np.linspace(0, view.root.sum(), 2 * _LOOKS + 1)[1::2]
    chosen = np.searchsorted(view.root.cumsum(dtype=float), steps)
    reach = np.arange(-_MARGIN, view.cell + _MARGIN)
    rows, columns = (
        (index[:, None] * view.cell + reach).clip(0, side - 1)
        for index, side in zip(
            np.unravel_index(chosen, view.root.shape), view.rgb.shape[:2], strict=True
        )
    )
    strip = np.concatenate(view.rgb[rows[:, :, None], columns[:, None]])

    def per_cell(image: Array) -> Array:
        squares = image.reshape(_LOOKS, -1, image.shape[1])
        return np.asarray(squares[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN].mean((1, 2)))

    red, green, blue = cv2.split(strip)
    grey, share = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY), view.root.ravel()[chosen]
    fine, coarse = cv2.GaussianBlur(grey, (0, 0), 1), cv2.GaussianBlur(grey, (0, 0), 2)
    detail, outline = per_cell(cv2.absdiff(grey, fine)), per_cell(cv2.absdiff(fine, coarse))
    peaks = per_cell(cv2.dilate(cv2.max(cv2.max(red, green), blue), np.ones((7, 7))))
    burnt = per_cell(cv2.min(red, green) >= 250)
    return {
        "sharpness": detail.sum() / max(outline.sum(), 1e-6),
        "brightness": peaks.mean(),
        "burnt": (np.maximum(burnt - (1 - share), 0) / share).mean(),
    }


def measures(view: View) -> dict[str, float]:
    root, total, cell = view.root, view.root.sum(), view.cell
    window = max(round(10 * view.root_width / cell), 3)
    matted = cv2.blur(root - view.galled, (window, window)) > 0.8
    border = np.concatenate([root[0], root[-1], root[:, 0], root[:, -1]])
    unboxed = view.galled.copy()
    for x0, y0, x1, y1 in (view.galls_xyxy / cell + [0, 0, 1, 1]).astype(int):
        unboxed[y0:y1, x0:x1] = 0
    return _close_looks(view) | {
        "width": view.root_width / view.scale,
        "matted": root[matted].sum() / total,
        "at_border": border.sum() * cell / view.root_width,
        "galled": view.galled.sum() / total,
        "unboxed": unboxed.sum() / total,
        "per_gall": 100 * view.galled.sum() / total / max(len(view.galls_xyxy), 1),
    }


def quality_flags(view: View) -> list[str]:
    m = measures(view)
    # Swelling that no box accounts for, or a few boxes that hold much of the root.
    swollen = m["unboxed"] > (0.035 if m["per_gall"] > 1 or m["galled"] > 0.2 else 0.07)
    lumps = m["galled"] > 0.15 and m["per_gall"] > 0.5
    raised = {
        "blurred": m["sharpness"] < 0.62,
        "underexposed": m["brightness"] < 50,
        "overexposed": m["burnt"] > 0.35,
        "too_small": m["width"] < 2 or view.rgb[..., 0].size / view.scale**2 < 0.5e6,
        "tangled": m["matted"] > 0.55,
        "cut_off": m["at_border"] > 22,
        "fused": swollen or lumps,
    }
    return [flag for flag, is_raised in raised.items() if is_raised]
