"""Run a model on tiles. On the CPU that is ONNX Runtime, and torch is never imported."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import onnxruntime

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


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class OnnxRuntime:
    """A tile per core, which is faster than sharing each tile between the cores."""

    def __init__(self, model: Model) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                model.graph, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # its errors share no narrower base
            raise RootknotError(f"The network in {model.path} cannot be run: {error}") from error
        if [i.shape for i in self._session.get_inputs()] != [[1, *[model.info.side] * 2, 3]]:
            raise RootknotError(f"The network in {model.path} does not fit its description.")
        self._pool = ThreadPoolExecutor(min(cores(), 12))  # each takes about 50 MB

    def _run(self, tile: Array) -> TileOutput:
        return checked([output[0] for output in self._session.run(None, {"rgb": tile[None]})])

    def __call__(self, tiles: Sequence[Array]) -> list[TileOutput]:
        return list(self._pool.map(self._run, tiles))


def open_runtime(model: Model, device: str) -> Runtime:
    if (device := choose_device(device)) == "cpu":
        return OnnxRuntime(model)
    from rootknot.detection.torch_runtime import TorchRuntime

    return TorchRuntime(model, device)
