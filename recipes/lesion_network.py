"""A small U-Net that tells a leaf from its ground, and its lesions from the rest of it."""

from itertools import pairwise

import torch
from lesion_data import UNKNOWN
from torch import Tensor, nn
from torch.nn import functional

from rootknot.networks.blocks import ConvBlock
from rootknot.training.batches import Batch

_WIDTHS = (32, 48, 80, 112)  # at strides 4 to 32
_STEM = 4


class LesionNetwork(nn.Module):
    """Gives the logits of the leaf that fills the image, and of lesions, for each pixel."""

    def __init__(self) -> None:
        super().__init__()
        first, last = _WIDTHS[0], _WIDTHS[-1]
        pairs = list(pairwise(_WIDTHS))
        self.stem = nn.Sequential(ConvBlock(3, first, _STEM + 1, _STEM), ConvBlock(first, first))
        self.down = nn.ModuleList(
            nn.Sequential(ConvBlock(fine, coarse, 3, 2), ConvBlock(coarse, coarse, 3))
            for fine, coarse in pairs
        )
        # A lesion is one by contrast with the leaf's own green, wherever that is.
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(last, last, 1))
        self.deep = ConvBlock(last, last, 3)
        self.narrow = nn.ModuleList(ConvBlock(coarse, fine) for fine, coarse in pairs[::-1])
        self.up = nn.ModuleList(ConvBlock(fine, fine, 3) for fine, _ in pairs[::-1])
        self.head = nn.Conv2d(2 * first, 2 * _STEM**2, 1)

    def forward(self, rgb: Tensor) -> Tensor:
        maps = [self.stem(rgb.permute(0, 3, 1, 2).float() / 127.5 - 1)]
        for stage in self.down:
            maps.append(stage(maps[-1]))
        x = self.deep(maps[-1] + self.whole(maps[-1]))
        for narrow, up, skip in zip(self.narrow, self.up, maps[-2::-1], strict=True):
            x = up(skip + functional.interpolate(narrow(x), scale_factor=2))
        return functional.pixel_shuffle(self.head(torch.cat([x, maps[0]], 1)), _STEM)


class LesionLoss(nn.Module):
    def forward(self, logits: Tensor, batch: Batch) -> Tensor:
        leaf, lesions = batch.maps.unbind(1)
        known = leaf * (lesions != UNKNOWN).float()
        outline, lesion = logits.float().unbind(1)
        entropy = functional.binary_cross_entropy_with_logits
        return (
            entropy(outline, leaf.float())
            + 2 * entropy(lesion, (lesions == 1).float(), known, reduction="sum") / known.sum()
        )
