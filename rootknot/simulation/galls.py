"""Swell a healthy root system into beads, spindles, chains and fused lumps."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import log_uniform, sometimes, wave
from rootknot.simulation.spheres import Part, Spheres

# Times the root's width; healthy bumps stay under 1.3. A stout root shows a slighter swelling.
_LEAST_SWELLING, _LEAST_IF_STOUT, _STOUT = 1.85, 1.6, 4.0


@dataclass(frozen=True)
class _Infection:
    """What the galls of one plant have in common."""

    radius: float
    spread: float
    elongation: float
    chains: float
    fused: float
    lumpy: float
    lopsided: float
    most_lobes: int
    least_length: float  # half the length, in radii
    longest_chain: int
    ellipsoid: bool  # in place of a bell's outline


def _infection(rng: Generator, count: int, unit: float, knotted: bool) -> _Infection:
    usual = _Infection(
        radius=unit * log_uniform(rng, 2.6, 8),
        spread=rng.uniform(0.15, 0.48),
        elongation=rng.uniform(0.03, 0.7),
        chains=rng.uniform(0, 0.5),
        fused=sometimes(rng, 0.25, 0.03, 0.3) if count > 20 else 0,
        lumpy=sometimes(rng, 0.6, 0.1, 0.9),
        lopsided=rng.uniform(0, 0.7),
        most_lobes=rng.choice([5, 9, 9, 24]),
        least_length=0.8,
        longest_chain=6,
        ellipsoid=rng.random() < 0.25,
    )
    if knotted:
        return replace(
            usual,
            radius=unit * log_uniform(rng, 3.5, 9),
            elongation=rng.uniform(0.03, 0.3),
            fused=rng.uniform(0.5, 1),
            lopsided=rng.uniform(0.3, 1.2),
            lumpy=1,
            most_lobes=rng.choice([5, 12, 30]),
            longest_chain=20,
        )
    if rng.random() < 0.22:  # long, smooth spindles, as on cucumber
        return replace(
            usual, least_length=rng.uniform(1.3, 2.6), lumpy=usual.lumpy / 4, lopsided=0.15
        )
    return usual


def _swell(
    rng: Generator,
    roots: Spheres,
    at: int,
    number: int,
    radius: float,
    half_length: float,
    ellipsoid: bool,
) -> Array | None:
    """Widen the strand around sphere `at`. Returns the gall's spheres, or None without room."""
    span = int(1.8 * half_length / roots.step[at]) + 1
    near = np.arange(max(at - span, 0), min(at + span + 1, len(roots)))
    near = near[roots.strand[near] == roots.strand[at]]
    t = (roots.along[near] - roots.along[at]) / half_length
    if (roots.gall[near[np.abs(t) < 0.7]] >= 0).any():
        return None
    t *= np.exp(np.sign(t) * rng.normal(0, 0.18))  # one end is blunter than the other
    profile = np.exp(-1.2 * np.abs(t) ** rng.uniform(1.7, 3.2))
    if ellipsoid:
        profile = np.sqrt(np.maximum(1 - (t / max(1 - 0.35 * radius / half_length, 0.3)) ** 2, 0))
    neck = sometimes(rng, 0.4, 0.3, 0.7) * np.clip(1 - np.abs(t) / 1.8, 0, 1)
    profile = np.maximum(profile, neck)
    widened = roots.healthy_radius[near] * (1 - profile) + radius * profile
    wider = widened > roots.radius[near]
    near, profile = near[wider], profile[wider]
    roots.radius[near], roots.swelling[near] = widened[wider], profile
    body: Array = near[profile > 0.35]
    roots.gall[body] = number
    return body if len(body) else None


def _lobes(rng: Generator, roots: Spheres, body: Array, count: int) -> Spheres:
    """Bulges that make a gall irregular."""
    lobes = roots[rng.choice(body, count, p=(w := roots.swelling[body] ** 2.0) / w.sum())]
    direction = rng.normal(size=(3, count))
    radius = lobes.radius * rng.uniform(0.4, 0.8, count) * min(1, (8 / count) ** 0.4)
    out = direction / np.linalg.norm(direction, axis=0)
    out *= lobes.radius * rng.uniform(1.02, rng.choice([1.3, 1.55]), count) - radius
    return replace(
        lobes,
        x=lobes.x + out[0],
        y=lobes.y + out[1],
        z=lobes.z + np.abs(out[2]),
        radius=radius,
        step=radius,
        strand=lobes.strand + rng.uniform(1e-6, 1e-4, count),
    )


