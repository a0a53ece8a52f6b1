"""Grow a healthy root system, with all that only looks like a gall: kinks, stubs and bundles."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import log_uniform, sometimes, wave
from rootknot.simulation.spheres import SPACING, Part, Spheres


@dataclass(frozen=True)
class Habit:
    """How one plant grows. Lengths are in pixels."""

    crown_xy: tuple[float, float]
    heading: float
    reach: float  # length of the longest roots
    unit: float  # radius of a fine root
    tangle: float  # 0 is a few roots laid apart, 1 is a mat


@dataclass(frozen=True)
class Manner:
    """How crooked the roots of one plant are."""

    wander: float
    wiggle: float
    kink: float
    bumps: float
    depth: float
    flare: float


def random_manner(rng: Generator, unit: float, tangle: float) -> Manner:
    return Manner(
        wander=rng.uniform(0.08, 0.3),
        wiggle=log_uniform(rng, 0.04, 0.33),
        kink=sometimes(rng, 0.6, 0.05, 0.45),
        bumps=log_uniform(rng, 0.01, 0.11),
        depth=unit * (0.7 + 5 * tangle * rng.random()),
        flare=rng.uniform(0, 0.5),
    )


def strands(
    rng: Generator, manner: Manner, part: Part, base: Array, turn: Array, size: Array
) -> Spheres:
    """Columns: `base` x, y, z; `turn` first heading, last heading; `size` length, radius."""
    length, radius = size.T
    step = np.maximum(0.45, SPACING * 0.8 * radius)
    counts = np.maximum(length / step, 2).astype(int)
    first = np.cumsum(counts) - counts
    of = np.repeat(np.arange(len(counts)), counts)
    along = (np.arange(len(of)) - first[of]) * step[of]
    seed = rng.uniform(0, 1000, len(counts))[of]
    in_radii, done = along / (radius[of] + 0.5), np.minimum(along / length[of], 1)

    def from_base(values: Array) -> Array:
        relative: Array = values - values[first][of]
        return relative

    start, end = turn[of].T
    heading = end + (start - end) * np.exp(-3.5 * done)
    heading += manner.wander * from_base(wave(in_radii / 70 + seed, seed))
    heading += manner.wiggle * (1 + 0.25 * part) * wave(in_radii / 10 + seed, seed + 7)
    corners = np.floor(in_radii / 22 + 0.4 * wave(in_radii / 30 + seed, seed + 3))
    heading += manner.kink * wave(corners * 3 + seed, seed + 13)
    taper = rng.uniform(0.05, 0.55, len(counts)) * (part != Part.STEM)
    width = radius[of] * (1 - taper[of] * done)
    width *= 1 + manner.bumps * np.clip(wave(in_radii / 4 + seed, seed + 19), -1.6, 1.6)
    width *= 1 + 0.08 * wave(in_radii / 30 + seed, seed + 23)
    width *= 1 + manner.flare * np.exp(-in_radii / 4)
    pointed = (rng.random(len(counts)) < 0.5 * (part != Part.STEM))[of]  # the others are broken off
    width *= np.where(pointed, np.clip((1 - done) * length[of] / radius[of] / 6, 0.3, 1), 1)
    return Spheres(
        x=base[of, 0] + from_base(np.cumsum(np.cos(heading) * step[of])),
        y=base[of, 1] + from_base(np.cumsum(np.sin(heading) * step[of])),
        z=base[of, 2] + manner.depth * from_base(wave(in_radii / 60 + seed, seed + 29)),
        radius=width,
        healthy_radius=width.copy(),
        heading=heading,
        along=along,
        step=step[of],
        strand=seed,
        part=np.full(len(of), part, np.int8),
        gall=np.full(len(of), -1, np.int32),
        swelling=np.zeros(len(of), np.float32),
    )


def branches(
    rng: Generator,
    manner: Manner,
    parents: Spheres,
    part: Part,
    gap: float,
    length: float,
    radius: float,
) -> Spheres:
    """Side roots, on average one per `gap` of the parents' length, in uneven patches."""
    weight = parents.step * np.exp(0.7 * wave(parents.along / (8 * gap), parents.strand))
    count = max(int(parents.step.sum() / gap), 1)
    at = parents[rng.choice(len(parents), count, p=weight / weight.sum())]
    side = rng.choice([-1, 1], count) * rng.normal(rng.uniform(0.7, 1.4), 0.3, count)
    turn = np.column_stack([at.heading + side, at.heading + side * rng.uniform(0.1, 0.9)])
    radii = np.minimum(radius * rng.lognormal(0, 0.25, count), 0.85 * at.radius)
    lengths = length * np.minimum(rng.lognormal(-0.2, 0.7, count), 2.5)
    base = np.column_stack([at.x, at.y, at.z + at.radius * rng.uniform(-0.3, 0.6, count)])
    return strands(rng, manner, part, base, turn, np.column_stack([lengths, radii]))


