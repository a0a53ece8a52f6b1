"""Box losses between matched pairs of centre-and-size boxes. Each returns the loss and the IoU."""

import math

import torch
from torch import Tensor

_TINY = 1e-7


def as_xywh(xyxy: Tensor) -> Tensor:
    low, high = xyxy.chunk(2, -1)
    return torch.cat([(low + high) / 2, high - low], -1)


def _area(wh: Tensor) -> Tensor:
    return wh[..., 0] * wh[..., 1]


def iou_and_hull(a_xywh: Tensor, b_xywh: Tensor) -> tuple[Tensor, Tensor]:
    """The IoU, and the width and height of the box around both."""
    (a, a_wh), (b, b_wh) = a_xywh.chunk(2, -1), b_xywh.chunk(2, -1)
    low, high = torch.maximum(a - a_wh / 2, b - b_wh / 2), torch.minimum(a + a_wh / 2, b + b_wh / 2)
    shared = _area((high - low).clamp(min=0))
    return shared / (_area(a_wh) + _area(b_wh) - shared + _TINY), a_wh + b_wh - (high - low)


def siou_loss(predicted: Tensor, true: Tensor) -> tuple[Tensor, Tensor]:
    """The paper's equations 11 to 15."""
    iou, hull_wh = iou_and_hull(predicted, true)
    offset = predicted[:, :2] - true[:, :2]
    # Equation 11 equals sin 2α, which has no arcsine and so no infinite gradient.
    angle = 2 * offset.prod(1).abs() / (offset.square().sum(1) + _TINY)
    distance = (1 - torch.exp((angle[:, None] - 2) * (offset / hull_wh).square())).sum(1)
    mismatch = (predicted[:, 2:] - true[:, 2:]).abs() / torch.maximum(predicted, true)[:, 2:]
    shape = (1 - torch.exp(-mismatch)).pow(4).sum(1)
    return 1 - iou + (distance + shape) / 2, iou


def ciou_loss(predicted: Tensor, true: Tensor) -> tuple[Tensor, Tensor]:
    """Plain YOLOv5's loss: equations 9 and 10, with the minus that the paper drops."""
    iou, hull_wh = iou_and_hull(predicted, true)
    distance = (predicted[:, :2] - true[:, :2]).square().sum(1) / hull_wh.square().sum(1)
    slant = torch.atan2(true[:, 2], true[:, 3]) - torch.atan2(predicted[:, 2], predicted[:, 3])
    aspect = (2 / math.pi * slant).square()
    weight = (aspect / (1 - iou + aspect + _TINY)).detach()
    return 1 - iou + distance + weight * aspect, iou
