"""From one decoded photo to its result."""

import hashlib
from pathlib import Path

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections
from rootknot.detection.detector import Finding, detect
from rootknot.detection.ground import is_leafy
from rootknot.detection.model_file import Model
from rootknot.detection.runtimes import open_runtime
from rootknot.detection.tiling import CELL
from rootknot.detection.whole import detect_whole
from rootknot.errors import RootknotError
from rootknot.photos.decoding import read_photo
from rootknot.photos.quality import View, quality_flags
from rootknot.results.result import PhotoResult, Root, rows_of

_METHOD = 2  # raise it whenever the same photo and model would give another result
_SCALES = (0.02, 8)


def result_key(model: Model, scale: float | None) -> str:
    """Names everything but the photo that a result depends on."""
    if scale is not None and not _SCALES[0] <= scale <= _SCALES[1]:
        raise RootknotError(f"--working-scale must be from {_SCALES[0]} to {_SCALES[1]}.")
    return hashlib.sha256(f"{_METHOD} {model.digest} {scale}".encode()).hexdigest()[:12]


def view_of(finding: Finding, threshold: float) -> View | None:
    """None if there is no root."""
    cover = finding.cover
    if (width := cover.root_width) is None or not cover.shows_a_root(is_leafy(finding.working_rgb)):
        return None
    galls = finding.candidates.above(threshold).xyxy * finding.scale
    return View(finding.working_rgb, finding.scale, cover.root, cover.galled, CELL, width, galls)


class Measurer:
    def __init__(self, model: Model, device: str, scale: float | None = None) -> None:
        self.key = result_key(model, scale)
        self._runtime, self._info, self._scale = open_runtime(model, device), model.info, scale

    def __call__(self, rgb: Array) -> PhotoResult:
        threshold, root = self._info.threshold, None
        if self._info.subject == "leaves":
            found = detect_whole(self._runtime, rgb, self._info)
            flags = [] if (found.confidence.round(3) >= threshold).any() else ["no_leaf"]
        else:
            finding = detect(self._runtime, rgb, self._scale)
            view, scale, cover = view_of(finding, threshold), finding.scale, finding.cover
            found = finding.candidates if view else Detections.empty()
            flags = quality_flags(view) if view else ["no_root"]
            area, galled = cover.root_area / scale**2, cover.galled_area / scale**2
            root = Root(scale=scale, area=area, galled_area=galled)
        height, width = rgb.shape[:2]
        return PhotoResult(
            width=width,
            height=height,
            rows=rows_of(found),
            threshold=threshold,
            root=root,
            flags=flags,
        )

    def of_file(self, path: Path, digest: str) -> PhotoResult:
        """In the shape of a look-up among stored results, which goes by the digest."""
        return self(read_photo(path))
