"""The loss of the anchor-free leaf network: task-aligned assignment and distribution focal loss."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, max_pool2d

from rootknot.networks.dm_yolo import BINS, Logits
from rootknot.networks.network import STRIDES
from rootknot.training.batches import Batch
from rootknot.training.overlap import as_xywh, ciou_loss, iou_and_hull

_CELLS_PER_LEAF = 10
_SCORE_POWER, _IOU_POWER = 0.5, 6.0
_BOX_WEIGHT, _CLASS_WEIGHT, _EDGE_WEIGHT = 3.0, 0.5, 0.6


@torch.no_grad()
def assign(logits: Logits, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """Box, cell and target score of each match: the cells that both place and class a box best."""
    true, crop = batch.boxes_xyxy[:, None], batch.box_crop
    inside = ((logits.centres_xy > true[..., :2]) & (logits.centres_xy < true[..., 2:])).all(2)
    iou = iou_and_hull(as_xywh(logits.boxes_xyxy())[crop], as_xywh(true))[0] * inside
    score = logits.classes[crop, :, batch.box_class].sigmoid()
    alignment = score**_SCORE_POWER * iou**_IOU_POWER
    best = alignment.topk(min(_CELLS_PER_LEAF, alignment.shape[1]), 1).indices
    chosen = torch.zeros_like(inside).scatter(1, best, True) & (alignment > 0)
    # A cell that two leaves claim takes the one that it fits better.
    claims = iou * chosen
    strongest = torch.zeros_like(logits.classes[..., 0]).scatter_reduce(
        0, crop[:, None].expand_as(claims), claims, "amax"
    )
    chosen &= claims == strongest[crop]
    alignment, iou = alignment * chosen, iou * chosen
    target = (
        alignment / alignment.amax(1, keepdim=True).clamp(min=1e-30) * iou.amax(1, keepdim=True)
    )
    box, cell = chosen.nonzero().unbind(1)
    return box, cell, target[box, cell]


def distribution_focal_loss(logits: Tensor, distance: Tensor) -> Tensor:
    """Cross-entropy against the two bins on either side of each distance."""
    bins = torch.arange(BINS, device=logits.device)
    wanted = (1 - (distance.clamp(0, BINS - 1)[..., None] - bins).abs()).clamp(min=0)
    return -(wanted * logits.log_softmax(-1)).sum(-1)


class LeafLoss(nn.Module):
    def forward(self, logits: Logits, batch: Batch) -> Tensor:
        box, cell, quality = assign(logits, batch)
        crop, true = batch.box_crop[box], batch.boxes_xyxy[box]
        target = torch.zeros_like(logits.classes)
        target[crop, cell, batch.box_class[box]] = quality
        unjudged = (~batch.judged).float()[:, None]
        counts = torch.cat(
            [max_pool2d(unjudged, s // STRIDES[0]).flatten(1) == 0 for s in STRIDES], 1
        )
        counts[crop, cell] = True
        class_loss = binary_cross_entropy_with_logits(
            logits.classes, target, counts[..., None].float(), reduction="sum"
        )
        matched = Logits(
            logits.edges[crop, cell][None], target, logits.centres_xy[cell], logits.strides[cell]
        )
        box_loss, _ = ciou_loss(as_xywh(matched.boxes_xyxy()[0]), as_xywh(true))
        distance = (true - matched.centres_xy.repeat(1, 2)).abs() / matched.strides
        edge_loss = distribution_focal_loss(matched.edges[0], distance).mean(1)
        placing = ((_BOX_WEIGHT * box_loss + _EDGE_WEIGHT * edge_loss) * quality).sum()
        return (_CLASS_WEIGHT * class_loss + placing) / quality.sum().clamp(min=len(target))
