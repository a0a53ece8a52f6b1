"""Run a model on photos, and name the settings that its predictions depend on."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from rootknot.arrays import Array, Packed
from rootknot.detection.prediction import Prediction
from rootknot.errors import RootknotError
from rootknot.files import digest_of
from rootknot.models.model_file import Model, ModelInfo
from rootknot.models.runtimes import Runtime, open_runtime
from rootknot.options import OnNotes, unheard
from rootknot.photos.decoding import read_photo
from rootknot.photos.likeness import thumbnail_of
from rootknot.thresholds import DETECTION, TAGS

# From a runtime, its model, a photo, and the factor to resize it by if the user chose one.
Detector = Callable[[Runtime, ModelInfo, Array, float | None], Prediction]

_DETECTOR_VERSION = 4  # raise it when this package's code would predict otherwise; rules need not
_RESIZE_FACTORS = (0.02, 8)


def prediction_key(model: Model, resize_factor: float | None) -> str:
    """Names everything but the photo that a prediction depends on."""
    least, most = _RESIZE_FACTORS
    if resize_factor is not None and not least <= resize_factor <= most:
        raise RootknotError(f"--working-scale must be from {least} to {most}.")
    settings = (
        _DETECTOR_VERSION,
        DETECTION,
        TAGS,
        model.digest,
        resize_factor and float(resize_factor),
        *map(digest_of, model.info.design.helpers),
    )
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:12]


class Predictor:
    def __init__(
        self,
        detector: Detector,
        model: Model,
        device: str,
        resize_factor: float | None = None,
        warn: OnNotes = unheard,
    ) -> None:
        self.key = prediction_key(model, resize_factor)
        self._runtime, self._info = open_runtime(model, device, warn), model.info
        self._detector, self._resize_factor = detector, resize_factor

    def __call__(self, rgb: Array) -> Prediction:
        prediction = self._detector(self._runtime, self._info, rgb, self._resize_factor)
        return prediction.model_copy(update={"thumbnail": Packed.of(thumbnail_of(rgb))})

    def of_file(self, path: Path, digest: str) -> Prediction:
        """Predicts for a file, with the arguments of a look-up among stored predictions."""
        return self(read_photo(path))
