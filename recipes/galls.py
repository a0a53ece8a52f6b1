"""Rebuild the shipped `galls` model. Run it again to go on after an interruption.

    python recipes/galls.py REAL WORK -o weights/galls.model [--after ROUND [--start MODEL]]

REAL holds clean/train/, plantdoc/train/ and cucumber_leaves/train/ (see docs/models.md). WORK takes
about 12 GB. With --after, the --start weights stand for the rounds up to that one: the shipped ones
for seven, and recipes/unreleased/galls.model for eight.
"""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from gall_data import (
    MAKERS,
    cluttered,
    crowns,
    foliage,
    mature,
    rendered,
    rootless,
    seedlings,
    swollen,
    unwashed,
    whole,
)
from hard_examples import mined
from making import Maker, arguments, examples, show
from real_roots import maize, perlite, rapeseed

from rootknot.models.devices import choose_device
from rootknot.models.model_file import ModelInfo, load_model, save_model
from rootknot.models.torch_network import load_network, new_network
from rootknot.networks.network import Network
from rootknot.training.augment import Augmentation
from rootknot.training.batches import Source
from rootknot.training.export import export_graph
from rootknot.training.gall_recipe import GallRecipe, gall_design
from rootknot.training.loop import Phase, Plan, blend, fit
from rootknot.training.recipe import Additions

THRESHOLD = 0.4
PROVENANCE = (
    "Trained from scratch on rendered roots, and on photos of gall-free roots with galls drawn "
    "into them: maize by The Carpentries (CC BY 4.0), rapeseed by Yasrab and Pound (RootNav 2.0, "
    "BSD-3-Clause), and a root with perlite by the Computational Plant Science lab (BSD-3-Clause). "
    "Photos of leaves from PlantDoc (Singh et al., CC BY 4.0) and of cucumber (Sultana et al., in "
    "the copy of Abdelrahman Yasser Zakaria, CC BY 4.0) served as backgrounds and as what is no "
    "root. It has seen no real gall."
)
AUGMENTATION = Augmentation(degrade=0.3, overview=0.06, zoom=(0.65, 1.45))


class Images(NamedTuple):
    number: int
    share: float  # of the crops
    mined: int = 0  # on how many of them the last round's mistakes are dwelt on


@dataclass(frozen=True)
class Round:
    plan: Plan
    data: dict[Maker, Images]
    mean_with: int | None = None  # an earlier round: the mean of two rounds' weights errs less


_FIRST: dict[Maker, Images] = {
    rendered: Images(2600, 0.7),
    whole: Images(80, 0.1),
    rootless: Images(200, 0.03),
    maize: Images(300, 0.13),
    rapeseed: Images(120, 0.04),
}
_MINED = _FIRST | {rendered: Images(2600, 0.62, 2400), whole: Images(80, 0.16, 80)}
_WIDE: dict[Maker, Images] = {
    rendered: Images(2600, 0.53),
    whole: Images(80, 0.12),
    seedlings: Images(400, 0.08),
    crowns: Images(350, 0.07),
    rootless: Images(200, 0.02),
    foliage: Images(500, 0.04),
    maize: Images(300, 0.085),
    rapeseed: Images(120, 0.025),
    perlite: Images(150, 0.03),
}
_HARD = _WIDE | {
    rendered: Images(2600, 0.42, 700),
    whole: Images(110, 0.17, 110),
    cluttered: Images(400, 0.1, 400),
    seedlings: Images(650, 0.075),
    crowns: Images(350, 0.05),
    foliage: Images(800, 0.05),
}
_FIELD: dict[Maker, Images] = {
    rendered: Images(1500, 0.3),
    whole: Images(50, 0.1),
    mature: Images(560, 0.12),
    swollen: Images(150, 0.035),
    cluttered: Images(240, 0.05),
    unwashed: Images(460, 0.12, 230),
    seedlings: Images(330, 0.07, 150),
    crowns: Images(150, 0.03),
    rootless: Images(150, 0.02),
    foliage: Images(600, 0.05),
    maize: Images(240, 0.08),
    rapeseed: Images(100, 0.025),
    perlite: Images(110, 0.02),
}
# Small crops learn fastest. Attention pools over a whole tile, so each round ends on tiles.
_CROPS = [Phase(0.7, 192, 24), Phase(0.95, 288, 11), Phase(1, 640, 2)]
ROUNDS = [
    Round(Plan(14, 0.003, [Phase(1, 160, 36)]), _FIRST),
    Round(Plan(34, 0.0025, _CROPS, seed=1), _MINED),
    Round(Plan(40, 0.002, _CROPS, seed=2), _MINED),
    Round(Plan(12, 0.0008, _CROPS, seed=3), _MINED | {foliage: Images(500, 0.13)}, 3),
    Round(Plan(32, 0.002, _CROPS, seed=4), _WIDE),
    Round(Plan(46, 0.0018, _CROPS, seed=5), _WIDE),
    Round(
        Plan(33, 0.0013, [Phase(0.55, 192, 24), Phase(0.9, 320, 9), _CROPS[-1]], seed=6), _HARD, 5
    ),
    Round(Plan(56, 0.0017, [Phase(0.7, 192, 24), Phase(0.95, 320, 9), _CROPS[-1]], seed=7), _FIELD),
]


def sources_of(
    number: int, network: Network, real: Path, work: Path, device: torch.device
) -> list[Source]:
    """The images of a round, counted from 1. Some dwell on what `network` gets wrong."""
    sources = []
    for maker, images in ROUNDS[number - 1].data.items():
        found = examples(maker, MAKERS.index(maker), images.number, real, work)
        if images.mined:
            tried, folder = slice(-images.mined, None), work / f"round-{number}" / maker.__name__
            found[tried] = mined(network, found[tried], folder, device)
        sources.append(Source(found, images.share, AUGMENTATION))
    return sources


def rebuild(real: Path, work: Path, output: Path, after: int, start: str) -> None:
    device, shipped = torch.device(choose_device("auto")), load_model(start)
    design = (
        shipped.info.design
        if after
        else gall_design(examples(rendered, 0, 500, real, work), Additions())
    )
    info = ModelInfo(design=design, classes=["gall"], threshold=THRESHOLD, provenance=[PROVENANCE])
    torch.manual_seed(0)
    network = load_network(shipped) if after else new_network(info)
    reached = {after: deepcopy(network)}
    for number, current in enumerate(ROUNDS[after:], after + 1):
        sources, loss = (
            sources_of(number, network, real, work, device),
            GallRecipe().loss(network, Additions()),
        )
        fit(
            network,
            loss,
            sources,
            current.plan,
            work / f"round-{number}/checkpoint.pt",
            device,
            show,
        )
        if current.mean_with in reached:
            blend(network, reached[current.mean_with], 0.5)
        reached[number] = deepcopy(network)
    save_model(output, info, export_graph(network, info.side))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--after", type=int, default=0, metavar="ROUND")
    parser.add_argument("--start", default="galls", metavar="MODEL")
    rebuild(**vars(parser.parse_args()))