def _companions(rng: Generator, roots: Spheres, share: float, unit: float) -> Spheres:
    """Roots that water has stuck to others, twisting around them and parting again."""
    shift = rng.uniform(0, 100)
    led = roots[(roots.strand + shift) % 1 < share]
    phase = led.along / (led.healthy_radius.mean() if len(led) else 1) / rng.uniform(18, 45)
    radius = np.maximum(led.radius * rng.uniform(0.45, 0.95), 0.4 * unit)
    parting = np.maximum(np.sin(phase / 3 + 7 * led.strand) - 0.3, 0)
    aside = (led.radius + radius) * (np.sin(phase + shift + led.strand) * 0.9 + 3 * parting**2)
    return replace(
        led,
        x=led.x - np.sin(led.heading) * aside,
        y=led.y + np.cos(led.heading) * aside,
        z=led.z + np.cos(phase + shift + led.strand) * led.radius,
        radius=radius,
        healthy_radius=radius.copy(),
        step=np.minimum(led.step * 1.5, 0.9 * radius),
        strand=led.strand + shift,
    )


def grow(rng: Generator, habit: Habit) -> Spheres:
    """A stem and the roots below it."""
    unit, reach, tangle = habit.unit, habit.reach, habit.tangle
    manner = random_manner(rng, unit, tangle)
    stout = unit * log_uniform(rng, 1.6, 3.8)
    count = max(2, round(rng.uniform(0.6, 1.3) * (3 + 17 * tangle) * (reach / unit / 600) ** 0.5))
    fan = rng.uniform(0.5, 1.35) * rng.permutation(np.linspace(-1, 1, count))
    fan[0] = 0  # the taproot
    turn = habit.heading + np.column_stack([1.3 * fan, fan * rng.uniform(0.1, 0.7)])
    size = np.column_stack(
        [reach * rng.uniform(0.5, 1, count), stout * rng.lognormal(-0.1, 0.25, count)]
    )
    size[0] = reach, stout * log_uniform(rng, 1.1, 2.6)
    stem_radius = stout * log_uniform(rng, 1.8, 6)
    axis = np.array([np.cos(habit.heading), np.sin(habit.heading), 0])
    crown = np.array([*habit.crown_xy, 0])
    base = crown + rng.uniform(-1, 2, (count, 1)) * stem_radius * axis
    base[:, 2] = rng.normal(0, manner.depth, count)
    main = strands(rng, replace(manner, wander=manner.wander / 2), Part.MAIN, base, turn, size)
    stem = strands(
        rng,
        replace(
            manner,
            wander=0.05,
            wiggle=0.02,
            kink=0,
            bumps=0.06,
            depth=0,
            flare=rng.uniform(-0.3, 0.4),
        ),
        Part.STEM,
        (crown + stem_radius * axis)[None],
        np.full((1, 2), habit.heading + np.pi),
        np.array([[max(reach * rng.uniform(0.08, 0.2), 4 * stem_radius), stem_radius]]),
    )
    nodes = np.cos(stem.along / stem_radius * rng.uniform(1.5, 4) + rng.uniform(0, 6)).clip(0) ** 8
    stem.radius *= 1 + sometimes(rng, 0.5, 0.05, 0.25) * nodes

    def gap(sparse: float, dense: float) -> float:
        return float(unit * sparse * (dense / sparse) ** tangle * rng.uniform(0.7, 1.4))

    lateral_length = min(reach * rng.uniform(0.12, 0.3), 170 * unit)
    laterals = branches(rng, manner, main, Part.LATERAL, gap(45, 20), lateral_length, 1.4 * unit)
    bearing = Spheres.join([main, laterals])
    fine_length = unit * log_uniform(rng, 14, 55)
    fine = branches(rng, manner, bearing, Part.FINE, gap(60, 19), fine_length, 0.85 * unit)
    parts = [stem, bearing, fine]
    if rng.random() < 0.5:  # short, stout roots that sprout from the stem
        low = stem[stem.along < 3 * stem_radius]
        sprout_gap, sprout_length = (
            stem_radius / rng.uniform(1, 5),
            stem_radius * rng.uniform(1.3, 4),
        )
        parts.append(branches(rng, manner, low, Part.STUB, sprout_gap, sprout_length, stout))
    if rng.random() < 0.7:  # stubs of broken or young side roots
        stub_gap, stub_length = unit * log_uniform(rng, 18, 120), unit * rng.uniform(2.5, 7)
        parts.append(branches(rng, manner, bearing, Part.STUB, stub_gap, stub_length, unit))
    if rng.random() < 0.3:  # threads too thin to resolve, in tufts
        threadlike = replace(manner, wiggle=0.3)
        tufted = bearing[wave(bearing.along / (40 * unit), bearing.strand) > rng.uniform(0, 1)]
        if len(tufted):
            parts.append(branches(rng, threadlike, tufted, Part.THREAD, gap(7, 6), 10 * unit, 0.4))
    for _ in range(rng.choice([0, 1, 1, 2, 3])):
        stuck = _companions(rng, bearing, rng.uniform(0.05, 0.3), unit)
        parts.append(replace(stuck, part=np.full(len(stuck), Part.STUB, np.int8)))
    return Spheres.join(parts)
