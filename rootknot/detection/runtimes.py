"""What runs a model on tiles. Each runtime is imported only when it is chosen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.devices import choose_device
from rootknot.detection.model_file import Model
from rootknot.errors import RootknotError


class TileOutput(NamedTuple):
    xyxy: Array  # one box per anchor and cell
    scores: Array  # box, class
    cover: Array = np.zeros(0)  # of galls: row, column, (root share, gall share, log2 root width)


def checked(outputs: Sequence[Array]) -> TileOutput:
    if not all(np.isfinite(output).all() for output in outputs):  # or it would pass for no galls
        raise RootknotError("The model gives no numbers: its weights are damaged.")
    return TileOutput(*outputs)


Runtime = Callable[[Sequence[Array]], list[TileOutput]]


def open_runtime(model: Model, device: str) -> Runtime:
    if (device := choose_device(device)) == "cpu":
        from rootknot.detection.cpu_runtime import CpuRuntime

        return CpuRuntime(model)
    from rootknot.detection.torch_runtime import TorchRuntime

    return TorchRuntime(model, device)
