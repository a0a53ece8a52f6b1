"""Training examples on disk, so that memory does not grow with their pixels."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.simulation.scene import Scene

MAP_STRIDE = 4


@dataclass(frozen=True)
class Example:
    """A labelled image at about the working scale."""

    pixels_file: Path
    boxes_xyxy: Array
    ignore_xyxy: Array  # neither an object nor background
    class_ids: Array  # of `boxes_xyxy`
    maps: Array  # as `Scene.root_map`, NaN where unknown; for leaves empty, or a teacher's features
    mistakes_xy: Array  # of an earlier model
    checked_xyxy: Array  # if there are any, nothing is known of the rest of the image

    def pixels(self) -> Array:
        rgb: Array = np.load(self.pixels_file, mmap_mode="r")
        return rgb


def save_example(
    stem: Path,
    rgb: Array,
    boxes_xyxy: Array,
    ignore_xyxy: Array,
    maps: Array | None = None,
    mistakes_xy: Array | None = None,
    class_ids: Array | None = None,
    checked_xyxy: Array | None = None,
) -> None:
    """`maps` spans the image, at any resolution."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    size = (max(rgb.shape[1] // MAP_STRIDE, 1), max(rgb.shape[0] // MAP_STRIDE, 1))
    maps = (
        np.zeros(0)
        if maps is None or not maps.size
        else cv2.resize(maps, size, interpolation=cv2.INTER_AREA)
    )
    np.savez(
        stem.with_suffix(".npz"),
        boxes=boxes_xyxy,
        ignore=ignore_xyxy,
        mistakes=np.zeros((0, 2)) if mistakes_xy is None else mistakes_xy,
        checked=np.zeros((0, 4)) if checked_xyxy is None else checked_xyxy,
        maps=maps.astype(np.float16),
        classes=np.zeros(len(boxes_xyxy), int) if class_ids is None else class_ids,
    )
    np.save(stem.with_suffix(".part.npy"), rgb)
    stem.with_suffix(".part.npy").replace(stem.with_suffix(".npy"))  # marks it complete


def save_scene(stem: Path, scene: Scene) -> None:
    save_example(
        stem, scene.rgb, scene.boxes_xyxy, scene.ignore_xyxy, scene.root_map, None, scene.class_ids
    )


def load_examples(folder: Path) -> list[Example]:
    examples = []
    for file in sorted(folder.glob("[!.]*.npz")):  # macOS leaves ._ files on some disks
        if (pixels := file.with_suffix(".npy")).exists():
            with np.load(file) as labels:
                examples.append(
                    Example(
                        pixels,
                        labels["boxes"],
                        labels["ignore"],
                        labels["classes"],
                        labels["maps"],
                        labels["mistakes"],
                        labels.get("checked", np.zeros((0, 4))),
                    )
                )
    return examples
