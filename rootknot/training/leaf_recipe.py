"""How `rootknot train` teaches DM-YOLO."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from torch import nn

from rootknot.arrays import Array
from rootknot.detection.whole import squared
from rootknot.labels.dataset import LabelledPhoto
from rootknot.models.model_file import GallDesign, LeafDesign, ModelInfo
from rootknot.models.tile_output import Runtime
from rootknot.networks.network import Network
from rootknot.simulation.leaves import leafy
from rootknot.training.augment import LEAF_AUGMENTATION, LEAF_SPAN
from rootknot.training.batches import Source
from rootknot.training.courses import paper_plan, rehearsal
from rootknot.training.examples import Example
from rootknot.training.leaf_loss import LeafLoss
from rootknot.training.loop import Course, Phase, Plan
from rootknot.training.recipe import Additions, TrainingImage


class LeafRecipe:
    has_additions = False

    def image_of(
        self, photo: LabelledPhoto, rgb: Array, runtime: Runtime, resize_factor: float | None
    ) -> TrainingImage:
        return TrainingImage(*squared(rgb, LEAF_SPAN), None, np.zeros((0, 2)))

    def new_design(
        self, shipped: ModelInfo, examples: Sequence[Example], additions: Additions
    ) -> GallDesign | LeafDesign:
        return shipped.design

    def loss(self, network: Network, additions: Additions) -> nn.Module:
        return LeafLoss()

    def from_scratch(
        self, info: ModelInfo, examples: Sequence[Example], minutes: float | None
    ) -> Course:
        plan = paper_plan(examples, LEAF_SPAN, info.side, 200, minutes)
        return Course(plan, [Source(examples, 1, LEAF_AUGMENTATION)])

    def fine_tuning(
        self, info: ModelInfo, examples: Sequence[Example], minutes: float, work: Path
    ) -> Course:
        rendered = rehearsal(lambda rng: leafy(rng, (LEAF_SPAN, LEAF_SPAN)), 20 * minutes, work)
        mix = [Source(examples, 0.7, LEAF_AUGMENTATION), Source(rendered, 0.3, LEAF_AUGMENTATION)]
        return Course(Plan(minutes, 0.0004, [Phase(1, info.side, 10)]), mix)
