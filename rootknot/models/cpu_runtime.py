"""Run a model on the CPU with OpenVINO, without torch."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.models.model_file import Model
from rootknot.models.tile_output import TileOutput, checked
from rootknot.parallel import cores

_CONVERTER = "openvino.tools.ovc"
_MOST_AT_ONCE = 12  # tiles; each takes about 40 MB


def _core() -> Any:
    """OpenVINO's model converter reports each import to Intel. Hidden, it is left out."""
    hidden = sys.modules.setdefault(_CONVERTER, None) is None  # type: ignore[arg-type]
    try:
        import openvino
    finally:
        if hidden:
            del sys.modules[_CONVERTER]
    return openvino.Core()


def _has_bfloat16(core: Any) -> bool:
    """Goes by OpenVINO's default. Its list of capabilities includes what it only imitates."""
    return bool(core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name() == "bf16")


def _compiled(core: Any, graph: bytes, settings: dict[str, Any], half: bool) -> Any:
    def in_precision(name: str) -> Any:
        precision = {"INFERENCE_PRECISION_HINT": name}
        return core.compile_model(core.read_model(graph), "CPU", settings | precision)

    if half:
        with suppress(RuntimeError):  # the processor's fault, if float32 works
            return in_precision("bf16")
    return in_precision("f32")


class CpuGraph:
    """A square image per core, which is faster than sharing each image between the cores."""

    def __init__(self, graph: bytes, path: Path, side: int, bfloat16: bool = True) -> None:
        core, streams = _core(), min(cores(), _MOST_AT_ONCE)
        # bfloat16 is twice as fast, and counts alike. ARM's default, float16, could overflow.
        half = bfloat16 and _has_bfloat16(core)
        settings = {
            "PERFORMANCE_HINT": "THROUGHPUT",
            "NUM_STREAMS": streams,
            "ENABLE_CPU_PINNING": False,
        }
        try:
            self._network = _compiled(core, graph, settings, half)
            shapes = [list(given.shape) for given in self._network.inputs]
        except RuntimeError as error:
            raise RootknotError(f"The network in {path} cannot be run.") from error
        if shapes != [[1, side, side, 3]]:
            raise RootknotError(f"The network in {path} does not fit its description.")
        # Two threads that make OpenVINO's first call at once can deadlock, so it is made here.
        self._run(np.zeros(shapes[0][1:], np.uint8))
        self._pool = ThreadPoolExecutor(streams)

    def _run(self, image: Array) -> Sequence[Array]:
        outputs = self._network.create_infer_request().infer(image[None], share_inputs=True)
        return checked([output[0] for output in outputs.values()])

    def __call__(self, images: Sequence[Array]) -> list[Sequence[Array]]:
        return list(self._pool.map(self._run, images))


class CpuRuntime:
    def __init__(self, model: Model, bfloat16: bool = True) -> None:
        self._graph = CpuGraph(model.graph, model.path, model.info.side, bfloat16)

    def __call__(self, tiles: Sequence[Array]) -> list[TileOutput]:
        return [TileOutput(*outputs) for outputs in self._graph(tiles)]
