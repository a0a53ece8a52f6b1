"""YOLOv5s-CMS (Agronomy 2022, doi 10.3390/agronomy12102555)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rootknot.networks.attention import CBAM, CoordinateAttention
from rootknot.networks.blocks import C3, SPPF, ConvBlock
from rootknot.networks.network import STRIDES, Network

ANCHORS_PER_LEVEL = 3
_OUTPUTS = 6  # x, y, w, h, object, and the paper's one class, which says nothing new
_MAP_LINKS: list[Callable[[Tensor], Tensor]] = [
    torch.sigmoid,
    torch.sigmoid,
    torch.clone,
    nn.functional.softplus,
    torch.sigmoid,
]


class Logits(NamedTuple):
    """What the losses read."""

    levels: list[Tensor]  # per stride: batch, anchor, row, column, output
    # Batch, channel, row, column at stride 8. The channels are the root's share of the cell, the
    # galls' share, log2 of the root's width, its length in the cell, and whether there is any.
    root_map: Tensor


def decode_xywh(logits: Tensor, cell_xy: Tensor, anchor_wh: Tensor, stride: int) -> Tensor:
    """Centre and size in pixels, from a cell's four box logits."""
    doubled = 2 * logits.sigmoid()
    centre = (doubled[..., :2] - 0.5 + cell_xy) * stride
    return torch.cat([centre, doubled[..., 2:] ** 2 * anchor_wh], -1)


class YoloV5(Network):
    """The paper's network, and beside it a 1×1 head of ours that maps the root itself.

    `width` 1 is size s. With `cbam` and `coordinate` off, it is plain YOLOv5.
    """

    anchors_wh: Tensor

    def __init__(
        self,
        anchors_wh: Sequence[Sequence[float]],
        width: float = 1.0,
        cbam: bool = True,
        coordinate: bool = True,
        maps: int = 5,
    ) -> None:
        super().__init__()
        c1, c2, c3, c4, c5 = (round(width * c) for c in (32, 64, 128, 256, 512))
        self.to_p3 = nn.Sequential(
            ConvBlock(3, c1, 6, 2),
            ConvBlock(c1, c2, 3, 2),
            C3(c2, c2),
            ConvBlock(c2, c3, 3, 2),
            C3(c3, c3, depth=2),
        )
        self.to_p4 = nn.Sequential(ConvBlock(c3, c4, 3, 2), C3(c4, c4, depth=3))
        self.to_p5 = nn.Sequential(ConvBlock(c4, c5, 3, 2), C3(c5, c5), SPPF(c5))
        self.attention = nn.Sequential(
            *([CBAM(c5)] if cbam else []), *([CoordinateAttention(c5)] if coordinate else [])
        )
        self.upsample = nn.Upsample(scale_factor=2)
        self.lateral5 = ConvBlock(c5, c4)
        self.top_down4 = C3(2 * c4, c4, shortcut=False)
        self.lateral4 = ConvBlock(c4, c3)
        self.top_down3 = C3(2 * c3, c3, shortcut=False)
        self.down3 = ConvBlock(c3, c3, 3, 2)
        self.bottom_up4 = C3(2 * c3, c4, shortcut=False)
        self.down4 = ConvBlock(c4, c4, 3, 2)
        # The paper's parameter counts show that attention feeds the last join directly.
        self.bottom_up5 = C3(c4 + (c5 if self.attention else c4), c5, shortcut=False)
        self.heads = nn.ModuleList(self._head(c) for c in (c3, c4, c5))
        self.cover = nn.Conv2d(c3, maps, 1)  # stored models know the root map by this name
        anchors = torch.tensor(anchors_wh, dtype=torch.float32)
        self.register_buffer(
            "anchors_wh", anchors.view(len(STRIDES), ANCHORS_PER_LEVEL, 2), persistent=False
        )

    @staticmethod
    def _head(channels: int) -> nn.Conv2d:
        head = nn.Conv2d(channels, ANCHORS_PER_LEVEL * _OUTPUTS, 1)
        bias = torch.zeros(ANCHORS_PER_LEVEL, _OUTPUTS)
        bias[:, 4] = -5.0  # nearly every cell is empty
        head.bias = nn.Parameter(bias.flatten())
        return head

    def pyramid(self, image: Tensor) -> list[Tensor]:
        p3 = self.to_p3(image)
        p4 = self.to_p4(p3)
        p5 = self.attention(self.to_p5(p4))
        lateral5 = self.lateral5(p5)
        lateral4 = self.lateral4(self.top_down4(torch.cat([self.upsample(lateral5), p4], 1)))
        out3 = self.top_down3(torch.cat([self.upsample(lateral4), p3], 1))
        out4 = self.bottom_up4(torch.cat([self.down3(out3), lateral4], 1))
        skip = p5 if self.attention else lateral5
        return [out3, out4, self.bottom_up5(torch.cat([self.down4(out4), skip], 1))]

    def predict(self, pyramid: list[Tensor]) -> Logits:
        levels = [
            head(features).float().unflatten(1, (ANCHORS_PER_LEVEL, -1)).permute(0, 1, 3, 4, 2)
            for head, features in zip(self.heads, pyramid, strict=True)
        ]
        return Logits(levels, self.cover(pyramid[0]).float())

    def decode(self, logits: Logits) -> tuple[Tensor, ...]:
        """Gives boxes, scores, and the root map as batch, row, column, channel."""
        boxes, scores = [], []
        for level, anchors, stride in zip(logits.levels, self.anchors_wh, STRIDES, strict=True):
            rows, columns = (torch.arange(n, device=level.device) for n in level.shape[2:4])
            cells = torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1)
            xywh = decode_xywh(level[..., :4], cells, anchors[:, None, None], stride).flatten(1, 3)
            centre, half = xywh[..., :2], xywh[..., 2:] / 2
            boxes.append(torch.cat([centre - half, centre + half], -1))
            scores.append(level[..., 4:5].sigmoid().flatten(1, 3))
        maps = [link(x) for link, x in zip(_MAP_LINKS, logits.root_map.unbind(1), strict=False)]
        return torch.cat(boxes, 1), torch.cat(scores, 1), torch.stack(maps, -1)
