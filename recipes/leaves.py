"""Rebuild the shipped `leaves` model from nothing. Run it again to go on after an interruption.

    python recipes/leaves.py REAL WORK -o weights/leaves.model

REAL holds plantdoc/train/ (see docs/models.md). WORK takes about 5 GB.
"""

import argparse
from pathlib import Path

import torch
from leaf_data import as_labelled, leafless, plantdoc, rendered, repainted, squash
from making import examples, show

from rootknot.detection.devices import choose_device
from rootknot.detection.model_file import LeafDesign, ModelInfo, save_model
from rootknot.detection.torch_runtime import new_network
from rootknot.simulation.leaves import CLASSES
from rootknot.training.augment import LEAF_AUGMENTATION
from rootknot.training.batches import Source
from rootknot.training.export import export_graph
from rootknot.training.loop import Phase, Plan, fit
from rootknot.training.recipes import loss_for

INFO = ModelInfo(
    design=LeafDesign(side=256),
    classes=CLASSES,
    threshold=0.35,
    # Other damage is far commoner in PlantDoc than in a screen for mildew.
    class_weights={"other_damage": 1 / 3},
    provenance=[
        "Trained from scratch on the training photos of PlantDoc (Singh et al., CC BY 4.0), on "
        "copies of them with painted lesions, and on rendered cucumber leaves. It has seen no "
        "real downy mildew."
    ],
)
PLAN = Plan(13, 0.003, [Phase(0.45, 160, 32), Phase(0.75, 224, 22), Phase(1, 256, 18)])


def rebuild(real: Path, work: Path, output: Path) -> None:
    data = {  # how many images of each kind, and its share of the batches
        as_labelled: (2 * len(plantdoc(real, "train")), 0.6),
        squash: (100, 0.04),
        repainted: (1800, 0.22),
        rendered: (1200, 0.13),
        leafless: (60, 0.01),
    }
    sources = [
        Source(examples(maker, 100 + stream, count, real, work), share, LEAF_AUGMENTATION)
        for stream, (maker, (count, share)) in enumerate(data.items())
    ]
    torch.manual_seed(0)
    network, device = new_network(INFO), torch.device(choose_device("auto"))
    fit(network, loss_for(network), sources, PLAN, work / "checkpoint.pt", device, show)
    save_model(output, INFO, export_graph(network, INFO.side))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    rebuild(**vars(parser.parse_args()))
