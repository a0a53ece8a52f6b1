"""Soil, perlite and fertiliser, on the roots and beside them."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from rootknot.simulation.noise import log_uniform
from rootknot.simulation.spheres import Part, Spheres


def crumbs(
    rng: Generator, roots: Spheres, part: Part, count: int, unit: float, coarse: bool
) -> Spheres:
    """`count` ragged clusters of grains. `coarse` grains are as large and round as galls."""
    grains = 30
    at = roots[np.repeat(rng.integers(len(roots), size=count), grains)]
    typical = log_uniform(rng, 0.7, 3) if part == Part.SOIL else rng.uniform(1.3, 4.5)
    size = np.repeat(unit * typical * (1 + 0.3 * coarse) * rng.lognormal(0, 0.4, count), grains)
    loose = rng.random(count) < rng.uniform(0.2, 0.9)
    away = rng.normal(size=(2, count)) * np.where(loose, 70 * unit, 2 * unit)
    spread = rng.uniform(0.2, 0.55, (3, count)).repeat(grains, 1)
    scatter = rng.normal(size=(3, len(at))) * size * spread
    radius, finest = size * rng.uniform(0.2, 0.5, len(at)), unit * rng.uniform(0.9, 1.7)
    radius = radius if coarse else np.minimum(radius, finest)
    if rng.random() < 0.4:  # solid clods and pellets, which are more like galls than crumbs are
        scatter *= rng.uniform(0.3, 0.8)
        radius[::grains] = size[::grains] * rng.uniform(0.5, 0.9, count)
    return replace(
        at,
        x=at.x + away[0].repeat(grains) + scatter[0],
        y=at.y + away[1].repeat(grains) + scatter[1],
        z=at.z + at.healthy_radius * 0.7 + scatter[2] / 2,
        radius=radius,
        step=radius,
        strand=rng.uniform(0, 1000, len(at)),
        part=np.full(len(at), part, np.int8),
        gall=np.full(len(at), -1, np.int32),
        swelling=np.zeros(len(at), np.float32),
    )


def beads(rng: Generator, roots: Spheres, count: int, unit: float) -> Spheres:
    """`count` smooth balls of slow-release fertiliser, against the roots and beside them."""
    at = roots[rng.integers(len(roots), size=count)]
    radius = unit * rng.uniform(2.5, 7) * rng.lognormal(0, 0.15, count)
    loose = rng.random(count) < rng.uniform(0.1, 0.7)
    away = np.where(loose, 60 * unit, radius) * rng.normal(0, 0.8, (2, count))
    return replace(
        at,
        x=at.x + away[0],
        y=at.y + away[1],
        z=at.z + radius * rng.uniform(0, 1, count),
        radius=radius,
        step=radius,
        strand=rng.uniform(0, 1000, count),
        part=np.full(count, Part.BEAD, np.int8),
        gall=np.full(count, -1, np.int32),
        swelling=np.zeros(count, np.float32),
    )


def debris(
    rng: Generator, roots: Spheres, unit: float, cluttered: bool, coarse: bool
) -> list[Spheres]:
    """What washing left of the potting mix."""

    def amount(most: float) -> int:
        return int(roots.step.sum() / unit * most * log_uniform(rng, 0.03, 1)) + 1

    found = []
    for part, chance, most in ((Part.SOIL, 0.5, 1 / 40), (Part.PERLITE, 0.3, 1 / 70)):
        if rng.random() < chance + 0.25 * coarse:
            found.append(crumbs(rng, roots, part, amount(most), unit, coarse))
    if rng.random() < (0.6 if cluttered else 0.12):
        found.append(beads(rng, roots, amount(1 / 250), unit))
    return found
