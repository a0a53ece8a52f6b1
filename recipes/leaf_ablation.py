"""DM-YOLO's 30-class PlantDoc task and its ablation, at an equal budget.

python recipes/leaf_ablation.py REAL WORK [--steps N] [--side 640] [--size s] [--folds 5]

A variant is `plain` YOLOv8, or any of M (MultiCat), E (C2fe) and A (AD-C2f): `MEA` is DM-YOLO.
With --folds, the training split is cross-validated and the test split is not used.
"""

import argparse
import math
from pathlib import Path

import numpy as np
import torch
from leaf_data import plantdoc, read
from making import examples, show
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, as_boxes
from rootknot.detection.merging import weighted_nms
from rootknot.detection.whole import squared
from rootknot.evaluation.boxes import BoxScores, Matched, box_scores, match
from rootknot.models.devices import choose_device
from rootknot.networks.dm_yolo import DmYolo
from rootknot.networks.network import Decoded
from rootknot.simulation.scene import Scene
from rootknot.training.augment import LEAF_AUGMENTATION
from rootknot.training.batches import Source
from rootknot.training.leaf_loss import LeafLoss
from rootknot.training.loop import Phase, Plan, fit

CLASSES = 30


def thirty_classes(rng: Generator, real: Path, number: int) -> Scene:
    path, boxes, ids = plantdoc(real, "train")[number]
    return Scene(read(path), boxes, boxes[:0], class_ids=ids)


def scored(network: DmYolo, photos: list[tuple[Path, Array, Array]], side: int) -> BoxScores:
    """As is usual for mAP, a box may stand for several classes."""
    matched: list[list[Matched]] = [[] for _ in range(CLASSES)]
    for path, true, ids in photos:
        square, factors = squared(read(path), side)
        with torch.no_grad():
            boxes, scores = (t[0].numpy() for t in Decoded(network)(torch.tensor(square)[None]))
        floor = max(np.sort(scores, axis=None)[-300], 0.001)
        for class_id, own in enumerate(matched):
            found = Detections(boxes / factors, scores[:, class_id], np.zeros(len(boxes), int))
            found = weighted_nms(found.above(floor), 0.6, 0.6)
            own.append(match(found, true[ids == class_id], as_boxes([])))
    return box_scores(matched, 0.25)


def main(options: argparse.Namespace) -> None:
    photos, device = plantdoc(options.real, "train"), torch.device(choose_device("auto"))
    pool = examples(thirty_classes, 0, len(photos), options.real, options.work)
    splits = [(pool, plantdoc(options.real, "test"))]
    if options.folds > 1:
        fold_of = np.random.default_rng(0).permutation(len(pool)) % options.folds
        splits = [
            (
                [pool[i] for i in np.flatnonzero(fold_of != fold)],
                [photos[i] for i in np.flatnonzero(fold_of == fold)],
            )
            for fold in range(options.folds)
        ]
    plan = Plan(math.inf, 0.003, [Phase(1, options.side, 16)], options.steps)
    budget = f"{options.size}-{options.side}-{options.steps}-{options.folds}"
    for variant in options.variants:
        results = []
        for fold, (train, test) in enumerate(splits):
            torch.manual_seed(0)
            network = DmYolo(CLASSES, options.size, *(letter in variant for letter in "MEA"))
            checkpoint = options.work / "ablation" / f"{variant}-{budget}-{fold}.pt"
            sources = [Source(train, 1, LEAF_AUGMENTATION)]
            fit(network, LeafLoss(), sources, plan, checkpoint, device, show)
            results.append(scored(network, test, options.side))
            print(variant, results[-1], flush=True)
        if len(results) > 1:
            map50 = [result.map50 or 0 for result in results]
            print(f"{variant}: mAP50 {np.mean(map50):.3f} ± {np.std(map50, ddof=1):.3f} (SD)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--side", type=int, default=160)
    parser.add_argument("--size", choices=["n", "s"], default="n")
    parser.add_argument("--folds", type=int, default=1)
    parser.add_argument(
        "--variants", nargs="+", default=["plain", "M", "E", "A", "ME", "MA", "EA", "MEA"]
    )
    main(parser.parse_args())
