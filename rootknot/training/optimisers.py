"""The two ways to update weights: the paper's SGD, and Muon, which learns more per minute."""

from typing import Any, Literal

import torch
from torch import nn

from rootknot.training.muon import Muon

Method = Literal["sgd", "muon"]


def optimisers(
    network: nn.Module, method: Method, dtype: torch.dtype
) -> list[torch.optim.Optimizer]:
    """The optimisers that together update `network`. `dtype` is the device's fastest."""
    parameters = list(network.parameters())
    if method == "sgd":  # the paper's Table 2
        groups: list[dict[str, Any]] = [
            {"params": [p for p in parameters if p.dim() == 4], "weight_decay": 0.0005},
            {"params": [p for p in parameters if p.dim() < 4]},
        ]
        return [torch.optim.SGD(groups, momentum=0.937, nesterov=True)]
    # Output layers and gates are too narrow for Muon, and the largest kernels too slow.
    kernels = [p for p in parameters if p.dim() == 4 and min(p.shape[:2]) > 18]
    kernels = [p for p in kernels if len(p) * p.numel() < 1e8]
    others = [p for p in parameters if not any(p is kernel for kernel in kernels)]
    return [
        Muon(kernels, dtype),
        torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.02, fused=True),
    ]
