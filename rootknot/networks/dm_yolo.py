"""DM-YOLO (Ding, Jeon, Rhee and Zou, 2024): YOLOv8 with MultiCat, C2fe and AD-C2f."""

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from rootknot.networks.blocks import SPPF, ConvBlock
from rootknot.networks.dm_blocks import C2f, GlobalContext, multicat
from rootknot.networks.network import STRIDES, Network

BINS = 16  # of the distribution over each edge's distance, in strides


class Logits(NamedTuple):
    """What the loss reads, with the cells of all levels in one row."""

    edges: Tensor  # batch, cell, (left, top, right, bottom), bin
    classes: Tensor  # batch, cell, class
    centres_xy: Tensor  # of each cell, in pixels
    strides: Tensor  # cell, 1

    def boxes_xyxy(self) -> Tensor:
        bins = torch.arange(BINS, dtype=torch.float32, device=self.edges.device)
        before, after = (self.edges.softmax(3) @ bins * self.strides).chunk(2, 2)
        return torch.cat([self.centres_xy - before, self.centres_xy + after], 2)


def _branch(inputs: int, hidden: int, outputs: int, bias: float) -> nn.Module:
    last = nn.Conv2d(hidden, outputs, 1)
    last.bias = nn.Parameter(torch.full((outputs,), bias))
    return nn.Sequential(ConvBlock(inputs, hidden, 3), ConvBlock(hidden, hidden, 3), last)


class DmYolo(Network):
    """With its three modules off, it is plain YOLOv8."""

    def __init__(
        self,
        classes: int,
        size: Literal["n", "s"] = "n",
        multicat: bool = True,
        c2fe: bool = True,
        ad_c2f: bool = True,
    ) -> None:
        super().__init__()
        c1, c2, c3, c4, c5 = ((16 if size == "n" else 32) << level for level in range(5))

        def shallow(inputs: int, outputs: int, depth: int) -> list[nn.Module]:
            context = [GlobalContext(outputs)] if c2fe else []
            return [ConvBlock(inputs, outputs, 3, 2), C2f(outputs, outputs, depth), *context]

        def deep(inputs: int, outputs: int, depth: int) -> list[nn.Module]:
            return [ConvBlock(inputs, outputs, 3, 2), C2f(outputs, outputs, depth, gated=ad_c2f)]

        self.to_p2 = nn.Sequential(ConvBlock(3, c1, 3, 2), *shallow(c1, c2, 1))
        self.to_p3 = nn.Sequential(*shallow(c2, c3, 2))
        self.to_p4 = nn.Sequential(*deep(c3, c4, 2))
        self.to_p5 = nn.Sequential(*deep(c4, c5, 1), SPPF(c5))
        self.three_scales = multicat
        self.top_down4 = C2f(c3 * multicat + c4 + c5, c4, shortcut=False)
        self.top_down3 = C2f(c2 * multicat + c3 + c4, c3, shortcut=False)
        self.down3 = ConvBlock(c3, c3, 3, 2)
        self.bottom_up4 = C2f(c3 + c4, c4, shortcut=False)
        self.down4 = ConvBlock(c4, c4, 3, 2)
        self.bottom_up5 = C2f(c4 + c5, c5, shortcut=False)
        self.edges = nn.ModuleList(_branch(c, 4 * BINS, 4 * BINS, 0.0) for c in (c3, c4, c5))
        self.classes = nn.ModuleList(  # nearly every cell is empty
            _branch(c, max(c3, min(classes, 100)), classes, -6.0) for c in (c3, c4, c5)
        )

    def pyramid(self, image: Tensor) -> list[Tensor]:
        p2 = self.to_p2(image)
        p3 = self.to_p3(p2)
        p4 = self.to_p4(p3)
        p5 = self.to_p5(p4)
        middle = self.top_down4(multicat(p3 if self.three_scales else None, p4, p5))
        out3 = self.top_down3(multicat(p2 if self.three_scales else None, p3, middle))
        out4 = self.bottom_up4(torch.cat([self.down3(out3), middle], 1))
        return [out3, out4, self.bottom_up5(torch.cat([self.down4(out4), p5], 1))]

    def predict(self, pyramid: list[Tensor]) -> Logits:
        edges, classes = (
            torch.cat(
                [
                    head(features).permute(0, 2, 3, 1).flatten(1, 2).float()
                    for head, features in zip(heads, pyramid, strict=True)
                ],
                1,
            )
            for heads in (self.edges, self.classes)
        )
        centres, strides = [], []
        for features, stride in zip(pyramid, STRIDES, strict=True):
            rows, columns = (torch.arange(n, device=edges.device) for n in features.shape[2:])
            cells = torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1).flatten(0, 1)
            centres.append((cells + 0.5) * stride)
            strides.append(edges.new_full((len(cells), 1), stride))
        return Logits(
            torch.unflatten(edges, 2, (4, BINS)), classes, torch.cat(centres), torch.cat(strides)
        )

    def decode(self, logits: Logits) -> tuple[Tensor, ...]:
        return logits.boxes_xyxy(), logits.classes.sigmoid()
