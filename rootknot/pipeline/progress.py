"""Work through photos in parallel, and tell the caller how far it has come."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rootknot.detection.runtimes import cores

OnProgress = Callable[[str, float, float], None]  # what is being done, how much, and of how much
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def quietly(stage: str, done: float, total: float) -> None:
    """Shows nothing."""


def each(
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    stage: str,
    progress: OnProgress,
    most: int = 12,
) -> Iterator[Outcome]:
    if not items:
        return
    # Enough threads that decoding and writing overlap detection, and a GPU is kept fed.
    pool = ThreadPoolExecutor(min(cores() + 1, most))
    try:
        progress(stage, 0, len(items))
        for done, outcome in enumerate(pool.map(work, items), 1):
            progress(stage, done, len(items))
            yield outcome
    finally:
        pool.shutdown(cancel_futures=True)
