"""What the timing benchmarks share. For Linux."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOTKNOT = (sys.executable, "-m", "rootknot")
PHOTOS = 24


class Timed(NamedTuple):
    seconds: float
    peak_mb: float
    output: list[str]

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:.0f} MB"


def timed(*command: object, cwd: Path | None = None) -> Timed:
    # Through a fresh, small process: a child starts with its parent's peak memory.
    peak = "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    wrapper = f"import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); {peak}"
    arguments = [sys.executable, "-S", "-c", wrapper, *map(str, command)]
    started = time.perf_counter()
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=cwd)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(done.stderr)
    *output, kilobytes = done.stdout.splitlines()
    return Timed(seconds, int(kilobytes) * 1024 / 1e6, output)


def report(name: str, *arguments: object) -> None:
    print(f"{name}: {timed(*ROOTKNOT, *arguments)}", flush=True)


def rendered(folder: Path, *options: object) -> Path:
    """From a seed that nothing was tuned on. Roots range from sparse to tangled."""
    if not (folder / "counts.csv").exists():
        timed(*ROOTKNOT, "simulate", folder, "-n", PHOTOS, "--seed", 4711, *options)
    return folder


def run(main: Callable[[Path, Path], None], description: str) -> None:
    """`main` takes the folder that is kept between runs, and one that is not."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="keeps what is rendered or installed")
    (folder := parser.parse_args().folder.resolve()).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        main(folder, Path(scratch))
