"""Change the class of real leaves, so that neither species nor realism gives a class away."""

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.leaves import CLASSES
from rootknot.simulation.lesions import blemish, paint
from rootknot.simulation.noise import blurred
from rootknot.simulation.scene import Scene

_SMALLEST = 45  # pixels; lesions on a smaller leaf would not show
_HEALTHY, _POWDERY = CLASSES.index("healthy"), CLASSES.index("powdery_mildew")


def leaf_mask(patch: Array) -> Array:
    """The leaf in its box, by GrabCut from the guess that it fills the middle."""
    small = cv2.resize(patch, (64, 64), interpolation=cv2.INTER_AREA)
    away = np.hypot(*(np.indices((64, 64)) - 31.5)) / 32
    states = [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD, cv2.GC_BGD]
    guess = np.array(states, np.uint8)[np.digitize(away, [0.3, 0.95, 1.25])]
    cv2.setRNGSeed(0)
    cv2.grabCut(
        small, guess, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK
    )
    leaf = (guess & 1) * (small[..., 0] < 1.08 * small[..., 1]) | (away < 0.1)  # not hand or fruit
    return cv2.resize(blurred(leaf.astype(np.float32), 0.6), patch.shape[1::-1])


def _cure(rng: Generator, rgb: Array, mask: Array) -> None:
    """Wipe powdery mildew off, keeping the leaf's shading and a trace of its veins."""
    pixels = rgb[mask >= 0.5 * mask.max()]
    greenness = pixels[:, 1] - pixels[:, ::2].mean(1)
    green = pixels[greenness >= np.quantile(greenness, 0.8)].mean(0) * rng.lognormal(0, 0.07, 3)
    green[::2] = np.minimum(green[::2], green[1] * np.array([0.85, 0.72]))
    if rng.random() < 0.6:  # from a young leaf in the sun to an old one in the shade
        green = np.array([rng.uniform(0.42, 0.86), 1, rng.uniform(0.3, 0.8)]) * rng.uniform(
            0.3, 0.72
        )
    level = rgb[..., 1] - 0.25 * rgb.min(2) + 0.02  # white counts for less than green
    # Colonies are bright patches, which an opening takes away.
    reach = np.ones((len(rgb) // 16 + 2,) * 2)
    under = blurred(cv2.morphologyEx(level, cv2.MORPH_OPEN, reach), len(reach) / 3)
    level -= rng.uniform(0.4, 0.8) * blurred((level - under).clip(0), 1.2)
    level = level.clip(0.01) / np.average(level.clip(0.01), weights=mask)
    rgb += mask[..., None] * (level[..., None] * green * rng.uniform(0.8, 1.1) - rgb)


def spots_of(rgb: Array, mask: Array) -> Array:
    """Where a real leaf has turned yellow or brown: redder than its own green."""
    redness = blurred((rgb[..., 0] - rgb[..., 1]) / (rgb.sum(2) + 0.15), 0.7)
    green = np.quantile(redness[mask > 0.5 * mask.max()], 0.3)
    yellowish = ((rgb[..., 0] - rgb[..., 2]) * 12).clip(0, 1)  # neither glare nor sky
    spots: Array = ((redness - green - 0.028) * 30).clip(0, 1) * yellowish * mask**4
    broad = cv2.morphologyEx(spots, cv2.MORPH_OPEN, np.ones((4, 4)))  # veins are thin
    return np.minimum(spots, cv2.dilate(broad, np.ones((3, 3))))


def transplant(rng: Generator, rgb: Array, mask: Array, donor: Array, spots: Array) -> None:
    """Copy another leaf's real lesions, which have a texture that no formula gives."""
    height, width = mask.shape
    light = (rgb[..., 1][mask > 0.5 * mask.max()].mean() / (donor[..., 1].mean() + 0.02)) ** 0.6
    for _ in range(rng.integers(1, 4)):
        zoom = rng.uniform(0.4, 1) * np.sqrt(mask.size / spots.size)
        middle = spots.shape[1] / 2, spots.shape[0] / 2
        move = cv2.getRotationMatrix2D(middle, rng.uniform(0, 360), zoom)
        move[:, 2] += rng.uniform(0.3, 0.7, 2) * (width, height) - middle
        colour, amount = (
            cv2.warpAffine(v, move, (width, height), borderMode=cv2.BORDER_WRAP)
            for v in (donor, spots)
        )
        rgb += (amount * mask)[..., None] * (colour * max(light, 0.95) - rgb)


def repaint(
    rng: Generator,
    rgb: Array,
    boxes_xyxy: Array,
    class_ids: Array,
    class_id: int,
    donor: tuple[Array, Array] | None = None,
) -> Scene:
    """Most of the large healthy and powdery leaves become `class_id`.

    With a `donor` leaf and its spots, the lesions are copied from it instead of painted.
    """
    image, class_ids = rgb.astype(np.float32) / 255, class_ids.copy()
    for number, (x0, y0, x1, y1) in enumerate(boxes_xyxy.astype(int)):
        was, window = class_ids[number], np.s_[y0:y1, x0:x1]
        spared = was == _HEALTHY and len(boxes_xyxy) > 1 and rng.random() < 0.2
        if was not in (_HEALTHY, _POWDERY) or min(rgb[window].shape[:2]) < _SMALLEST or spared:
            continue
        mask, patch = leaf_mask(rgb[window]), image[window].copy()
        if was == _POWDERY:
            _cure(rng, patch, mask)
        if donor:
            transplant(rng, patch, mask, *donor)
            blemish(rng, patch, mask, len(patch))
        else:
            paint(rng, patch, mask, class_id)
        image[window], class_ids[number] = patch, class_id
    painted = (image.clip(0, 1) * 255).astype(np.uint8)
    return Scene(painted, boxes_xyxy, boxes_xyxy[:0], class_ids=class_ids)
