"""Work through photos in parallel within a memory budget, and tell the caller how far it is."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from rootknot.photos.decoding import PhotoError, upright_size

OnProgress = Callable[[str, float, float], None]  # what is being done, how much, and of how much
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

HEAVY = 1 / 4  # the load of work that takes some hundred MB, however small its photo
_PIXELS = 60e6  # of the photos in hand together
_MOST_THREADS = 12


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def quietly(stage: str, done: float, total: float) -> None:
    """Shows nothing."""


def load_of(photo: Path, working_scale: float | None = None) -> float:
    """The share of the memory budget that a photo takes."""
    try:
        width, height = upright_size(photo)[0]
    except PhotoError:  # the work will report it
        return 0
    return width * height * max(working_scale or 1, 1) ** 2 / _PIXELS


def parallel_map(
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    stage: str,
    progress: OnProgress,
    load: Callable[[Item], float] = lambda item: 0,
) -> Iterator[Outcome]:
    """Applies `work` to the items in threads, and yields the outcomes in order.

    The loads in hand add up to at most 1, but for an item that goes alone.
    """
    if not items:
        return
    # Enough threads that decoding and writing overlap detection, and a GPU is kept fed.
    pool = ThreadPoolExecutor(min(cores() + 2, _MOST_THREADS))
    waiting, in_hand = deque(items), deque[tuple[Future[Outcome], float]]()
    try:
        progress(stage, 0, len(items))
        coming = load(waiting[0])
        for done in range(1, len(items) + 1):
            while waiting and len(in_hand) < 2 * _MOST_THREADS:
                if in_hand and coming + sum(share for _, share in in_hand) > 1:
                    break
                in_hand.append((pool.submit(work, waiting.popleft()), coming))
                coming = load(waiting[0]) if waiting else 0
            outcome = in_hand.popleft()[0].result()
            progress(stage, done, len(items))
            yield outcome
    finally:
        pool.shutdown(cancel_futures=True)
