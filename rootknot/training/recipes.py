"""The two ways that `rootknot train` learns: fine-tuning, and the paper's recipe from scratch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import nn

from rootknot.detection.model_file import GallDesign, ModelInfo
from rootknot.detection.tiling import TILE
from rootknot.networks.network import Network
from rootknot.networks.yolov5 import YoloV5
from rootknot.simulation.leaves import leafy
from rootknot.simulation.roots import close_up
from rootknot.training.anchors import STOCK_ANCHORS, kmeans_anchors
from rootknot.training.augment import LEAF_AUGMENTATION, LEAF_SPAN, PAPER_AUGMENTATION, Augmentation
from rootknot.training.batches import Source
from rootknot.training.examples import Example, load_examples, save_scene
from rootknot.training.gall_loss import GallLoss
from rootknot.training.leaf_loss import LeafLoss
from rootknot.training.loop import Phase, Plan

FINE_TUNING_MINUTES = 10
_REHEARSAL_STREAM = 8_000_000  # apart from the seeds of `rootknot simulate`


@dataclass(frozen=True)
class Additions:
    """What YOLOv5s-CMS adds to YOLOv5s."""

    attention: bool = True
    kmeans: bool = True
    siou: bool = True


def new_design(examples: Sequence[Example], additions: Additions, width: float = 1.0) -> GallDesign:
    anchors = STOCK_ANCHORS
    if additions.kmeans:
        boxes = np.vstack([example.boxes_xyxy for example in examples])
        sizes, rng = np.maximum(boxes[:, 2:] - boxes[:, :2], 2), np.random.default_rng(0)
        # Drawn by size, or the many small galls would take the coarse levels' anchors too.
        weights = np.sqrt(sizes.prod(1), dtype=float)
        anchors = kmeans_anchors(rng, rng.choice(sizes, 10_000, p=weights / weights.sum()))
    return GallDesign(
        anchors_wh=anchors,
        width=width,
        cbam=additions.attention,
        coordinate=additions.attention,
        maps=5,
    )


def loss_for(network: Network, siou: bool = True) -> nn.Module:
    return GallLoss(network.anchors_wh, siou) if isinstance(network, YoloV5) else LeafLoss()


def from_scratch(
    info: ModelInfo, examples: Sequence[Example], minutes: float | None
) -> tuple[Plan, list[Source]]:
    """Each paper's Table 2: SGD in batches of 16, where an epoch covers every pixel once."""
    leaves = info.subject == "leaves"
    crops = (
        sum(example.pixels().size / 3 for example in examples)
        / (LEAF_SPAN if leaves else TILE) ** 2
    )
    steps = (200 if leaves else 300) * math.ceil(crops / 16)
    plan = Plan(minutes or math.inf, 0.01, [Phase(1, info.side, 16)], steps, method="sgd")
    return plan, [Source(examples, 1, LEAF_AUGMENTATION if leaves else PAPER_AUGMENTATION)]


def _rehearsal(leaves: bool, count: int, work: Path) -> list[Example]:
    for number in range(len(load_examples(work)), count):
        rng, stem = np.random.default_rng([_REHEARSAL_STREAM, number]), work / f"{number:03}"
        save_scene(stem, leafy(rng, (LEAF_SPAN, LEAF_SPAN)) if leaves else close_up(rng, TILE))
    return load_examples(work)


def fine_tuning(
    info: ModelInfo, examples: Sequence[Example], minutes: float | None, work: Path
) -> tuple[Plan, list[Source]]:
    """Rendered scenes are mixed in, so that a few photos do not wipe out what the model knows."""
    minutes, leaves = minutes or FINE_TUNING_MINUTES, info.subject == "leaves"
    rendered = _rehearsal(leaves, min(math.ceil((20 if leaves else 6) * minutes), 200), work)
    if leaves:
        plan = Plan(minutes, 0.0004, [Phase(1, info.side, 10)])
        return plan, [
            Source(examples, 0.7, LEAF_AUGMENTATION),
            Source(rendered, 0.3, LEAF_AUGMENTATION),
        ]
    # Attention pools over the whole tile, so training ends on tiles of the size that it will see.
    plan = Plan(minutes, 0.0006, [Phase(0.85, 224, 12), Phase(1, TILE, 2)])
    gentle = Augmentation(recolour=0.3, degrade=0.15, zoom=(0.75, 1.3))
    return plan, [Source(examples, 0.8, gentle), Source(rendered, 0.2, Augmentation())]
