"""Teach a network from a stronger one: its feature maps as well as its answers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, cosine_similarity
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from rootknot.detection.root_map import GALLED, LENGTH, LOG_WIDTH, PRESENCE, ROOT
from rootknot.networks.network import STRIDES, Network
from rootknot.networks.yolov5 import Logits, YoloV5
from rootknot.training.batches import Batch
from rootknot.training.gall_loss import GallLoss
from rootknot.training.leaf_loss import LeafLoss
from rootknot.training.loop import mixed_precision


def widths(network: Network) -> list[int]:
    """The channels at each stride."""
    blank = torch.zeros(1, 2 * STRIDES[-1], 2 * STRIDES[-1], 3, dtype=torch.uint8)
    return [level.shape[1] for level in network.eval().features(blank)]


class Student(nn.Module):
    """A network with 1×1 heads that guess a teacher's features. They serve only in training."""

    def __init__(self, network: Network, teacher_widths: Sequence[int]) -> None:
        super().__init__()
        self.network = network
        pairs = zip(widths(network), teacher_widths, strict=True)
        self.guesses = nn.ModuleList(nn.Conv2d(own, other, 1) for own, other in pairs)

    def forward(self, rgb: Tensor) -> tuple[object, list[Tensor]]:
        pyramid = self.network.features(rgb)
        guesses = [guess(level) for guess, level in zip(self.guesses, pyramid, strict=True)]
        return self.network.predict(pyramid), guesses


def halved(teacher: YoloV5) -> YoloV5:
    """Half as wide, starting from every second channel of the teacher."""
    student, known = YoloV5(teacher.anchors_wh.view(-1, 2).tolist(), 0.5), teacher.state_dict()
    for name, value in student.state_dict().items():
        value.copy_(
            known[name][
                tuple(
                    slice(None, None, wide // narrow)
                    for wide, narrow in zip(known[name].shape, value.shape, strict=True)
                )
            ]
        )
    return student


def take_over(student: Network, earlier: Network) -> None:
    """Starts from an earlier student, which may have had fewer maps."""
    for own, known in zip(
        student.state_dict().values(), earlier.state_dict().values(), strict=True
    ):
        own[tuple(map(slice, known.shape))] = known


def _divergence(logits: Tensor, taught: Tensor) -> Tensor:
    target = taught.sigmoid()
    return cross_entropy(logits, target, reduction="none") - cross_entropy(
        taught, target, reduction="none"
    )


class GallImitation(nn.Module):
    """Mostly the teacher's answers, so that both models count alike, and a little of the labels."""

    def __init__(self, teacher: YoloV5) -> None:
        super().__init__()
        self.teacher = teacher.eval().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.labelled = GallLoss(teacher.anchors_wh)

    def forward(self, outputs: tuple[Logits, list[Tensor]], batch: Batch) -> Tensor:
        logits, guesses = outputs
        with torch.no_grad(), mixed_precision(batch.rgb.device):
            pyramid = self.teacher.features(batch.rgb)
            taught = self.teacher.predict(pyramid)
        total = mass = taught.root_map.new_zeros(())
        for own, other in zip(logits.levels, taught.levels, strict=True):
            theirs = other[..., 4].sigmoid()
            # Only cells that either network suspects can change a count.
            weight = torch.maximum(theirs, own[..., 4].sigmoid().detach())
            total = total + 6 * (_divergence(own[..., 4], other[..., 4]) * weight).sum()
            apart = (own[..., :4].sigmoid() - other[..., :4].sigmoid()).abs().sum(-1)
            total = total + 2 * (apart * theirs**2).sum()
            mass = mass + (theirs**2).sum()
        root = taught.root_map[:, ROOT].sigmoid()
        shares, sizes = [ROOT, GALLED, PRESENCE], [LOG_WIDTH, LENGTH]
        root_map = 10 * _divergence(logits.root_map[:, shares], taught.root_map[:, shares]).mean()
        off = (logits.root_map[:, sizes] - taught.root_map[:, sizes]).abs().sum(1)
        root_map += 0.4 * (off * root).sum() / (root.sum() + 1)
        features = sum(
            share * (1 - cosine_similarity(guess, level).float()).mean()
            for share, guess, level in zip((3, 1.5, 0.5), guesses, pyramid, strict=True)
        )
        answers = total / mass.clamp(min=batch.judged.numel() / 80)
        loss: Tensor = answers + root_map + features + 0.3 * self.labelled(logits, batch)
        return loss


class LeafImitation(LeafLoss):
    """The labels, and the teacher's features that came with the batch as its `maps`."""

    def forward(self, outputs: Any, batch: Batch) -> Tensor:
        logits, guesses = outputs
        total = super().forward(logits, batch)
        for share, guess, stride in zip((0.7, 2, 1), guesses, STRIDES, strict=True):
            taught = avg_pool2d(batch.maps, stride // STRIDES[0])
            known = taught.any(1)
            apart = 1 - cosine_similarity(guess.float(), taught)
            total += share * (apart * known).sum() / known.sum().clamp(min=1)
        return total
