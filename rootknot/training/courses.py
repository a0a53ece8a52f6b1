"""The parts of a training plan that both networks share."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from rootknot.simulation.scene import Scene
from rootknot.training.examples import Example, load_examples, save_scene
from rootknot.training.loop import Phase, Plan

_REHEARSAL_STREAM = 8_000_000  # apart from the seeds of `rootknot simulate`
_MOST_REHEARSED = 200
_PAPER_BATCH = 16


def paper_plan(
    examples: Sequence[Example], span: int, side: int, epochs: int, minutes: float | None
) -> Plan:
    """Each paper's Table 2: SGD, where an epoch covers every pixel once in crops of `span`."""
    crops = sum(example.pixels().size / 3 for example in examples) / span**2
    steps = epochs * math.ceil(crops / _PAPER_BATCH)
    return Plan(minutes or math.inf, 0.01, [Phase(1, side, _PAPER_BATCH)], steps, method="sgd")


def rehearsal(render: Callable[[Generator], Scene], count: float, work: Path) -> list[Example]:
    """Renders the scenes that `work` lacks, of those that are mixed into fine-tuning."""
    for number in range(len(load_examples(work)), min(math.ceil(count), _MOST_REHEARSED)):
        save_scene(
            work / f"{number:03}", render(np.random.default_rng([_REHEARSAL_STREAM, number]))
        )
    return load_examples(work)
