"""Rebuild the shipped `galls` model from nothing. Run it again to go on after an interruption.

    python recipes/galls.py REAL WORK -o weights/galls.model

REAL holds clean/train/ and plantdoc/train/images/ (see docs/models.md). WORK takes about 12 GB.
"""

import copy
from dataclasses import dataclass, field
from pathlib import Path

import torch
from gall_data import MAKERS, foliage, rendered, rootless, whole
from hard_examples import mined
from making import Maker, arguments, examples, show
from real_roots import maize, rapeseed

from rootknot.models.devices import choose_device
from rootknot.models.model_file import ModelInfo, save_model
from rootknot.networks.yolov5 import YoloV5
from rootknot.training.augment import Augmentation
from rootknot.training.batches import Source
from rootknot.training.export import export_graph
from rootknot.training.gall_loss import GallLoss
from rootknot.training.gall_recipe import gall_design
from rootknot.training.loop import Phase, Plan, fit
from rootknot.training.recipe import Additions

THRESHOLD = 0.45
PROVENANCE = (
    "Trained from scratch on rendered roots, and on photos of gall-free roots with galls drawn "
    "into them: maize by The Carpentries (CC BY 4.0) and rapeseed by Yasrab and Pound "
    "(RootNav 2.0, BSD-3-Clause). PlantDoc photos (Singh et al., CC BY 4.0) served as "
    "backgrounds and as what is no root. It has seen no real gall."
)


@dataclass(frozen=True)
class Round:
    plan: Plan
    data: dict[Maker, tuple[int, float]]  # how many images of each kind, and its share of crops
    augmentation: Augmentation = field(default_factory=Augmentation)
    mined: int = 900  # how many of each kind the last round's model is tried on
    kept: float = 0.0  # the share of the last round's weights in the result


def _data(scenes: int, plants: int, whole_share: float) -> dict[Maker, tuple[int, float]]:
    return {
        rendered: (scenes, 0.79 - whole_share),
        whole: (plants, whole_share),
        rootless: (scenes // 12, 0.04),
        maize: (scenes // 10, 0.13),
        rapeseed: (scenes // 25, 0.04),
    }


ROUNDS = [
    Round(Plan(14, 0.003, [Phase(1, 160, 36)]), _data(1000, 16, 0.03)),
    Round(
        Plan(34, 0.0025, [Phase(0.75, 192, 26), Phase(1, 256, 16)], seed=1), _data(2400, 50, 0.07)
    ),
    Round(
        Plan(
            40,
            0.002,
            [Phase(0.6, 192, 26), Phase(0.88, 256, 16), Phase(0.97, 352, 9), Phase(1, 640, 3)],
            seed=2,
        ),
        _data(3600, 120, 0.16),
        Augmentation(degrade=0.3, overview=0.06, zoom=(0.65, 1.35)),
        mined=2400,
    ),
    Round(
        Plan(12, 0.0008, [Phase(0.55, 192, 26), Phase(0.85, 320, 10), Phase(1, 640, 3)], seed=3),
        _data(3600, 120, 0.18) | {foliage: (900, 0.13)},
        Augmentation(degrade=0.3, overview=0.06, zoom=(0.65, 1.35)),
        mined=2400,
        kept=0.5,  # alone, this round finds fewer galls than the average does
    ),
]


def sources_of(
    number: int, network: YoloV5, real: Path, work: Path, device: torch.device
) -> list[Source]:
    """A round's images. After the first, they dwell on what `network` gets wrong."""
    current, sources = ROUNDS[number], []
    for maker, (count, share) in current.data.items():
        found = examples(maker, MAKERS.index(maker), count, real, work)
        if number:
            tried, folder = slice(-current.mined, None), work / f"round-{number}" / maker.__name__
            found[tried] = mined(network, found[tried], folder, device)
        sources.append(Source(found, share, current.augmentation))
    return sources


def rebuild(real: Path, work: Path, output: Path) -> None:
    device = torch.device(choose_device("auto"))
    design = gall_design(examples(rendered, 0, 500, real, work), Additions())
    info = ModelInfo(design=design, classes=["gall"], threshold=THRESHOLD, provenance=[PROVENANCE])
    torch.manual_seed(0)
    network = YoloV5(**design.model_dump())
    for number, current in enumerate(ROUNDS):
        before = copy.deepcopy(network).cpu().state_dict()
        sources = sources_of(number, network, real, work, device)
        fit(
            network,
            GallLoss(network.anchors_wh),
            sources,
            current.plan,
            work / f"round-{number}/checkpoint.pt",
            device,
            show,
        )
        for name, value in network.state_dict().items():
            if value.is_floating_point():
                value.lerp_(before[name], current.kept)
    save_model(output, info, export_graph(network, info.side))


if __name__ == "__main__":
    rebuild(**vars(arguments(__doc__).parse_args()))
