"""Rebuild the shipped `galls` model from nothing. Run it again to go on after an interruption.

    python recipes/galls.py REAL WORK -o weights/galls.model

REAL holds clean/train/ and plantdoc/train/images/ (see docs/model.md). WORK takes about 8 GB.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from gall_data import Maker, maize, rapeseed, rendered, rootless, whole

from rootknot.networks.yolov5 import YoloV5
from rootknot.training.examples import Example
from rootknot.training.loop import Phase, Plan, Progress
from rootknot.training.mining import mine


@dataclass(frozen=True)
class Round:
    plan: Plan
    data: dict[Maker, tuple[int, float]]  # how many images of each kind, and its share of crops


def _data(scenes: int, plants: int, whole_share: float) -> dict[Maker, tuple[int, float]]:
    return {
        rendered: (scenes, 0.79 - whole_share),
        whole: (plants, whole_share),
        rootless: (scenes // 12, 0.04),
        maize: (scenes // 10, 0.13),
        rapeseed: (scenes // 25, 0.04),
    }


ROUNDS = [
    Round(Plan(15, 0.003, [Phase(1, 160, 40)]), _data(1100, 16, 0.03)),
    Round(
        Plan(40, 0.0025, [Phase(0.7, 192, 28), Phase(1, 256, 16)], seed=1), _data(2700, 50, 0.07)
    ),
]


def _mined(
    network: YoloV5, found: list[Example], folder: Path, device: torch.device
) -> list[Example]:
    folder.mkdir(parents=True, exist_ok=True)
    mined = []
    for example in found:
        if not (file := folder / example.pixels_file.name).exists():
            np.save(file, mine(network, example, device))
        mined.append(replace(example, mistakes_xy=np.load(file)))
    return mined


def _show(progress: Progress) -> None:
    if progress.step % 100 == 0:
        print(f"step {progress.step}, {progress.done:.0%}, loss {progress.loss:.3f}", flush=True)
