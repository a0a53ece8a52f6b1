"""A rendered photo with its labels."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array


@dataclass(frozen=True)
class Scene:
    rgb: Array
    boxes_xyxy: Array  # mostly in view: the true count
    ignore_xyxy: Array  # mostly hidden, or fused: neither finding nor missing one is an error
    # Of roots, float32 per pixel: root share, gall share, root share × log2 of its width, and the
    # length of root that runs through it.
    root_map: Array = field(default_factory=lambda: np.zeros(0))
    class_ids: Array | None = None  # of leaves
    # Of leaves, uint8 per pixel: the number of its box, from 1, and 1 on a lesion.
    leaf_map: Array = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True)
class SceneOptions:
    """What the user fixes of a scene. Whatever is None varies."""

    size_wh: tuple[int, int]
    galls: int | None = None
    background: str | None = None
    tangle: float | None = None


Renderer = Callable[[Generator, SceneOptions], Scene]
