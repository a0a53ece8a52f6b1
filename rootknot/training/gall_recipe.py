"""How `rootknot train` teaches YOLOv5s-CMS."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from torch import nn

from rootknot.arrays import Array
from rootknot.detection.boxes import centres
from rootknot.detection.root_map import GALLED, LENGTH, LOG_WIDTH, ROOT
from rootknot.detection.tiled import Search, search
from rootknot.detection.tiling import CELL, TILE
from rootknot.labels.dataset import LabelledPhoto
from rootknot.models.model_file import GallDesign, ModelInfo
from rootknot.models.tile_output import Runtime
from rootknot.networks.network import Network
from rootknot.networks.yolov5 import YoloV5
from rootknot.simulation.roots import close_up
from rootknot.thresholds import DETECTION
from rootknot.training.anchors import STOCK_ANCHORS, kmeans_anchors
from rootknot.training.augment import PAPER_AUGMENTATION, Augmentation
from rootknot.training.batches import Source
from rootknot.training.courses import paper_plan, rehearsal
from rootknot.training.examples import Example
from rootknot.training.gall_loss import GallLoss
from rootknot.training.loop import Course, Phase, Plan
from rootknot.training.mining import mistakes
from rootknot.training.recipe import Additions, TrainingImage


def gall_design(examples: Sequence[Example], additions: Additions, width: float = 1) -> GallDesign:
    anchors = STOCK_ANCHORS
    if additions.kmeans:
        boxes = np.vstack([example.boxes_xyxy for example in examples])
        sizes, rng = np.maximum(boxes[:, 2:] - boxes[:, :2], 2), np.random.default_rng(0)
        # Drawn by size, or the many small galls would take the coarse levels' anchors too.
        weights = np.sqrt(sizes.prod(1), dtype=float)
        anchors = kmeans_anchors(rng, rng.choice(sizes, 10_000, p=weights / weights.sum()))
    attention = additions.attention
    return GallDesign(anchors_wh=anchors, width=width, cbam=attention, coordinate=attention, maps=5)


def _root_map(found: Search, boxes_xyxy: Array) -> Array:
    """Boxes do not say where the root is, so the map of the starting model stands in."""
    height, width = found.rgb.shape[:2]
    cells = cv2.resize(found.cells[..., : LENGTH + 1], None, fx=CELL, fy=CELL)[:height, :width]
    galls = np.zeros((height, width), np.float32)
    sizes = boxes_xyxy[:, 2:] - boxes_xyxy[:, :2]
    for centre, size in zip(centres(boxes_xyxy), sizes, strict=True):
        cv2.ellipse(galls, (centre.tolist(), (0.9 * size).tolist(), 0), (1,), cv2.FILLED)
    root = np.maximum(cells[..., ROOT], galls)
    # Unboxed swelling may be fused galls, so it is neither taught nor untaught.
    galls[(cells[..., GALLED] > DETECTION.min_gall_share) & (galls == 0)] = np.nan
    on_root = cells[..., ROOT] > DETECTION.min_root_share
    widths = np.where(on_root, root * cells[..., LOG_WIDTH], np.nan)
    length = cells[..., LENGTH] / CELL if cells.shape[2] > LENGTH else root * np.nan
    return np.dstack([root, galls, widths, length])


class GallRecipe:
    has_additions = True

    def image_of(
        self, photo: LabelledPhoto, rgb: Array, runtime: Runtime, resize_factor: float | None
    ) -> TrainingImage:
        found = search(runtime, rgb, resize_factor)
        factor = found.resize_factor
        wrong = mistakes(found.candidates, photo.boxes(), photo.boxes(ignore=True))
        maps = _root_map(found, photo.boxes() * factor)
        return TrainingImage(found.rgb, factor, maps, wrong * factor)

    def new_design(
        self, shipped: ModelInfo, examples: Sequence[Example], additions: Additions
    ) -> GallDesign:
        return gall_design(examples, additions)

    def loss(self, network: Network, additions: Additions) -> nn.Module:
        assert isinstance(network, YoloV5)
        return GallLoss(network.anchors_wh, additions.siou)

    def from_scratch(
        self, info: ModelInfo, examples: Sequence[Example], minutes: float | None
    ) -> Course:
        plan = paper_plan(examples, TILE, TILE, 300, minutes)
        return Course(plan, [Source(examples, 1, PAPER_AUGMENTATION)])

    def fine_tuning(
        self, info: ModelInfo, examples: Sequence[Example], minutes: float, work: Path
    ) -> Course:
        rendered = rehearsal(lambda rng: close_up(rng, TILE), 6 * minutes, work)
        # Attention pools over the whole tile, so training ends on tiles of the size it will see.
        plan = Plan(minutes, 0.0006, [Phase(0.85, 224, 12), Phase(1, TILE, 2)])
        gentle = Augmentation(recolour=0.3, degrade=0.15, zoom=(0.75, 1.3))
        return Course(plan, [Source(examples, 0.8, gentle), Source(rendered, 0.2, Augmentation())])
