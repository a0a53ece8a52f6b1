"""The loss of the anchor-based gall network."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import max_pool2d, poisson_nll_loss, softplus

from rootknot.networks.network import STRIDES
from rootknot.networks.yolov5 import Logits, decode_xywh
from rootknot.training.batches import Batch
from rootknot.training.overlap import as_xywh, ciou_loss, siou_loss

_ANCHOR_FIT = 2.0  # an anchor answers for boxes whose sides are within this factor of its own
_BOX_WEIGHT = 2.0


def _assign(
    xywh: Tensor, box_crop: Tensor, fits: Tensor, stride: int, cells: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Box, anchor and cell of each match: the centre's cell and its two nearest neighbours."""
    box, anchor = fits.nonzero().unbind(1)
    position = xywh[box, :2] / stride
    home = position.floor()
    towards = torch.where(position - home < 0.5, -1, 1)
    across, down = torch.eye(2, device=xywh.device)
    cell = torch.cat([home, home + towards * across, home + towards * down]).long()
    inside = ((cell >= 0) & (cell < cells)).all(1)
    box, anchor, cell = box.repeat(3)[inside], anchor.repeat(3)[inside], cell[inside]
    # A cell that two galls claim takes the nearer, or it would learn a box between them.
    slot = ((box_crop[box] * fits.shape[1] + anchor) * cells + cell[:, 1]) * cells + cell[:, 0]
    distance = (xywh[box, :2] / stride - cell - 0.5).square().sum(1)
    slots, slot = torch.unique(slot, return_inverse=True)
    nearest = distance.new_zeros(len(slots)).scatter_reduce(
        0, slot, distance, "amin", include_self=False
    )
    won = distance == nearest[slot]
    return box[won], anchor[won], cell[won]


def _root_map_loss(logits: Tensor, root_map: Tensor) -> Tensor:
    known, target = ~root_map.isnan(), root_map.nan_to_num()
    shares = cross_entropy(logits[:, :2], target[:, :2], reduction="none") * known[:, :2]
    root = target[:, 0] * known[:, 2]
    width_error = (logits[:, 2] * root - target[:, 2] * known[:, 2]).abs().sum() / (root.sum() + 1)
    total = 1.5 * shares[:, 0].mean() + 6 * shares[:, 1].mean() + 0.3 * width_error
    if logits.shape[1] > 3:
        # Poisson's loss aims at the mean, so the cells add up to the root's length.
        length = poisson_nll_loss(softplus(logits[:, 3]), target[:, 3], False, reduction="none")
        presence = cross_entropy(logits[:, 4], (target[:, 0] / 0.1).clamp(max=1), reduction="none")
        total = total + 1.2 * (length * known[:, 3]).mean() + 0.7 * (presence * known[:, 0]).mean()
    return total


class GallLoss(nn.Module):
    anchors_wh: Tensor

    def __init__(self, anchors_wh: Tensor, siou: bool = True) -> None:
        super().__init__()
        self.register_buffer("anchors_wh", anchors_wh)
        self.box_loss = siou_loss if siou else ciou_loss

    def forward(self, logits: Logits, batch: Batch) -> Tensor:
        xywh = as_xywh(batch.boxes_xyxy)
        misfit = (xywh[:, None, None, 2:] / self.anchors_wh).log().abs().amax(3).exp()
        # A cell much larger than a gall cannot place it.
        resolved = xywh[:, 2:].prod(1, keepdim=True).sqrt() > xywh.new_tensor([0, *STRIDES[1:]])
        misfit = misfit.where(resolved[..., None], torch.inf)
        fits = (misfit < _ANCHOR_FIT) | (misfit == misfit.amin((1, 2), keepdim=True))
        total, matches = xywh.new_zeros(()), 0
        for level, (outputs, stride) in enumerate(zip(logits.levels, STRIDES, strict=True)):
            box, anchor, cell = _assign(
                xywh, batch.box_crop, fits[:, level], stride, outputs.shape[2]
            )
            where = batch.box_crop[box], anchor, cell[:, 1], cell[:, 0]
            predicted = decode_xywh(
                outputs[where][:, :4], cell, self.anchors_wh[level, anchor], stride
            )
            box_loss, iou = self.box_loss(predicted, xywh[box])
            objectness = outputs[..., 4]
            target = torch.zeros_like(objectness)
            # Counting asks whether a gall is there, so a loose box costs only some confidence.
            target[where] = 0.4 + 0.6 * iou.detach()
            ignore = max_pool2d((~batch.judged).float()[:, None], stride // STRIDES[0]) > 0
            # Weighting by the error keeps the many easy cells from drowning the look-alikes.
            weight = (target - objectness.sigmoid()).abs() * ((target > 0) | ~ignore)
            total = total + (cross_entropy(objectness, target, reduction="none") * weight).sum()
            total = total + _BOX_WEIGHT * box_loss.sum()
            matches += len(box)
        # The floor keeps a batch of clean roots from outweighing the others.
        expected = batch.judged.numel() / 40
        return total / max(matches, expected) + _root_map_loss(logits.root_map, batch.maps)
