"""Root hairs, which make stretches of a healthy root look thick and bright."""

import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import blurred, field, log_uniform


def hair_cover(rng: Generator, alpha: Array, unit: float) -> Array:
    """How much hair lies over each pixel: a dry haze, or wet and ragged tufts."""
    shape = alpha.shape
    if rng.random() < 0.5:
        near = np.minimum(blurred(alpha, unit * rng.uniform(1, 3.5)) * rng.uniform(1.5, 4), 1)
        stretches = field(rng, shape, unit * log_uniform(rng, 12, 90)) + rng.uniform(-0.3, 1.2)
        strands = 1 + rng.uniform(0.1, 0.4) * field(rng, shape, max(0.6 * unit, 1.2))
        cover = near * stretches.clip(0, 1) * strands * rng.uniform(0.3, 0.85)
    else:
        near = blurred(alpha, unit * rng.uniform(1, 1.9))
        tufts = (field(rng, shape, unit * rng.uniform(5, 14)) - rng.uniform(0, 0.9)).clip(0, 1)
        ragged = np.exp(rng.uniform(0.25, 0.6) * field(rng, shape, unit * rng.uniform(1.2, 3)))
        cover = ((near * tufts * ragged - 0.15) * 7).clip(0, 1) * rng.uniform(0.45, 0.95)
    return np.asarray(cover.clip(0, 1), np.float32)
