"""What a lens and a sensor do to a scene."""

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import blurred, field, log_uniform, sometimes


def photograph(rng: Generator, scene: Array, unit: float) -> Array:
    """A float RGB scene as uint8 pixels."""
    image = blurred(scene, log_uniform(rng, 0.3 + 0.05 * unit, 0.6 + 0.14 * unit))
    if defocus := sometimes(rng, 0.3, 0.5, 1):  # part of the root lies out of the focal plane
        soft = np.clip(field(rng, scene.shape, 150 * unit) * 0.7, 0, 1)
        image = cv2.blendLinear(blurred(image, defocus * unit), image, soft, 1 - soft)
    if sharpen := sometimes(rng, 0.4, 0.3, 1.2):
        image = cv2.addWeighted(image, 1 + sharpen, blurred(image, 1.5), -sharpen, 0)
    uneven = 1 + rng.uniform(0, 0.12) * field(rng, scene.shape, max(scene.shape) / 2)
    image *= (uneven * rng.uniform(0.85, 1.2))[..., None]
    image += log_uniform(rng, 0.002, 0.018) * field(rng, scene.shape, 1.3)[..., None]
    image *= (255 * rng.normal(1, 0.03, 3)).astype(np.float32)
    pixels: Array = np.clip(image, 0, 255).astype(np.uint8)
    return pixels
