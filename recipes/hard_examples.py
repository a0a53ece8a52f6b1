"""Show a network more of what it got wrong."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections
from rootknot.detection.merging import weighted_nms
from rootknot.networks.network import Decoded, Network
from rootknot.training.examples import Example
from rootknot.training.loop import mixed_precision
from rootknot.training.mining import MINING_CONFIDENCE, mistakes


def _mine(network: Network, example: Example, device: torch.device) -> Array:
    """The mistakes that a network in training makes on one example."""
    rgb = np.asarray(example.pixels())
    rgb = rgb[: len(rgb) // 32 * 32, : rgb.shape[1] // 32 * 32].copy()
    with torch.no_grad(), mixed_precision(device):
        decoded = Decoded(network).eval().to(device)
        boxes, scores, _ = (
            t[0].cpu().numpy() for t in decoded(torch.from_numpy(rgb)[None].to(device))
        )
    found = weighted_nms(
        Detections(boxes, scores.max(1), scores.argmax(1)).above(MINING_CONFIDENCE)
    )
    return mistakes(found, example.boxes_xyxy, example.ignore_xyxy)


def mined(
    network: Network, found: list[Example], folder: Path, device: torch.device
) -> list[Example]:
    folder.mkdir(parents=True, exist_ok=True)
    repeated = []
    for example in found:
        if not (file := folder / example.pixels_file.name).exists():
            np.save(file, _mine(network, example, device))
        wrong = np.load(file)
        repeated += [replace(example, mistakes_xy=wrong)] * (1 + min(len(wrong) // 8, 3))
    return repeated
