"""What grows on an old gall: egg masses, and rootlets."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from rootknot.simulation.growth import branches, random_manner
from rootknot.simulation.noise import log_uniform
from rootknot.simulation.spheres import Part, Spheres


def egg_masses(rng: Generator, galls: Spheres) -> Spheres:
    """Beads of jelly on the upper side of `galls`."""
    count = int(len(np.unique(galls.gall)) * log_uniform(rng, 0.1, 1.5)) + 1
    at = galls[rng.integers(len(galls), size=count)]
    out = rng.normal(size=(3, count))
    out *= 0.9 * at.radius / np.linalg.norm(out, axis=0)
    radius = at.radius * rng.uniform(0.15, 0.4, count)
    return replace(
        at,
        x=at.x + out[0],
        y=at.y + out[1],
        z=at.z + np.abs(out[2]),
        radius=radius,
        step=radius,
        strand=rng.uniform(0, 1000, count),
        part=np.full(count, Part.EGGS, np.int8),
    )


def rootlets(rng: Generator, galls: Spheres, unit: float) -> Spheres:
    """The side roots that a gall puts out, as those of Meloidogyne hapla always do."""
    gap = galls.step.sum() / len(np.unique(galls.gall)) / log_uniform(rng, 0.3, 3)
    length = unit * log_uniform(rng, 10, 40)
    return branches(rng, random_manner(rng, unit, 0), galls, Part.FINE, gap, length, 0.85 * unit)
