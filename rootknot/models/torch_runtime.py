"""Run a model on batches of tiles in torch, for GPUs."""

from collections.abc import Sequence

import numpy as np
import torch

from rootknot.arrays import Array
from rootknot.models.model_file import Model
from rootknot.models.tile_output import TileOutput, checked
from rootknot.models.torch_network import load_network
from rootknot.networks.network import Decoded


class TorchRuntime:
    def __init__(self, model: Model, device: str) -> None:
        self._network = Decoded(load_network(model)).to(device)
        self._device = device

    def __call__(self, tiles: Sequence[Array]) -> list[TileOutput]:
        with torch.inference_mode():
            batch = torch.from_numpy(np.stack(tiles)).to(self._device)
            outputs = [output.cpu().numpy() for output in self._network(batch)]
        return [TileOutput(*checked(parts)) for parts in zip(*outputs, strict=True)]
