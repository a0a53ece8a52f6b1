"""From one decoded photo to its result."""

import hashlib

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import areas
from rootknot.detection.detector import Finding, detect
from rootknot.detection.model_file import Model
from rootknot.detection.runtimes import Runtime, open_runtime
from rootknot.errors import RootknotError
from rootknot.photos.quality import View, quality_flags
from rootknot.results.result import PhotoResult, rows_of

_METHOD = 1  # raise it whenever the same photo and model would give another result
_LEAST_ROOT = 60  # root widths of length; less is a thread or a scratch
_SCALES = (0.02, 8)


def result_key(model: Model, scale: float | None) -> str:
    """Names everything but the photo that a result depends on."""
    if scale is not None and not _SCALES[0] <= scale <= _SCALES[1]:
        raise RootknotError(f"--working-scale must be from {_SCALES[0]} to {_SCALES[1]}.")
    return hashlib.sha256(f"{_METHOD} {model.digest} {scale}".encode()).hexdigest()[:12]


def view_of(finding: Finding, threshold: float) -> View | None:
    """None if there is no root."""
    cover = finding.cover
    if (width := cover.root_width) is None or cover.root_area < _LEAST_ROOT * width**2:
        return None
    sizes = np.sqrt(areas(finding.candidates.above(threshold).xyxy)) * finding.scale
    return View(finding.working_rgb, finding.scale, cover.root, cover.galled, width, sizes)


class Measurer:
    def __init__(self, model: Model, device: str, scale: float | None = None) -> None:
        self.key = result_key(model, scale)
        self.runtime: Runtime = open_runtime(model, device)
        self._threshold, self._scale = model.info.threshold, scale

    def __call__(self, rgb: Array) -> PhotoResult:
        finding = detect(self.runtime, rgb, self._scale)
        view = view_of(finding, self._threshold)
        return PhotoResult(
            width=rgb.shape[1],
            height=rgb.shape[0],
            rows=rows_of(finding.candidates) if view else [],
            threshold=self._threshold,
            scale=finding.scale,
            root_area=finding.cover.root_area / finding.scale**2,
            galled_area=finding.cover.galled_area / finding.scale**2,
            flags=quality_flags(view) if view else ["no_root"],
        )
