"""Muon: momentum, with each matrix's update made nearly orthogonal (Jordan et al., 2024)."""

from collections.abc import Iterable

import torch
from torch import Tensor

_QUINTIC = (3.4445, -4.775, 2.0315)  # pushes every singular value towards 1
_ITERATIONS, _MOMENTUM, _WEIGHT_DECAY = 4, 0.9, 0.1


def _orthogonalised(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        terms = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, terms, matrix, beta=linear)
    return matrix


class Muon(torch.optim.Optimizer):
    """Updates convolution kernels, computing in `dtype`.

    torch's own Muon always uses bfloat16, which takes 30 times as long on a CPU without it.
    """

    def __init__(self, kernels: Iterable[Tensor], dtype: torch.dtype) -> None:
        super().__init__(kernels, {"lr": 0.0})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for kernel in group["params"]:
            if kernel.grad is None:
                continue
            if not (state := self.state[kernel]):
                state["momentum"] = torch.zeros_like(kernel)
            ahead = kernel.grad.lerp(state["momentum"].lerp_(kernel.grad, 1 - _MOMENTUM), _MOMENTUM)
            rows = ahead.permute(0, 2, 3, 1)  # as channels-last kernels lie in memory
            update = _orthogonalised(rows.flatten(1).to(self._dtype))
            like_adam = 0.2 * max(update.shape) ** 0.5  # so that one rate serves both
            kernel.mul_(1 - group["lr"] * _WEIGHT_DECAY)
            kernel.permute(0, 2, 3, 1).sub_(
                update.reshape(rows.shape), alpha=group["lr"] * like_adam
            )
