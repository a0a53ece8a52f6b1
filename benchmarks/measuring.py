"""What the accuracy benchmarks share."""

from typing import NamedTuple

from rootknot.arrays import Array
from rootknot.assays import GALLS
from rootknot.models.cpu_runtime import CpuRuntime
from rootknot.models.model_file import load_model
from rootknot.results.reviewed import ReviewedResult


class Measured(NamedTuple):
    photo: ReviewedResult
    values: dict[str, float]  # by trait, with NaN for the unknown ones
    flags: str


class Measurer:
    """Measures a photo's pixels as `rootknot count` does on a CPU."""

    def __init__(self, model: str, bfloat16: bool = True) -> None:
        self._model = load_model(model)
        self._runtime = CpuRuntime(self._model, bfloat16)

    def __call__(self, rgb: Array) -> Measured:
        info = self._model.info
        photo = GALLS.reviewed(GALLS.detector(self._runtime, info, rgb, None), info.classes)
        values = {
            name: float("nan") if v is None else v for name, v in GALLS.values_of(photo).items()
        }
        return Measured(photo, values, GALLS.joined(GALLS.flags_of(photo)))
