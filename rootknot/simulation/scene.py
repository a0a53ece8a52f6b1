"""A rendered photo with its labels."""

from dataclasses import dataclass, field

import numpy as np

from rootknot.arrays import Array


@dataclass(frozen=True)
class Scene:
    rgb: Array
    boxes_xyxy: Array  # mostly in view: the true count
    doubtful_xyxy: Array  # mostly hidden, or fused: neither finding nor missing one is an error
    # Of roots, float32 per pixel: root share, gall share, root share × log2 of its width, and the
    # length of root that runs through it.
    cover: Array = field(default_factory=lambda: np.zeros(0))
    class_ids: Array | None = None  # of leaves
