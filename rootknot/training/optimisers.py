"""The two ways to update weights: the paper's SGD, and Muon, which learns more per minute."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

Method = Literal["sgd", "muon"]


def _as_matrix(kernel: Tensor) -> Tensor:
    """A view that shares the memory of a channels-last kernel."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


class Optimiser:
    """Updates a channels-last network."""

    def __init__(self, network: nn.Module, method: Method) -> None:
        parameters = list(network.parameters())
        # Output layers and gates are too narrow for Muon, and the largest kernels too slow.
        kernels = [p for p in parameters if p.dim() == 4 and min(p.shape[:2]) > 18]
        kernels = [p for p in kernels if len(p) * p.numel() < 1e8]
        others = [p for p in parameters if not any(p is kernel for kernel in kernels)]
        self._views: list[tuple[Tensor, Tensor]] = []
        self.parts: list[torch.optim.Optimizer]
        if method == "sgd":  # the paper's Table 2
            groups: list[dict[str, Any]] = [
                {"params": [p for p in parameters if p.dim() == 4], "weight_decay": 0.0005},
                {"params": [p for p in parameters if p.dim() < 4]},
            ]
            self.parts = [torch.optim.SGD(groups, momentum=0.937, nesterov=True)]
        else:
            self._views = [(kernel, _as_matrix(kernel.detach())) for kernel in kernels]
            matrices = [matrix for _, matrix in self._views]
            self.parts = [
                torch.optim.Muon(
                    matrices, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
                ),
                torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.02, fused=True),
            ]

    def step(self, rate: float) -> None:
        for kernel, matrix in self._views:
            if kernel.grad is not None:
                matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate
            part.step()
