"""Choose what runs a model. Each runtime is imported only when it is chosen."""

from rootknot.models.devices import choose_device
from rootknot.models.model_file import Model
from rootknot.models.tile_output import Runtime

__all__ = ["Runtime", "open_runtime"]


def open_runtime(model: Model, device: str) -> Runtime:
    if (device := choose_device(device)) == "cpu":
        from rootknot.models.cpu_runtime import CpuRuntime

        return CpuRuntime(model)
    from rootknot.models.torch_runtime import TorchRuntime

    return TorchRuntime(model, device)
