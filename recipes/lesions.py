"""Rebuild the network that measures lesions. Run it again to go on after an interruption.

    python recipes/lesions.py REAL WORK -o weights/lesions.onnx

REAL holds cucumber_leaves/train/ and plantdoc/train/ (see docs/models.md). WORK takes about 4 GB.
"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from lesion_data import cucumber, other_crops, painted, plain, rendered_leaves
from lesion_network import LesionLoss, LesionNetwork
from making import arguments, examples, show
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.detection.lesions import SIDE, cut_out
from rootknot.files import atomically
from rootknot.models.devices import choose_device
from rootknot.training.augment import LEAF_AUGMENTATION, Augmentation, degraded, recoloured
from rootknot.training.batches import Batch, Source, chosen
from rootknot.training.examples import Example
from rootknot.training.export import graph_of
from rootknot.training.loop import Phase, Plan, fit

PLAN = Plan(8, 0.006, [Phase(0.7, 160, 16), Phase(1, SIDE, 10)])
# The number of images, and their share of the crops. A maker's place seeds its images.
DATA = {
    cucumber: (499, 0.3),
    other_crops: (240, 0.12),
    painted: (600, 0.27),
    rendered_leaves: (450, 0.24),
    plain: (300, 0.07),
}
_FIRST_STREAM = 200


def _leaf(rng: Generator, example: Example, side: int, how: Augmentation) -> Array:
    """One leaf in a box as loose as a detector's, with the masks of it and its lesions."""
    number = rng.integers(len(example.boxes_xyxy))
    box = example.boxes_xyxy[number]
    loose = box + rng.normal(0, 0.05, 4) * np.tile(box[2:] - box[:2], 2)
    pixels = cut_out(example.pixels(), loose, side, cv2.INTER_NEAREST_EXACT)
    pixels = np.rot90(pixels[:: rng.choice([-1, 1])], int(rng.integers(4)))
    rgb = recoloured(rng, pixels[..., :3].copy(), rng.random() < how.recolour, keep_colour=True)
    rgb = degraded(rng, rgb, 1) if rng.random() < how.degrade else rgb
    return np.dstack([rgb, pixels[..., 3] == number + 1, pixels[..., 4]])


def _draw(rng: Generator, sources: Sequence[Source], count: int, side: int) -> Batch:
    leaves = [_leaf(rng, example, side, how) for example, how in chosen(rng, sources, count)]
    pixels, none = torch.from_numpy(np.stack(leaves)), torch.zeros(0)
    masks = pixels[..., 3:].permute(0, 3, 1, 2).contiguous()
    return Batch(pixels[..., :3].contiguous(), none, none, none, none, masks)


def rebuild(real: Path, work: Path, output: Path) -> None:
    sources = []
    for stream, (maker, (count, share)) in enumerate(DATA.items(), _FIRST_STREAM):
        made = examples(maker, stream, count, work if maker is painted else real, work)
        sources.append(Source([e for e in made if len(e.boxes_xyxy)], share, LEAF_AUGMENTATION))
    torch.manual_seed(0)
    network, device = LesionNetwork(), torch.device(choose_device("auto"))
    fit(network, LesionLoss(), sources, PLAN, work / "lesions.pt", device, show, _draw)
    with atomically(output) as file:
        file.write(graph_of(network, SIDE))


if __name__ == "__main__":
    rebuild(**vars(arguments(__doc__).parse_args()))
