"""Distil the shipped `galls-fast` model from `galls`. Run it again to go on after an interruption.

    python recipes/galls_fast.py REAL WORK -o FILE [--after ROUND [--start MODEL]]

REAL and WORK are as for galls.py, whose last round of images it learns from. With --after, the
--start weights stand for the rounds up to that one: the shipped ones for one, and
recipes/unreleased/galls-fast.model for two.
"""

from pathlib import Path

import torch
from distilling import GallImitation, Student, halved, take_over, widths
from galls import ROUNDS, sources_of
from making import arguments, show

from rootknot.models.devices import choose_device
from rootknot.models.model_file import load_model, save_model
from rootknot.models.torch_network import load_network
from rootknot.networks.yolov5 import YoloV5
from rootknot.training.export import export_graph
from rootknot.training.loop import Phase, Plan, fit

_CROPS = [Phase(0.7, 160, 26), Phase(0.88, 224, 14), Phase(0.96, 352, 8), Phase(1, 640, 2)]
PLANS = [Plan(52, 0.004, _CROPS, seed=3), Plan(11, 0.003, _CROPS, seed=5)]


def rebuild(real: Path, work: Path, output: Path, after: int, start: str) -> None:
    model, device = load_model("galls"), torch.device(choose_device("auto"))
    teacher = load_network(model)
    assert isinstance(teacher, YoloV5)
    torch.manual_seed(0)
    student = Student(halved(teacher), widths(teacher))
    if after:
        take_over(student.network, load_network(load_model(start)))
    sources = sources_of(len(ROUNDS), teacher, real, work, device)
    for number, plan in enumerate(PLANS[after:], after + 1):
        checkpoint = work / f"fast-{number}/checkpoint.pt"
        fit(student, GallImitation(teacher), sources, plan, checkpoint, device, show)
    info = model.info.model_copy(
        update={
            "design": model.info.design.model_copy(update={"width": 0.5}),
            "provenance": [*model.info.provenance, "Distilled to half the width on the same data."],
        }
    )
    save_model(output, info, export_graph(student.network, info.side))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--after", type=int, default=0, metavar="ROUND")
    parser.add_argument("--start", default="galls-fast", metavar="MODEL")
    rebuild(**vars(parser.parse_args()))
