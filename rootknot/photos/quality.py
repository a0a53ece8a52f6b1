"""Judge whether a photo's count can be trusted, from its pixels and a map of its root."""

from dataclasses import dataclass

import cv2
import numpy as np

from rootknot.arrays import Array


@dataclass(frozen=True)
class View:
    """A photo at the working scale."""

    rgb: Array
    scale: float  # its pixels per pixel of the photo
    root: Array  # share of each cell of a grid over `rgb`
    galled: Array
    root_width: float
    galls_xyxy: Array  # those counted; like `root_width`, in pixels of `rgb`


def _per_cell(image: Array, view: View) -> Array:
    return cv2.resize(image, view.root.shape[::-1], interpolation=cv2.INTER_AREA)


def measures(view: View) -> dict[str, float]:
    root, total = view.root, view.root.sum()
    cell = view.rgb.shape[1] / root.shape[1]
    red, green, blue = cv2.split(view.rgb)
    grey = cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY)
    fine, coarse = cv2.GaussianBlur(grey, (0, 0), 1), cv2.GaussianBlur(grey, (0, 0), 2)
    detail = (_per_cell(cv2.absdiff(grey, fine), view) * root).sum()
    outline = (_per_cell(cv2.absdiff(fine, coarse), view) * root).sum()
    peaks = _per_cell(cv2.dilate(cv2.max(cv2.max(red, green), blue), np.ones((7, 7))), view)
    burnt = _per_cell(cv2.inRange(cv2.min(red, green), np.array(250), np.array(255)), view) / 255
    window = max(round(10 * view.root_width / cell), 3)
    matted = cv2.blur(root - view.galled, (window, window)) > 0.8
    border = np.concatenate([root[0], root[-1], root[:, 0], root[:, -1]])
    unboxed = view.galled.copy()
    for x0, y0, x1, y1 in (view.galls_xyxy / cell + [0, 0, 1, 1]).astype(int):
        unboxed[y0:y1, x0:x1] = 0
    return {
        "sharpness": detail / max(outline, 1e-6),
        "brightness": np.average(peaks, weights=root),
        "burnt": np.maximum(burnt - (1 - root), 0).sum() / total,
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
