"""Choose between the CPU and a GPU, without importing torch where there is no GPU."""

import platform
import shutil
import sys

from rootknot.errors import RootknotError
from rootknot.options import OnNotes, unheard

DEVICES = ("auto", "cpu", "cuda", "mps")
NAMES = {"cuda": "NVIDIA GPU", "mps": "Apple GPU"}
_TRAINS_ON_MPS = "2.14"  # before it, batch norm gave wrong gradients on channels-last tensors


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:120].rstrip(". ")


def _obstacle(device: str, training: bool) -> str | None:
    """Why torch cannot work on this GPU, if it cannot."""
    import torch

    if not (torch.cuda.is_available() if device == "cuda" else torch.backends.mps.is_available()):
        return f"torch finds no {device} GPU on this computer"
    if training and device == "mps" and torch.__version__ < _TRAINS_ON_MPS:
        return f"training on an Apple GPU needs torch {_TRAINS_ON_MPS} or newer"
    try:  # a GPU that is too old fails only once it is given work
        torch.conv2d(*torch.ones(2, 1, 1, 3, 3, device=device)).cpu()
    except RuntimeError as error:
        return f"the {NAMES[device]} failed ({first_line(error)})"
    return None


def _present() -> str | None:
    if shutil.which("nvidia-smi"):
        return "cuda"
    return "mps" if sys.platform == "darwin" and platform.machine() == "arm64" else None


def choose_device(wanted: str, warn: OnNotes = unheard, training: bool = False) -> str:
    """`warn` hears which GPU `auto` took, or why it passed one over."""
    if wanted not in DEVICES:
        raise RootknotError(f"There is no device '{wanted}'. Choose from: {', '.join(DEVICES)}.")
    if (gpu := _present() if wanted == "auto" else wanted) in (None, "cpu"):
        return "cpu"
    assert gpu is not None
    if not (obstacle := _obstacle(gpu, training)):
        warn([f"Using the {NAMES[gpu]}."])
        return gpu
    if wanted != "auto":
        raise RootknotError(f"{obstacle}. Use --device cpu.")
    warn([f"Using the CPU, and not the {NAMES[gpu]}: {obstacle}."])
    return "cpu"
