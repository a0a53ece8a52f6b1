"""Colour and light the spheres that the camera sees."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.hairs import hair_cover
from rootknot.simulation.noise import blurred, field, log_uniform, sometimes, wave
from rootknot.simulation.spheres import SPACING, Part, Spheres

# From young white roots to old corky ones, as RGB.
_AGES = np.array(
    [
        (0.95, 0.94, 0.88),
        (0.92, 0.86, 0.68),
        (0.86, 0.73, 0.49),
        (0.76, 0.56, 0.32),
        (0.58, 0.36, 0.18),
        (0.34, 0.21, 0.13),
        (0.16, 0.11, 0.08),
    ]
)
_SEEDS = np.array(
    [
        *[(0.8, 0.58, 0.28), (0.85, 0.65, 0.25), (0.7, 0.5, 0.3), (0.82, 0.72, 0.42)],
        *[(0.72, 0.72, 0.3), (0.58, 0.66, 0.25), (0.42, 0.32, 0.16), (0.88, 0.82, 0.6)],
    ]
)
_EGGS = np.array([(0.8, 0.5, 0.15), (0.45, 0.24, 0.1), (0.22, 0.14, 0.08), (0.9, 0.82, 0.6)])
_BEADS = np.array(
    [(0.9, 0.75, 0.2), (0.2, 0.55, 0.45), (0.2, 0.4, 0.75), (0.9, 0.9, 0.88), (0.45, 0.65, 0.25)]
)


@dataclass(frozen=True)
class Layer:
    """Rendered roots, ready to lay on a background. All are float32 images."""

    colour: Array  # multiplied by alpha
    alpha: Array
    light_xy: tuple[float, float]


class Skin(NamedTuple):
    age: float  # a place in the colours from white to black
    dusty: bool  # unwashed
    bleached: float = 0  # how much of the roots' browning their galls lack


def _albedo(rng: Generator, s: Spheres, unit: float, skin: Skin) -> Array:
    """One colour per sphere."""
    age, dusty, bleached = skin
    thickness = np.log(s.healthy_radius / unit + 0.3)
    ages = age + rng.normal(0.2, 0.45) * thickness
    ages += rng.uniform(0.05, 0.6) * wave(s.strand * 3, 1.0)
    ages += rng.uniform(0.05, 0.5) * wave(s.along / (unit * rng.uniform(8, 40)), s.strand)
    ages += rng.uniform(0, 0.6) * wave(s.x / (120 * unit) + rng.uniform(0, 99), s.y / (120 * unit))
    # Short pale or dark stretches of healthy root, so that colour alone never marks a gall.
    patch = wave(s.along / (s.healthy_radius.mean() * 7), s.strand + 41)
    patch *= 1 - s.swelling
    ages += sometimes(rng, 0.35, 0.3, 1.5) * np.sign(patch) * np.maximum(np.abs(patch) - 1.1, 0)
    gall_tone = rng.choice(
        [0, rng.normal(0, 0.5), -age * rng.uniform(0.3, 0.9)], p=[0.28, 0.4, 0.32]
    )
    gall_tone = -age * bleached or gall_tone
    own_tone = rng.uniform(0, 0.5) * wave(s.gall * 3.0, 5.0)
    if rng.random() < 0.09:  # some or all have rotted black
        rotten = wave(s.gall * 3.0, 9.0) > rng.uniform(-2, 0.5)
        own_tone += rotten * (rng.uniform(4.6, 6) - age - gall_tone)
    ages += np.minimum(1.5 * s.swelling, 1) * (gall_tone + own_tone)
    colour = np.column_stack([np.interp(ages, range(len(_AGES)), c) for c in _AGES.T])
    grey = colour.mean(1, keepdims=True)
    saturation = rng.uniform(0.3, 0.75) if dusty else rng.uniform(0.55, 1.35)
    colour = (grey + (colour - grey) * saturation) * rng.normal(1, 0.035, 3)
    stem = s.part == Part.STEM
    shoot = rng.choice([(0.5, 0.62, 0.25), (0.75, 0.78, 0.5), (0.5, 0.25, 0.2), (0.7, 0.6, 0.4)])
    if seeded := (s.part == Part.SEED).any():
        shoot = rng.choice([(0.45, 0.65, 0.15), (0.72, 0.76, 0.35), (0.88, 0.88, 0.65)])
    green = np.clip(s.along[stem] / s.radius[stem] / 6 - (0 if seeded else 0.4), 0, 1)[:, None]
    colour[stem] += green * (shoot - colour[stem]) * (1 if seeded else rng.choice([0.2, 1, 1]))
    scars = wave(s.along[stem] / s.radius[stem] * rng.uniform(0.7, 4), s.strand[stem])
    colour[stem] *= 1 + sometimes(rng, 0.7, 0.05, 0.25) * scars[:, None]
    colour[s.part == Part.SOIL] = np.array([0.3, 0.23, 0.17]) * rng.uniform(0.25, 1.3)
    stained = np.array([1, 0.96, 0.86]) ** sometimes(rng, 0.6, 0, 1.2)
    colour[s.part == Part.PERLITE] = np.array([0.96, 0.97, 0.99]) * stained * rng.uniform(0.85, 1.1)
    for part, coats in ((Part.SEED, _SEEDS), (Part.BEAD, _BEADS)):
        own = s.strand[s.part == part, None] * 5 + [0, 0, 0.2]
        coat = rng.choice(coats) * rng.lognormal(0, 0.06, 3)
        colour[s.part == part] = coat * np.exp(rng.uniform(0.02, 0.15) * wave(own, 3.0))
    if (eggs := s.part == Part.EGGS).any():
        colour[eggs] = rng.choice(_EGGS) * np.exp(0.2 * wave(s.strand[eggs, None], 3.0))
    albedo: Array = np.clip(colour, 0.02, 1).astype(np.float32)
    return albedo


def _openness(rng: Generator, height: Array, seen: Array, unit: float) -> Array:
    """How much light reaches each pixel past the roots above it."""
    floor = np.percentile(height[seen], 5) if seen.any() else 0
    height = np.where(seen, height, floor).astype(np.float32)
    near = np.clip((blurred(height, 1.5 * unit) - height) / unit, 0, 2)
    far = np.clip((blurred(height, 9 * unit) - height) / unit / 3 + 0.3, 0, 2.5)
    strength = log_uniform(rng, 0.15, 1.2)
    openness: Array = np.exp(-strength * (0.55 * near + rng.uniform(0.3, 1) * far))
    return openness


def shade(
    rng: Generator,
    s: Spheres,
    index: Array,
    size_wh: tuple[int, int],
    unit: float,
    skin: Skin,
) -> Layer:
    """Lights the depth buffer `index`, and reduces it to `size_wh`."""
    zoom, dusty = index.shape[1] / size_wh[0], skin.dusty
    pixels = np.flatnonzero(index >= 0)
    ids = index.ravel()[pixels]

    def per_pixel(values: Array) -> Array:
        return values.astype(np.float32, copy=False).take(ids, axis=0)

    def image(values: Array) -> Array:
        canvas = np.zeros(index.size, np.float32)
        canvas[pixels] = values
        return cv2.resize(canvas.reshape(index.shape), size_wh, interpolation=cv2.INTER_AREA)

    row, column = np.divmod(pixels.astype(np.int32), index.shape[1])
    x, y = (column.astype(np.float32) + 0.5) / zoom, (row.astype(np.float32) + 0.5) / zoom
    radius = per_pixel(np.maximum(s.radius, 0.6 / zoom))
    cos, sin = per_pixel(np.cos(s.heading)), per_pixel(np.sin(s.heading))
    dx, dy = (x - per_pixel(s.x)) / radius, (y - per_pixel(s.y)) / radius
    ahead, across = dx * cos + dy * sin, dy * cos - dx * sin
    along = per_pixel(s.along + 50 * s.strand) + ahead * radius
    rise = np.sqrt(np.maximum(1 - dx**2 - dy**2, 0))
    # Take the normal of the tube, not of each sphere in it, or the root looks ribbed.
    in_tube = per_pixel((s.step < s.radius) * SPACING * 0.7)
    ahead -= np.clip(ahead + per_pixel(s.slope()), -in_tube, in_tube)

    swelling, grainy = per_pixel(s.swelling), per_pixel(s.part >= Part.SOIL)
    grain = max(unit * log_uniform(rng, 0.6, 2.2), 1.2)
    rough = log_uniform(rng, 0.02, 0.25) * (1 + sometimes(rng, 0.35, 0, 1.5) * swelling)
    rough += rng.uniform(0.05, 0.35) * grainy
    rough *= per_pixel(np.where(np.isin(s.part, (Part.SEED, Part.BEAD)), 0.3, 1))
    nx = ahead * cos - across * sin + rough * wave(x / grain, y / grain)
    ny = ahead * sin + across * cos + rough * wave(x / grain + 40, y / grain + 70)
    dents, dent = sometimes(rng, 0.6, 0.05, 0.3), unit * rng.uniform(2.5, 5)
    nx += dents * wave(x / dent + 20, y / dent)
    ny += dents * wave(x / dent, y / dent + 20)
    nz = np.sqrt(np.maximum(1 - nx**2 - ny**2, 0.02))
    azimuth, tilt = rng.uniform(0, 2 * np.pi), rng.uniform(0, 0.9)
    lx, ly = float(np.cos(azimuth) * np.sin(tilt)), float(np.sin(azimuth) * np.sin(tilt))
    diffuse = rng.uniform(0.15, 0.8) if rng.random() < 0.88 else rng.uniform(0, 0.15)
    light = 1.05 - diffuse + diffuse * np.maximum(nx * lx + ny * ly + nz * float(np.cos(tilt)), 0)

    streaks = wave(along / (grain * log_uniform(rng, 0.7, 9)), across * radius / grain * 1.5)
    light *= 1 + log_uniform(rng, 0.015, 0.12) * streaks
    bark = per_pixel(np.clip(s.healthy_radius / unit / 3 - 1, 0, 1.5)) * sometimes(
        rng, 0.6, 0, 0.15
    )
    light *= 1 + bark * (streaks + wave(x / (4 * unit) + 31, y / (4 * unit)))
    light *= 1 + log_uniform(rng, 0.015, 0.1) * wave(x / (3 * grain) + 9, y / (3 * grain))
    specks = wave(x / grain + 77, y / grain + 11) + 0.6 * wave(x / (9 * grain), y / (9 * grain))
    least = rng.uniform(0, 1) if dusty else rng.uniform(1.1, 2)
    light *= 1 - sometimes(rng, 1 if dusty else 0.5, 0.2, 0.7) * np.clip(specks - least, 0, 1)
    facing = nx * (lx / 2) + ny * (ly / 2) + nz * float(np.cos(tilt / 2))
    glint = np.exp((np.minimum(facing, 1) - 1) * log_uniform(rng, 15, 120))
    glint *= sometimes(rng, 0.1 if dusty else 0.6, 0.1, 0.9) * np.clip(
        0.5 + wave(x / 7 / unit, y / 7 / unit), 0, 1
    )

    thinnest = unit * rng.uniform(0.5, 1.1)  # thinner roots let the background show through
    opacity = per_pixel(np.clip(s.radius / thinnest, 0.35, 1))
    alpha = image(opacity)
    covered = np.maximum(alpha, 1e-4)
    height = image((per_pixel(s.z) + rise * radius) * opacity) / covered
    brightness = image(light * opacity) / covered * _openness(rng, height, alpha > 0, unit)
    albedo = per_pixel(_albedo(rng, s, unit, skin)) * opacity[:, None]
    # Light that has passed through root comes out warmer, so shadows lose blue first.
    warmth = rng.uniform(0, 0.7)
    brightness = np.clip(brightness, 0.01, 1.3)
    shine = image(glint * opacity) * brightness
    channels = [image(albedo[:, c]) * brightness ** (1 + warmth * c / 2) + shine for c in range(3)]
    return Layer(cv2.merge(channels), alpha, (lx, ly))


def lay_on(rng: Generator, background: Array, layer: Layer, unit: float, hairy: float) -> Array:
    """Roots on a background, with their shadow and the water that webs their forks.

    `hairy` is the chance that root hairs show.
    """
    # Nothing alive is as smooth as a row of spheres: ripple the outlines.
    size, amount = unit * rng.uniform(2.5, 5), log_uniform(rng, 0.02, 0.1)
    rows, columns = np.indices(layer.alpha.shape, np.float32)
    source = [v + size * amount * field(rng, v.shape, size) for v in (columns, rows)]
    colour, alpha = (
        cv2.remap(image, source[0], source[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for image in (layer.colour, layer.alpha)
    )
    if wet := sometimes(rng, 0.5, 0.3, 1):
        sigma = unit * rng.uniform(0.7, 1.6)
        around = blurred(alpha, sigma)
        film = np.clip((around - 0.42) * 6, 0, 1) * wet * (1 - alpha)
        colour = colour + blurred(colour, sigma) * (film / (around + 1e-3) * 0.85)[..., None]
        alpha = alpha + film
    if rng.random() < hairy - 0.2:  # young roots are glassy
        clear = rng.uniform(0.5, 0.9)
        colour, alpha = colour * clear, alpha * clear
    if rng.random() < hairy:
        hair = hair_cover(rng, alpha, unit) * (1 - rng.uniform(0.3, 1) * alpha)
        tone = (rng.uniform(0.6, 0.95) * np.array([1, 0.97, 0.9])).astype(np.float32)
        colour, alpha = colour + hair[..., None] * (tone - colour), alpha + hair * (1 - alpha)
    lift = unit * log_uniform(rng, 1, 10)
    shift = np.array([[1, 0, -lift * layer.light_xy[0]], [0, 1, -lift * layer.light_xy[1]]])
    shadow = cv2.warpAffine(blurred(alpha, lift * rng.uniform(0.3, 1)), shift, alpha.shape[::-1])
    lit = (1 - rng.uniform(0.1, 0.9) * shadow) * (1 - alpha)
    scene: Array = background * lit[..., None] + colour
    return scene
