"""What `rootknot train` needs to know of a network. This module does not import torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from rootknot.arrays import Array
from rootknot.labels.dataset import LabelledPhoto
from rootknot.models.model_file import GallDesign, LeafDesign, ModelInfo
from rootknot.models.tile_output import Runtime

if TYPE_CHECKING:
    from torch import nn

    from rootknot.networks.network import Network
    from rootknot.training.examples import Example
    from rootknot.training.loop import Course


@dataclass(frozen=True)
class Additions:
    """What YOLOv5s-CMS adds to YOLOv5s."""

    attention: bool = True
    kmeans: bool = True
    siou: bool = True


@dataclass(frozen=True)
class TrainingImage:
    """A labelled photo at the size at which the network learns from it."""

    rgb: Array
    resize_factor: float | Array  # or one for each of x0, y0, x1, y1
    maps: Array | None
    mistakes_xy: Array  # of the model that training starts from


class Recipe(Protocol):
    has_additions: bool

    def image_of(
        self, photo: LabelledPhoto, rgb: Array, runtime: Runtime, resize_factor: float | None
    ) -> TrainingImage: ...

    def new_design(
        self, shipped: ModelInfo, examples: Sequence["Example"], additions: Additions
    ) -> GallDesign | LeafDesign: ...

    def loss(self, network: "Network", additions: Additions) -> "nn.Module": ...

    def from_scratch(
        self, info: ModelInfo, examples: Sequence["Example"], minutes: float | None
    ) -> "Course":
        """Plans training as the network's paper did it."""

    def fine_tuning(
        self, info: ModelInfo, examples: Sequence["Example"], minutes: float, work: Path
    ) -> "Course":
        """Plans training with rendered scenes mixed in, so that little is forgotten."""
