"""Choose between the CPU and a GPU, without importing torch where there is no GPU."""

import platform
import shutil
import sys

from rootknot.errors import RootknotError

DEVICES = ("auto", "cpu", "cuda", "mps")


def _usable(device: str) -> bool:
    import torch

    return torch.cuda.is_available() if device == "cuda" else torch.backends.mps.is_available()


def choose_device(wanted: str) -> str:
    if wanted not in DEVICES:
        raise RootknotError(f"There is no device '{wanted}'. Choose from: {', '.join(DEVICES)}.")
    if wanted == "auto":
        if shutil.which("nvidia-smi") and _usable("cuda"):
            return "cuda"
        apple_chip = sys.platform == "darwin" and platform.machine() == "arm64"
        return "mps" if apple_chip and _usable("mps") else "cpu"
    if wanted != "cpu" and not _usable(wanted):
        raise RootknotError(f"torch finds no {wanted} GPU on this computer. Use --device cpu.")
    return wanted
