"""Seeds and seedlings. A seed is a lump on a line, as a gall is, but a shoot leaves it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from rootknot.simulation.growth import Manner, branches, random_manner, strands
from rootknot.simulation.noise import log_uniform, sometimes
from rootknot.simulation.spheres import Part, Spheres


def _one(
    rng: Generator, manner: Manner, part: Part, x: float, y: float, heading: float, *size: float
) -> Spheres:
    """One strand from `x`, `y`, with `size` its length and radius."""
    turn = np.array([[heading, heading + rng.normal(0, 0.5) * (part != Part.SEED)]])
    return strands(rng, manner, part, np.array([[x, y, 0.0]]), turn, np.array([size]))


def seed(
    rng: Generator, x: float, y: float, heading: float, radius: float, elongation: float
) -> Spheres:
    """A pea, a grain or a seed coat that starts at `x`, `y`."""
    still = Manner(0, 0, 0, 0, 0, 0)
    length = 2 * radius * elongation
    body = _one(rng, still, Part.SEED, x, y, heading, length, radius / 4)
    t = 2 * body.along / length - 1
    # Spheres inside an ellipsoid, whose ends are sharpened on a grain.
    reach = np.sqrt(max(1 - elongation**-2, 0.02)) ** rng.uniform(0.5, 2)
    body = body[np.abs(t) < reach]
    t = t[np.abs(t) < reach]
    body.radius = radius * np.sqrt(1 - t**2) * (1 + rng.normal(0, 0.1) * t)
    body.healthy_radius = body.radius.copy()
    body.z += radius * rng.uniform(-0.3, 0.6)
    return body


def seedlings(rng: Generator, width: int, height: int, unit: float) -> Spheres:
    """Rows of seedlings of one crop: peas with a taproot, or cereals with several roots."""
    manner = replace(random_manner(rng, unit, 0), flare=0)
    if rng.random() < 0.4:  # straight, as on agar or in a pouch
        manner = replace(manner, wiggle=0.02, kink=0, wander=0.06, bumps=0.02)
    cereal, stout = rng.random() < 0.55, unit * rng.uniform(1, 1.8)
    radius = stout * (rng.uniform(2.6, 7) if cereal else rng.uniform(2.4, 5.5))
    elongation = rng.uniform(1.45, 2.8) if cereal else rng.uniform(1.05, 1.4)
    reach, apart = radius * log_uniform(rng, 12, 60), radius * rng.uniform(5, 13)
    shoot_radius = stout * (rng.uniform(1, 2.6) if cereal else rng.uniform(0.8, 1.4))
    parts = []
    rows = np.arange(rng.uniform(0.1, 0.3) * min(height, 3 * reach), height, reach + apart)
    for y in rows:
        for x in np.arange(rng.uniform(0, min(apart, width)), width, apart):
            at = x + rng.normal(0, apart / 8), y + rng.normal(0, radius)
            down, grown = np.pi / 2 + rng.normal(0, 0.3), rng.uniform(0, 1) ** 0.6
            aside = rng.normal(0, 0.35) if cereal else rng.normal(0, 1.3)
            size = radius * rng.lognormal(0, 0.1)
            parts.append(seed(rng, *at, down + np.pi + aside, size, elongation))
            if rng.random() < 0.07:  # never came up
                continue
            for _ in range(rng.integers(1, 6) if cereal else 1):
                length = max(reach * grown * rng.uniform(0.4, 1.2), 4 * stout)
                heading = down + rng.normal(0, 0.55 if cereal else 0.3)
                parts.append(root := _one(rng, manner, Part.MAIN, *at, heading, length, stout))
                if gap := sometimes(rng, 0.15 if cereal else 0.5, 2, 12):
                    upper = root[root.along < length * rng.uniform(0.3, 0.7)]
                    lateral = stout * gap, length / 4, 0.7 * stout
                    parts.append(branches(rng, manner, upper, Part.LATERAL, *lateral))
            length = max(reach * grown * rng.uniform(0.2, 0.8), 2 * radius)
            smooth = replace(manner, wiggle=manner.wiggle / 4, kink=0, bumps=0.02)
            up = down + np.pi + rng.normal(0, 0.45)
            parts.append(shoot := _one(rng, smooth, Part.STEM, *at, up, length, shoot_radius))
            if cereal:
                shoot.radius *= np.clip((length - shoot.along) / shoot_radius / 7, 0.25, 1)
            elif len(tip := shoot[shoot.along > 0.8 * length]):  # folded leaves
                leaves = branches(rng, manner, tip, Part.STEM, length / 16, radius, shoot_radius)
                parts.append(replace(leaves, along=leaves.along + length))
    return Spheres.join(parts)
