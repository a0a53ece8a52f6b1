"""The ablation of YOLOv5s-CMS (the paper's Table 5), on rendered roots at an equal budget.

python recipes/gall_ablation.py REAL WORK [--steps N] [--width 0.5] [--variants plain CMS]

A variant is `plain`, or any of C (CBAM and coordinate attention), M (K-means++) and S (SIoU).
It shares WORK with recipes/galls.py.
"""

import argparse
import math
from pathlib import Path

import numpy as np
import torch
from gall_data import MAKERS, SIDE, rendered
from making import examples, show

from rootknot.detection.boxes import Detections
from rootknot.detection.merging import weighted_nms
from rootknot.evaluation.boxes import box_scores, match
from rootknot.models.devices import choose_device
from rootknot.networks.network import Decoded
from rootknot.networks.yolov5 import YoloV5
from rootknot.simulation.roots import close_up
from rootknot.thresholds import DETECTION
from rootknot.training.augment import Augmentation
from rootknot.training.batches import Source
from rootknot.training.gall_loss import GallLoss
from rootknot.training.gall_recipe import gall_design
from rootknot.training.loop import Phase, Plan, fit
from rootknot.training.recipe import Additions

TEST_STREAM, TEST_SCENES = 6_000_000, 100


def main(real: Path, work: Path, steps: int, width: float, variants: list[str], seed: int) -> None:
    train = examples(rendered, MAKERS.index(rendered), 2400, real, work)
    tests = [close_up(np.random.default_rng([TEST_STREAM, n]), SIDE) for n in range(TEST_SCENES)]
    plan = Plan(math.inf, 0.004, [Phase(0.9, 160, 24), Phase(1, 256, 10)], steps, seed=seed)
    device, sources = torch.device(choose_device("auto")), [Source(train, 1, Augmentation())]
    for variant in variants:
        additions = Additions(*(letter in variant for letter in "CMS"))
        torch.manual_seed(seed)
        network = YoloV5(**gall_design(train, additions, width).model_dump())
        checkpoint = work / "ablation" / f"{variant}-{width}-{steps}-{seed}.pt"
        fit(
            network,
            GallLoss(network.anchors_wh, additions.siou),
            sources,
            plan,
            checkpoint,
            device,
            show,
        )
        matched = []
        for scene in tests:
            with torch.no_grad():
                outputs = Decoded(network)(torch.from_numpy(scene.rgb)[None])
            boxes, scores = (output[0].numpy() for output in outputs[:2])
            found = weighted_nms(
                Detections(boxes, scores.max(1), scores.argmax(1)).above(DETECTION.min_confidence)
            )
            matched.append(match(found, scene.boxes_xyxy, scene.ignore_xyxy))
        print(variant, box_scores([matched], 0.5), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--width", type=float, default=0.5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--variants", nargs="+", default=["plain", "C", "M", "S", "CM", "CS", "MS", "CMS"]
    )
    main(**vars(parser.parse_args()))
