"""Training examples on disk, so that memory does not grow with their pixels."""

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from rootknot.arrays import Array

COVER_STRIDE = 4


@dataclass(frozen=True)
class Example:
    """A labelled image at about the working scale."""

    pixels_file: Path
    boxes_xyxy: Array
    doubtful_xyxy: Array  # neither an object nor background
    cover: Array  # as `Scene.cover`, at COVER_STRIDE; NaN where unknown
    mistakes_xy: Array = field(default_factory=lambda: np.zeros((0, 2)))  # of an earlier model

    def pixels(self) -> Array:
        rgb: Array = np.load(self.pixels_file, mmap_mode="r")
        return rgb


def save_example(
    stem: Path, rgb: Array, boxes_xyxy: Array, doubtful_xyxy: Array, cover: Array
) -> None:
    """`cover` spans the image, at any resolution."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    size = (max(rgb.shape[1] // COVER_STRIDE, 1), max(rgb.shape[0] // COVER_STRIDE, 1))
    np.savez(
        stem.with_suffix(".npz"),
        boxes=boxes_xyxy,
        doubtful=doubtful_xyxy,
        cover=cv2.resize(cover, size, interpolation=cv2.INTER_AREA).astype(np.float16),
    )
    np.save(stem.with_suffix(".part.npy"), rgb)
    stem.with_suffix(".part.npy").replace(stem.with_suffix(".npy"))  # marks it complete


def load_examples(folder: Path) -> list[Example]:
    examples = []
    for file in sorted(folder.glob("*.npz")):
        if (pixels := file.with_suffix(".npy")).exists():
            with np.load(file) as labels:
                examples.append(
                    Example(pixels, labels["boxes"], labels["doubtful"], labels["cover"])
                )
    return examples
