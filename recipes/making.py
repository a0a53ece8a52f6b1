"""Make training images from seeds, once, on all cores."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.simulation.scene import Scene
from rootknot.training.examples import Example, load_examples, save_scene
from rootknot.training.loop import Progress

# `rootknot simulate` and the benchmarks draw from other streams, so they never repeat these.
TRAINING_STREAM = 7_000_000
Maker = Callable[[Generator, Path, int], Scene]  # from the folder of real photos, and a number


def _make(maker: Maker, stream: int, real: Path, folder: Path, number: int) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng([TRAINING_STREAM, stream, number])
    save_scene(folder / f"{number:05}", maker(rng, real, number))


def examples(maker: Maker, stream: int, count: int, real: Path, work: Path) -> list[Example]:
    """The first `count` examples of one kind, made now unless `work` already has them.

    After changing a maker, delete its folder in `work`.
    """
    folder = work / maker.__name__
    missing = [number for number in range(count) if not (folder / f"{number:05}.npy").exists()]
    # A forked worker would hang on the threads that OpenCV has started here.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        list(pool.map(partial(_make, maker, stream, real, folder), missing, chunksize=4))
    return load_examples(folder)[:count]


def show(progress: Progress) -> None:
    if progress.step % 100 == 0:
        print(f"step {progress.step}, {progress.done:.0%}, loss {progress.loss:.3f}", flush=True)


def arguments(description: str | None) -> argparse.ArgumentParser:
    """The arguments that every recipe takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("real", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    return parser
