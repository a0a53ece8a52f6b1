"""The one training loop: resumable, within a time budget, on any device, for any network."""

import copy
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from rootknot.files import atomically
from rootknot.training.batches import Batch, Source, draw_batch
from rootknot.training.optimisers import Method, optimisers

_SAVE_EVERY_S = 45
_FEWEST_FOR_NORM = 8  # crops in a batch; the statistics of fewer would mislead batch norm


@dataclass(frozen=True)
class Phase:
    until: float  # share of the budget
    side: int
    crops: int


@dataclass(frozen=True)
class Plan:
    """Training ends after `minutes` or `steps`, whichever comes first."""

    minutes: float
    rate: float
    phases: Sequence[Phase]
    steps: float = float("inf")
    method: Method = "muon"
    seed: int = 0

    def rate_at(self, step: int, done: float) -> float:
        """A short warm-up, a plateau, and a straight line down."""
        warm = max((step + 1) / 60, done / 0.05)
        return self.rate * min(warm, 1, 0.01 + (1 - done) / 0.7)


class Course(NamedTuple):
    plan: Plan
    sources: Sequence[Source]


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    done: float = 0.0
    loss: float = 0.0


def _fastest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 doubles the speed where the hardware has it, and is far slower elsewhere."""
    if device.type == "cuda":
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        fast = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if fast else torch.float32


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    dtype = _fastest_dtype(device)
    return nullcontext() if dtype == torch.float32 else torch.autocast(device.type, dtype)


def blend(network: nn.Module, other: nn.Module, share: float) -> None:
    """Moves a network's weights that share of the way to another's."""
    for own, theirs in zip(network.state_dict().values(), other.state_dict().values(), strict=True):
        if own.is_floating_point():
            own.lerp_(theirs, share)


def fit(
    network: nn.Module,
    loss_of: nn.Module,
    sources: Sequence[Source],
    plan: Plan,
    checkpoint: Path,
    device: torch.device,
    report: Callable[[Progress], None],
    draw: Callable[[np.random.Generator, Sequence[Source], int, int], Batch] = draw_batch,
) -> Progress:
    """Train `network`, going on from `checkpoint`. It ends on the CPU, with averaged weights."""
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    loss_of.to(device)
    average = copy.deepcopy(network)
    updaters = optimisers(network, plan.method, _fastest_dtype(device))
    stateful: list[nn.Module | torch.optim.Optimizer] = [average, network, *updaters]
    now = Progress()
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        for thing, state in zip(stateful, saved["states"], strict=True):
            thing.load_state_dict(state)
        now = Progress(**saved["progress"])

    def save() -> None:
        with atomically(checkpoint) as file:
            torch.save({"states": [s.state_dict() for s in stateful], "progress": vars(now)}, file)

    with ThreadPoolExecutor(1) as loader:

        def order(step: int) -> Future[Batch]:
            phase = next((p for p in plan.phases if now.done < p.until), plan.phases[-1])
            rng = np.random.default_rng([plan.seed, step])
            return loader.submit(draw, rng, sources, phase.crops, phase.side)

        coming, saved_at = order(now.step), now.seconds
        while now.done < 1:
            started = time.monotonic()
            batch, coming = coming.result().to(device), order(now.step + 1)
            network.train(len(batch.rgb) >= _FEWEST_FOR_NORM)
            with mixed_precision(device):
                outputs = network(batch.rgb)
            loss = loss_of(outputs, batch)
            network.zero_grad()
            loss.backward()
            if nn.utils.clip_grad_norm_(network.parameters(), 10).isfinite():
                for updater in updaters:
                    for group in updater.param_groups:
                        group["lr"] = plan.rate_at(now.step, now.done)
                    updater.step()
                blend(average, network, max(1 / 300, 8 / (now.step + 8)))
                now.loss += (loss.item() - now.loss) * max(0.02, 1 / (now.step + 1))
            now.step += 1
            now.seconds += time.monotonic() - started
            now.done = min(max(now.seconds / 60 / plan.minutes, now.step / plan.steps), 1)
            if now.done == 1 or now.seconds - saved_at > _SAVE_EVERY_S:
                save()
                saved_at = now.seconds
            report(now)
    network.load_state_dict(average.state_dict())
    network.cpu().eval()
    return now
