"""What a pretrained network sees in each PlantDoc training photo, for `leaves` to imitate.

Two thousand photos are few to learn from nothing what a leaf is. This needs the `recipes` extra.
"""

from pathlib import Path

import cv2
import numpy as np
import torch
from leaf_data import plantdoc, read

from rootknot.arrays import Array
from rootknot.files import atomically
from rootknot.training.loop import mixed_precision

TEACHER, CHANNELS = "facebook/dinov2-small", 48
_CELLS, _PATCH = 22, 14
_MEAN, _SPREAD = (124, 116, 104), (58.4, 57.1, 57.4)  # of the photos that it learned from


def _features(paths: list[Path], device: torch.device) -> torch.Tensor:
    from transformers import AutoModel

    teacher, parts = AutoModel.from_pretrained(TEACHER).eval().to(device), []
    for path in paths:
        rgb = cv2.resize(read(path), (_CELLS * _PATCH,) * 2, interpolation=cv2.INTER_AREA)
        image = torch.tensor((rgb - _MEAN) / _SPREAD, dtype=torch.float32).permute(2, 0, 1)
        with torch.no_grad(), mixed_precision(device):
            parts.append(teacher(image[None].to(device)).last_hidden_state[0, 1:].float().cpu())
    return torch.stack(parts)


def seen_by_teacher(real: Path, work: Path, device: torch.device) -> Array:
    """Photo, row, column, and the main components of the teacher's features."""
    if not (file := work / "teacher.npy").exists():
        features = _features([path for path, _, _ in plantdoc(real, "train")], device)
        features -= features.mean((0, 1))
        variances, axes = torch.linalg.eigh(features[:, ::7].flatten(0, 1).T.cov())
        # Half whitened, or the first few components would be all that is learned.
        main = features @ (axes * variances**-0.25)[:, -CHANNELS:]
        with atomically(file) as stream:
            np.save(stream, main.unflatten(1, (_CELLS, _CELLS)).half().numpy())
    return np.asarray(np.load(file))
