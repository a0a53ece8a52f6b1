"""Rebuild the shipped `leaves` model from nothing. Run it again to go on after an interruption.

    python recipes/leaves.py REAL WORK -o weights/leaves.model

REAL holds plantdoc/train/ and clean/train/ (see docs/models.md). WORK takes about 5 GB.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from distilling import LeafImitation, Student
from leaf_data import as_labelled, filling, leafless, plantdoc, rendered, repainted, squash
from leaf_teacher import CHANNELS, seen_by_teacher
from making import arguments, examples, show

from rootknot.models.devices import choose_device
from rootknot.models.model_file import LeafDesign, ModelInfo, save_model
from rootknot.models.torch_network import new_network
from rootknot.simulation.leaves import CLASSES
from rootknot.training.augment import LEAF_AUGMENTATION
from rootknot.training.batches import Source
from rootknot.training.export import export_graph
from rootknot.training.loop import Phase, Plan, fit

INFO = ModelInfo(
    design=LeafDesign(side=320),
    classes=CLASSES,
    threshold=0.3,
    # Other damage is far commoner in PlantDoc than in a screen for mildew.
    class_weights={"other_damage": 1 / 3},
    provenance=[
        "Trained on the training photos of PlantDoc (Singh et al., CC BY 4.0), on copies of them "
        "with painted lesions, and on rendered cucumber leaves, with DINOv2 (Meta AI, Apache 2.0) "
        "as a teacher. Photos of roots by The Carpentries (CC BY 4.0) and by Yasrab and Pound "
        "(BSD-3-Clause) showed it what is no leaf. It has seen no real downy mildew."
    ],
)
PLAN = Plan(
    42, 0.003, [Phase(0.35, 160, 32), Phase(0.68, 224, 22), Phase(0.85, 288, 16), Phase(1, 320, 14)]
)


def rebuild(real: Path, work: Path, output: Path) -> None:
    data = {  # how many images of each kind, and its share of the batches
        as_labelled: (2 * len(plantdoc(real, "train")), 0.57),
        squash: (100, 0.04),
        repainted: (2600, 0.23),
        rendered: (1200, 0.1),
        filling: (500, 0.04),
        leafless: (240, 0.02),
    }
    device, sources = torch.device(choose_device("auto")), []
    seen, unseen = seen_by_teacher(real, work, device), np.zeros((1, 1, CHANNELS), np.float32)
    for stream, (maker, (count, share)) in enumerate(data.items()):
        found = [
            replace(example, maps=seen[n % len(seen)] if maker is as_labelled else unseen)
            for n, example in enumerate(examples(maker, 100 + stream, count, real, work))
        ]
        sources.append(Source(found, share, LEAF_AUGMENTATION))
    torch.manual_seed(0)
    student = Student(new_network(INFO), [CHANNELS] * 3)
    fit(student, LeafImitation(), sources, PLAN, work / "checkpoint.pt", device, show)
    save_model(output, INFO, export_graph(student.network, INFO.side))


if __name__ == "__main__":
    rebuild(**vars(arguments(__doc__).parse_args()))