def infect(
    rng: Generator, roots: Spheres, count: int, unit: float, size_wh: tuple[int, int], knotted: bool
) -> Spheres:
    """Put up to `count` galls on the roots inside the frame, changing `roots` as it goes.

    On a `knotted` plant, large galls follow each other along whole roots.
    """
    style, (width, height) = _infection(rng, count, unit, knotted), size_wh
    weight = roots.step * np.select(
        [roots.part == p for p in (Part.MAIN, Part.LATERAL, Part.FINE)],
        [rng.uniform(0.5, 2.5), 1, rng.uniform(0.05, 0.5)],
    )
    weight *= np.where(roots.part == Part.MAIN, 4, 1) if knotted else 1
    weight *= np.exp(rng.uniform(0, 0.8) * wave(roots.x / (90 * unit), roots.y / (90 * unit)))
    weight *= (roots.x > 0) & (roots.x < width) & (roots.y > 0) & (roots.y < height)
    weight *= roots.along > (2 if knotted else 12) * roots.radius
    if not weight.any():
        return roots
    lobes, made = [], 0
    placed = np.zeros((count, 3))  # x, y, radius
    for at in rng.choice(len(roots), 5 * count, p=weight / weight.sum()):
        strand = roots.strand[at]
        fused = roots.part[at] != Part.FINE and rng.random() < style.fused
        chained = fused or rng.random() < style.chains
        in_chain = rng.integers(2, style.longest_chain + 1) if chained else 1
        for _ in range(min(in_chain, count - made)):
            healthy = roots.healthy_radius[at]
            radius = style.radius * (healthy / unit / 1.2) ** 0.35 * rng.lognormal(0, style.spread)
            least = _LEAST_IF_STOUT if healthy > _STOUT else _LEAST_SWELLING
            radius = max(radius, healthy * rng.uniform(least, 2.3), 4)
            radius *= rng.uniform(1.1, 1.6) if fused and not knotted else 1
            half_length = radius * (
                style.least_length + min(rng.exponential(style.elongation), 1.7)
            )
            gaps = np.hypot(placed[:made, 0] - roots.x[at], placed[:made, 1] - roots.y[at])
            if (gaps < 0.9 * (placed[:made, 2] + radius)).any():  # no eye could tell them apart
                break
            placed[made] = roots.x[at], roots.y[at], (2 * radius + half_length) / 3
            body = _swell(rng, roots, at, made, radius, half_length, style.ellipsoid)
            if body is None:
                break
            made += 1
            aside = (roots.radius[body] - healthy) * (roots.swelling[body] - 0.35) / 0.65
            roots.z[body] += aside * rng.uniform(0, 0.8)
            aside *= np.clip(rng.normal(0, style.lopsided), -0.9, 0.9)
            roots.x[body] -= np.sin(roots.heading[at]) * aside
            roots.y[body] += np.cos(roots.heading[at]) * aside
            if fused or rng.random() < style.lumpy:
                lobes.append(_lobes(rng, roots, body, int(rng.integers(2, style.most_lobes))))
            apart = rng.uniform(1.7, 2.1) if fused else rng.uniform(2.1, 3.8)
            at += int(apart * max(half_length, radius) / roots.step[at])
            if at >= len(roots) or roots.strand[at] != strand:
                break
    return Spheres.join([roots, *lobes])


def fuse(rng: Generator, roots: Spheres, share: float) -> Spheres:
    """Turn about `share` of the larger roots into knobbly sausages, in which no one could count.

    Their lobes are numbered after the galls that `roots` already has.
    """
    lobes, number = [], int(roots.gall.max(initial=-1)) + 1
    strands = np.unique(roots.strand[roots.part == Part.MAIN])
    laterals = np.unique(roots.strand[roots.part == Part.LATERAL])
    of_laterals = max(sometimes(rng, 0.6, 0, 0.35), 4 * share - 3)
    strands = np.append(strands, laterals[rng.random(len(laterals)) < of_laterals])
    stoutness, most_lobes = rng.uniform(1.9, 3.6), rng.choice([3, 7, 16])
    for strand in strands:
        on = np.flatnonzero((roots.strand == strand) & (roots.gall < 0))
        if not len(on):
            continue
        radius = roots.healthy_radius[on].mean() * stoutness * rng.uniform(0.9, 1.25)
        position = roots.along[on] / radius
        depth = wave(position / 14 + rng.uniform(0, 99), strand) + 3 * (share - 0.5)
        profile = np.clip(depth * 2, 0, 1) * np.clip(position / 3 - 0.5, 0, 1)
        knobs = 1 + rng.uniform(0.17, 0.33) * np.tanh(
            1.3 * wave(position / rng.uniform(1, 2.4), strand + 5)
        )
        roots.radius[on] += np.maximum(radius * knobs - roots.radius[on], 0) * profile
        roots.z[on] += 0.4 * radius * profile
        roots.swelling[on] = np.maximum(roots.swelling[on], profile)
        lobe = np.where(profile > 0.35, position // 2.5, -1)
        for each in np.unique(lobe[lobe >= 0]):
            roots.gall[on[lobe == each]] = number
            lobes.append(_lobes(rng, roots, on[lobe == each], int(rng.integers(1, most_lobes))))
            number += 1
    return Spheres.join([roots, *lobes])


def gall_boxes(roots: Spheres) -> Array:
    """The full extent of each gall, hidden parts included, as x0, y0, x1, y1."""
    body = roots[roots.gall >= 0]
    boxes = np.tile([np.inf, np.inf, -np.inf, -np.inf], (roots.gall.max(initial=-1) + 1, 1))
    centre = np.column_stack([body.x, body.y])
    # The necks count only as far as they are swollen.
    extent = (body.radius * np.minimum(body.swelling / 0.6, 1))[:, None]
    np.minimum.at(boxes[:, :2], body.gall, centre - extent)
    np.maximum.at(boxes[:, 2:], body.gall, centre + extent)
    boxes[np.isinf(boxes[:, 0])] = 0, 0, 1, 1  # swallowed by a neighbour
    return boxes.astype(np.float32)
