"""YOLOv8's C2f, and the three modules that DM-YOLO adds.

The paper's text lacks its figures and formulas, so the modules follow our reading of its prose.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate, max_pool2d

from rootknot.networks.blocks import ConvBlock


def _separable(channels: int) -> nn.Module:
    return nn.Sequential(
        ConvBlock(channels, channels, 3, groups=channels), ConvBlock(channels, channels)
    )


def _plain(channels: int) -> nn.Module:
    return ConvBlock(channels, channels, 3)


class _ChannelGate(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        hidden = channels // 4
        self.weights = nn.Sequential(
            nn.Conv2d(channels, hidden, 1), nn.ReLU(), nn.Conv2d(hidden, channels, 1), nn.Sigmoid()
        )

    def forward(self, x: Tensor) -> Tensor:
        weights: Tensor = self.weights(x.mean((2, 3), keepdim=True))
        return x * weights


class C2f(nn.Module):
    """Split in two, pass one half through a chain of blocks, and join every stage of it.

    With `gated` it is AD-C2f: each half has channel attention, and the blocks are separable.
    """

    def __init__(
        self, inputs: int, outputs: int, depth: int = 1, shortcut: bool = True, gated: bool = False
    ) -> None:
        super().__init__()
        half, conv = outputs // 2, _separable if gated else _plain
        self.split = ConvBlock(inputs, 2 * half)
        self.gates = nn.ModuleList(_ChannelGate(half) if gated else nn.Identity() for _ in range(2))
        self.blocks = nn.ModuleList(nn.Sequential(conv(half), conv(half)) for _ in range(depth))
        self.join = ConvBlock((2 + depth) * half, outputs)
        self.shortcut = shortcut

    def forward(self, x: Tensor) -> Tensor:
        halves = self.split(x).chunk(2, 1)
        stages = [gate(half) for gate, half in zip(self.gates, halves, strict=True)]
        for block in self.blocks:
            stages.append(block(stages[-1]) + stages[-1] if self.shortcut else block(stages[-1]))
        y: Tensor = self.join(torch.cat(stages, 1))
        return y


class GlobalContext(nn.Module):
    """After a C2f, it makes C2fe: x·σ(T₁(c)) + T₂(c), where c is an attention-weighted mean."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        hidden = channels // 4
        self.where = nn.Conv2d(channels, 1, 1)
        self.multiply, self.add = (
            nn.Sequential(
                nn.Linear(channels, hidden),
                nn.LayerNorm(hidden),
                nn.ReLU(),
                nn.Linear(hidden, channels),
            )
            for _ in range(2)
        )

    def forward(self, x: Tensor) -> Tensor:
        weights = self.where(x).flatten(2).softmax(2)
        context = (weights @ x.permute(0, 2, 3, 1).flatten(1, 2))[:, 0]
        gate, shift = self.multiply(context).sigmoid(), self.add(context)
        y: Tensor = x * gate[..., None, None] + shift[..., None, None]
        return y


def multicat(large: Tensor | None, middle: Tensor, small: Tensor) -> Tensor:
    """Three scales joined at the middle one. Without `large` it is YOLOv8's own join."""
    pooled = [] if large is None else [max_pool2d(large, 2) + avg_pool2d(large, 2)]
    return torch.cat([*pooled, middle, interpolate(small, scale_factor=2)], 1)
