"""Draw batches of crops from several sets of examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from rootknot.detection.tiling import CELL
from rootknot.training.augment import Augmentation, random_crop
from rootknot.training.examples import Example


class Batch(NamedTuple):
    rgb: Tensor  # uint8: crop, row, column, channel
    boxes_xyxy: Tensor  # of all crops together
    box_crop: Tensor  # the crop that each box is in
    box_class: Tensor
    judged: Tensor  # crop, row, column at stride 8: False on an ignored object, or unchecked
    maps: Tensor  # crop, channel, row, column at stride 8

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


@dataclass(frozen=True)
class Source:
    examples: Sequence[Example]
    weight: float
    augmentation: Augmentation


def chosen(
    rng: Generator, sources: Sequence[Source], count: int
) -> Iterator[tuple[Example, Augmentation]]:
    weights = np.array([source.weight for source in sources])
    for number in rng.choice(len(sources), count, p=weights / weights.sum()):
        source = sources[number]
        yield source.examples[rng.integers(len(source.examples))], source.augmentation


def draw_batch(rng: Generator, sources: Sequence[Source], count: int, side: int) -> Batch:
    crops = [random_crop(rng, example, side, how) for example, how in chosen(rng, sources, count)]
    judged = np.ones((count, side // CELL, side // CELL), bool)
    for cells, crop in zip(judged, crops, strict=True):
        if crop.checked_xyxy is not None:
            cells[:] = False
            for x0, y0, x1, y1 in np.rint(crop.checked_xyxy / CELL).astype(int):
                cells[y0:y1, x0:x1] = True
        for x0, y0, x1, y1 in (crop.ignore_xyxy / CELL + [-0.2, -0.2, 1.2, 1.2]).astype(int):
            cells[y0:y1, x0:x1] = False
    arrays = (
        np.stack([crop.rgb for crop in crops]),
        np.vstack([crop.boxes_xyxy for crop in crops]),
        np.repeat(np.arange(count), [len(crop.boxes_xyxy) for crop in crops]),
        np.concatenate([crop.class_ids for crop in crops]).astype(np.int64),
        judged,
        np.stack([crop.maps for crop in crops]).transpose(0, 3, 1, 2),
    )
    return Batch(*map(torch.from_numpy, arrays))
