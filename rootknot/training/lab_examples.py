"""Turn a lab's labelled photo into training examples at its working scale."""

from pathlib import Path

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import as_boxes, centres, contains
from rootknot.detection.detector import Finding, detect
from rootknot.detection.model_file import ModelInfo
from rootknot.detection.runtimes import Runtime
from rootknot.detection.tiling import CELL
from rootknot.detection.whole import squared
from rootknot.labels.dataset import LabelledPhoto
from rootknot.training.augment import LEAF_SPAN
from rootknot.training.examples import COVER_STRIDE, save_example
from rootknot.training.mining import mistakes


def _cover(finding: Finding, boxes_xyxy: Array) -> Array:
    """Boxes do not say where the root is, so the map of the model that made `finding` stands in."""
    height, width = finding.working_rgb.shape[:2]
    cells = cv2.resize(finding.cover.cells, None, fx=CELL, fy=CELL)[:height, :width]
    galls = np.zeros((height, width), np.float32)
    for centre, size in zip(
        centres(boxes_xyxy), boxes_xyxy[:, 2:] - boxes_xyxy[:, :2], strict=True
    ):
        cv2.ellipse(galls, (centre.tolist(), (0.9 * size).tolist(), 0), (1,), cv2.FILLED)
    root = np.maximum(cells[..., 0], galls)
    # Unboxed swelling may be fused galls, so it is neither taught nor untaught.
    galls[(cells[..., 1] > 0.25) & (galls == 0)] = np.nan
    widths = np.where(cells[..., 0] > 0.1, root * cells[..., 2], np.nan)
    return np.dstack([root, galls, widths, np.full_like(root, np.nan)])


def save_lab_examples(
    stem: Path,
    photo: LabelledPhoto,
    rgb: Array,
    model: ModelInfo,
    runtime: Runtime,
    working_scale: float | None,
) -> None:
    """One example for the whole photo, or one for each confirmed region."""
    scale: Array | float
    if model.subject == "leaves":
        (rgb, scale), cover, wrong = squared(rgb, LEAF_SPAN), None, np.zeros((0, 2))
    else:
        finding = detect(runtime, rgb, working_scale)
        scale, rgb = finding.scale, finding.working_rgb
        cover = _cover(finding, photo.boxes() * scale)
        wrong = mistakes(finding.candidates, photo.boxes(), photo.boxes(doubtful=True)) * scale
    for number, (window, labels) in enumerate(photo.parts(rgb.shape, scale)):
        x0, y0, x1, y1 = window
        if min(x1 - x0, y1 - y0) >= 4 * COVER_STRIDE:
            save_example(
                stem.with_name(f"{stem.name}-{number}"),
                rgb[y0:y1, x0:x1],
                as_boxes([label.xyxy for label in labels if not label.doubtful]),
                as_boxes([label.xyxy for label in labels if label.doubtful]),
                None if cover is None else cover[y0:y1, x0:x1],
                wrong[contains(as_boxes([window]), wrong)[:, 0]] - (x0, y0),
                np.array([model.classes.index(x.name) for x in labels if not x.doubtful], int),
            )
