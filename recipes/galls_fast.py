"""Distil the shipped `galls-fast` model from `galls`. Run it again to go on after an interruption.

    python recipes/galls_fast.py REAL WORK -o weights/galls-fast.model

REAL and WORK are as for galls.py, whose last round of images it learns from.
"""

from pathlib import Path

import torch
from distilling import GallImitation, Student, halved, widths
from gall_data import MAKERS, rendered, whole
from galls import ROUNDS, sources_of
from hard_examples import mined
from making import arguments, examples, show

from rootknot.models.devices import choose_device
from rootknot.models.model_file import load_model, save_model
from rootknot.models.torch_network import load_network
from rootknot.networks.yolov5 import YoloV5
from rootknot.training.augment import Augmentation
from rootknot.training.batches import Source
from rootknot.training.export import export_graph
from rootknot.training.loop import Phase, Plan, fit

FIRST = Plan(
    36,
    0.004,
    [Phase(0.6, 160, 26), Phase(0.82, 224, 16), Phase(0.93, 352, 8), Phase(1, 640, 2)],
    seed=3,
)
SECOND = Plan(16, 0.0018, [Phase(0.6, 224, 14), Phase(0.85, 352, 6), Phase(1, 640, 2)], seed=4)


def rebuild(real: Path, work: Path, output: Path) -> None:
    model, device = load_model("galls"), torch.device(choose_device("auto"))
    teacher = load_network(model)
    assert isinstance(teacher, YoloV5)
    torch.manual_seed(0)
    student = Student(halved(teacher), widths(teacher))
    sources = sources_of(len(ROUNDS), teacher, real, work, device)
    loss, folder = GallImitation(teacher), work / "fast"
    fit(student, loss, sources, FIRST, folder / "checkpoint.pt", device, show)
    # The two disagree most on debris in whole plants, so dwell on the student's mistakes there.
    for maker, count, share in ((whole, 120, 0.9), (rendered, 1200, 0.4)):
        found = examples(maker, MAKERS.index(maker), count, real, work)
        found = mined(student.network, found, folder / maker.__name__, device)
        sources.append(Source(found, share, Augmentation(degrade=0.15, zoom=(0.75, 1.3))))
    fit(student, loss, sources, SECOND, folder / "second.pt", device, show)
    info = model.info.model_copy(
        update={
            "design": model.info.design.model_copy(update={"width": 0.5}),
            "provenance": [*model.info.provenance, "Distilled to half the width on the same data."],
        }
    )
    save_model(output, info, export_graph(student.network, info.side))


if __name__ == "__main__":
    rebuild(**vars(arguments(__doc__).parse_args()))
