"""The convolutional blocks of YOLOv5, some of which YOLOv8 shares."""

import torch
from torch import Tensor, nn


class ConvBlock(nn.Sequential):
    """Convolution, batch norm and SiLU: the paper's CBL."""

    def __init__(
        self, inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1
    ) -> None:
        super().__init__(
            nn.Conv2d(
                inputs, outputs, kernel, stride, (kernel - 1) // 2, groups=groups, bias=False
            ),
            nn.BatchNorm2d(outputs, eps=1e-3, momentum=0.03),
            nn.SiLU(),
        )


class Bottleneck(nn.Module):
    def __init__(self, channels: int, shortcut: bool) -> None:
        super().__init__()
        self.body = nn.Sequential(ConvBlock(channels, channels), ConvBlock(channels, channels, 3))
        self.shortcut = shortcut

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.body(x)
        return x + y if self.shortcut else y


class C3(nn.Module):
    """Half of the channels pass through bottlenecks, and half go around them."""

    def __init__(self, inputs: int, outputs: int, depth: int = 1, shortcut: bool = True) -> None:
        super().__init__()
        half = outputs // 2
        self.through = nn.Sequential(
            ConvBlock(inputs, half), *(Bottleneck(half, shortcut) for _ in range(depth))
        )
        self.around = ConvBlock(inputs, half)
        self.join = ConvBlock(2 * half, outputs)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.join(torch.cat([self.through(x), self.around(x)], 1))
        return y


class SPPF(nn.Module):
    """Spatial pyramid pooling by three chained 5×5 max pools."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.narrow = ConvBlock(channels, channels // 2)
        self.pool = nn.MaxPool2d(5, 1, 2)
        self.join = ConvBlock(2 * channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        pyramid = [self.narrow(x)]
        for _ in range(3):
            pyramid.append(self.pool(pyramid[-1]))
        y: Tensor = self.join(torch.cat(pyramid, 1))
        return y
