"""Choose what runs a model. Each runtime is imported only when it is chosen."""

import threading
from collections.abc import Sequence

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.models.devices import NAMES, choose_device, first_line
from rootknot.models.model_file import Model
from rootknot.models.tile_output import Runtime, TileOutput
from rootknot.options import OnNotes, unheard

__all__ = ["Runtime", "open_runtime"]


def _on_cpu(model: Model) -> Runtime:
    from rootknot.models.cpu_runtime import CpuRuntime

    return CpuRuntime(model)


class _OnGpu:
    """Runs on a GPU until that fails, as one does when another program fills its memory."""

    def __init__(self, model: Model, device: str, may_leave: bool, warn: OnNotes) -> None:
        self._model, self._device, self._may_leave, self._warn = model, device, may_leave, warn
        self._gpu: Runtime | None = None
        self._cpu: Runtime | None = None
        self._turn = threading.Lock()  # Apple's GPU backend is not thread-safe

    def __call__(self, tiles: Sequence[Array]) -> list[TileOutput]:
        from rootknot.models.torch_runtime import TorchRuntime

        with self._turn:
            if self._cpu is None:
                try:
                    self._gpu = self._gpu or TorchRuntime(self._model, self._device)
                    return self._gpu(tiles)
                except RuntimeError as error:
                    failure = f"The {NAMES[self._device]} failed ({first_line(error)})."
                if not self._may_leave:  # outside the handler, or the computer's memory is blamed
                    raise RootknotError(f"{failure} Use --device cpu.")
                self._warn([f"{failure} Going on with the CPU."])
                self._gpu, self._cpu = None, _on_cpu(self._model)
        return self._cpu(tiles)


def open_runtime(model: Model, device: str, warn: OnNotes = unheard) -> Runtime:
    chosen = choose_device(device, warn)
    return _on_cpu(model) if chosen == "cpu" else _OnGpu(model, chosen, device == "auto", warn)
