"""What roots are photographed on. Each background is a float32 RGB image between 0 and 1."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import field, log_uniform, sometimes

Shape = tuple[int, int]


def _sheet(rng: Generator, shape: Shape, colour: Array, relief: float) -> Array:
    """A flat material with folds, grain and perhaps a weave."""
    folds = field(rng, shape, rng.uniform(80, 400), log_uniform(rng, 0.3, 3))
    creases = np.exp(-np.abs(folds) * rng.uniform(3, 25)) * sometimes(rng, 0.5, -2, 3)
    tone = 1 + relief * (0.6 * folds + creases + 0.5 * field(rng, shape, log_uniform(rng, 1.5, 6)))
    if weave := sometimes(rng, 0.5, 0.2, 1):
        pitch = rng.uniform(0.7, 2.2)
        rows, columns = (np.sin(np.arange(n, dtype=np.float32) * pitch) for n in shape)
        tone += relief * weave * (rows[:, None] + columns)
    sheet: Array = tone[..., None] * colour.astype(np.float32)
    return sheet


def _cloth(rng: Generator, shape: Shape) -> Array:
    colour = log_uniform(rng, 0.025, 0.24) * rng.normal(1, 0.07, 3)
    return _sheet(rng, shape, colour, rng.uniform(0.05, 0.2))


def _paper(rng: Generator, shape: Shape) -> Array:
    colour = rng.uniform(0.55, 0.97) * rng.normal(1, 0.03, 3)
    return _sheet(rng, shape, colour, rng.uniform(0.005, 0.05))


def _tray(rng: Generator, shape: Shape) -> Array:
    blue, green, red = (0.08, 0.25, 0.8), (0.1, 0.5, 0.3), (0.6, 0.12, 0.1)
    colour = rng.choice([blue, green, red], p=[0.7, 0.2, 0.1]) * rng.lognormal(-0.1, 0.25, 3)
    return _sheet(rng, shape, colour, rng.uniform(0.02, 0.1))


def _bench(rng: Generator, shape: Shape) -> Array:
    """Wood, concrete or soil."""
    stretch = rng.choice([1, 25])
    tone = 1 + sum(rng.uniform(0.03, 0.16) * field(rng, shape, s, stretch) for s in (2, 5, 14, 60))
    colour = rng.uniform(0.2, 0.6) * np.array([1, 0.8, 0.6]) ** rng.uniform(0, 1.3)
    bench: Array = np.multiply.outer(tone, colour.astype(np.float32))
    return bench


def _foliage(rng: Generator, shape: Shape) -> Array:
    colour = np.array([0.33, 0.55, 0.22]) * rng.lognormal(0, 0.2, 3)
    veins = sum(np.exp(-np.abs(field(rng, shape, s)) * s / 7) * s**0.5 for s in (25, 90, 300))
    pale = np.multiply.outer(veins, np.array([0.018, 0.018, 0.012], np.float32))
    leaf: Array = _sheet(rng, shape, colour, 0.12) + pale
    return leaf


def _mesh(rng: Generator, shape: Shape) -> Array:
    """A sieve or a net, whose knots are lumps on lines."""
    below = (_cloth if rng.random() < 0.7 else _paper)(rng, shape)
    pitch, angle = log_uniform(rng, 5, 45), rng.uniform(0, np.pi)
    rows, columns = np.indices(shape, np.float32)
    wire = np.zeros(shape, np.float32)
    for turn in (angle, angle + rng.normal(np.pi / 2, 0.15)):
        across = rows * float(np.cos(turn)) + columns * float(np.sin(turn))
        across += sometimes(rng, 0.6, 0, 0.3) * pitch * field(rng, shape, 5 * pitch)
        wire += np.clip(pitch**0.5 / 4 + 0.3 - np.abs(across % pitch - pitch / 2), 0, 1)
    wire = np.minimum(wire * rng.uniform(0.3, 1) * (1 + 0.2 * field(rng, shape, 4)), 1)[..., None]
    colour = (log_uniform(rng, 0.05, 0.8) * rng.normal(1, 0.08, 3)).astype(np.float32)
    mesh: Array = below + wire * (colour - below)
    return mesh


def _water(rng: Generator, shape: Shape) -> Array:
    """A tray of water, with ripples and the glare of a lamp."""
    tray = (_cloth, _paper, _tray)[rng.choice(3)](rng, shape)
    ripples = field(rng, shape, rng.uniform(25, 120), log_uniform(rng, 0.4, 2.5))
    lamp = field(rng, shape, rng.uniform(200, 700))
    glare = np.clip((lamp + 0.35 * ripples - rng.uniform(1, 2)) * log_uniform(rng, 1, 12), 0, 1)
    tone = 1 + rng.uniform(0.02, 0.15) * np.exp(-4 * np.abs(ripples))
    water: Array = tray * tone[..., None] + (glare * rng.uniform(0.1, 0.6))[..., None]
    return water


def _agar(rng: Generator, shape: Shape) -> Array:
    """A plate or a germination pouch: grey, mottled, and perhaps ruled."""
    colour = rng.uniform(0.15, 0.6) * np.array([1, 0.97, 0.88]) ** rng.normal(0.3, 0.9)
    plate = _sheet(rng, shape, colour, rng.uniform(0.02, 0.14))
    if ruled := sometimes(rng, 0.5, -0.5, 0.6):
        pitch = int(rng.uniform(90, 500))
        for line in range(rng.integers(1, 4)):
            plate[pitch // 2 + line :: pitch] *= 1 + ruled
            plate[:, pitch // 3 + line :: pitch] *= 1 + ruled
    return plate


def _light_box(rng: Generator, shape: Shape) -> Array:
    colour = rng.uniform(0.7, 1.05) * rng.normal(1, sometimes(rng, 0.5, 0, 0.05), 3)
    return _sheet(rng, shape, colour, log_uniform(rng, 0.001, 0.02))


BACKLIT = "backlit"
BACKGROUNDS: dict[str, tuple[float, Callable[[Generator, Shape], Array]]] = {
    "cloth": (0.38, _cloth),
    "paper": (0.11, _paper),
    "tray": (0.09, _tray),
    "bench": (0.06, _bench),
    "foliage": (0.03, _foliage),
    "mesh": (0.06, _mesh),
    "water": (0.06, _water),
    "agar": (0.06, _agar),
    BACKLIT: (0.15, _light_box),
}


def any_kind(rng: Generator) -> str:
    """A kind of background, drawn by how common it is."""
    return str(rng.choice(list(BACKGROUNDS), p=[chance for chance, _ in BACKGROUNDS.values()]))


def background(rng: Generator, shape: Shape, kind: str | None = None) -> Array:
    """The background called `kind`, or one drawn by how common it is."""
    return BACKGROUNDS[kind or any_kind(rng)][1](rng, shape)


def backdrop(rng: Generator, shape: Shape, rgb: Array) -> Array:
    """A photo as the background, for textures that no formula gives."""
    photo = cv2.resize(np.rot90(rgb, int(rng.integers(4))), shape[::-1]).astype(np.float32)
    scaled: Array = photo * (rng.uniform(0.4, 1) / 255)
    return scaled
