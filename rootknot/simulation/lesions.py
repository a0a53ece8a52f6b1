"""Paint disease, other damage, or mere blemishes on a leaf, be it rendered or real.

Each painter changes a float32 RGB patch in place, inside a soft mask of the leaf, and returns
where its lesions are.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import blurred, field, log_uniform, sometimes

_YELLOW, _PALE_GREEN = np.array([0.83, 0.78, 0.25]), np.array([0.62, 0.72, 0.3])
_CREAM = np.array([0.85, 0.82, 0.5])
_TAN, _BROWN = np.array([0.78, 0.63, 0.38]), np.array([0.42, 0.27, 0.13])
_FAINT = 0.15  # the rim of a blotch that is no deeper does not show


def areoles(rng: Generator, shape: tuple[int, ...], size: float) -> Array:
    """A number for each of the angular cells, about `size` across, that small veins enclose."""
    seeds = (rng.random(shape[:2], np.float32) > 1 / size**2).astype(np.uint8)
    seeds[0, 0] = 0
    _, cells = cv2.distanceTransformWithLabels(
        seeds, int(rng.choice([cv2.DIST_L1, cv2.DIST_L2])), 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return cells


def borders(cells: Array) -> Array:
    changed = (cells != np.roll(cells, 1, 0)) | (cells != np.roll(cells, 1, 1))
    return np.asarray(changed, np.float32)


def _tint(rgb: Array, amount: Array, colour: Array) -> None:
    """Towards `colour`, under the light and with the texture that the leaf already has."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) + 0.05
    light = (grey / 0.5) ** 0.45
    rgb += amount.clip(0, 1)[..., None] * (light[..., None] * colour.astype(np.float32) - rgb)


def _ranks(values: Array, mask: Array) -> Array:
    """From 0 to 1 over the leaf, so that a threshold sets the share of it that is covered."""
    known = np.sort(values[::3, ::3][mask[::3, ::3] > 0.5], axis=None)
    ranks: Array = np.searchsorted(known, values).astype(np.float32) / max(len(known), 1)
    return ranks


def _blotches(rng: Generator, mask: Array, size: float, share: float) -> Array:
    """Above 0 on about `share` of the leaf, and near 1 in the middle of each blotch."""
    values = field(rng, mask.shape, size) + 0.3 * field(rng, mask.shape, max(size / 3, 1.5))
    values += rng.uniform(0, 1) * field(rng, mask.shape, max(mask.shape) / 3)
    depth: Array = (_ranks(values, mask) - 1 + share) / share
    return depth


def downy(rng: Generator, rgb: Array, mask: Array, side: float) -> Array:
    """Angular patches between the veins, from pale green through yellow to brown."""
    cells = areoles(rng, mask.shape, max(side * log_uniform(rng, 0.012, 0.055), 2.2))
    count, share = cells.max() + 1, log_uniform(rng, 0.035, 0.65)
    pressure = rng.uniform(0.2, 1.2) * field(rng, mask.shape, side * rng.uniform(0.06, 0.4))
    sizes = np.bincount(cells.ravel(), minlength=count) + 1e-6
    risk = np.bincount(cells.ravel(), pressure.ravel(), count) / sizes + rng.normal(0, 0.7, count)
    depth = (_ranks(risk[cells], mask) - 1 + share) / share
    soft = log_uniform(rng, 0.4, max(side / 150, 0.7))
    veins = 1 - rng.uniform(0, 0.6) * borders(cells)
    mottle = 1 + rng.uniform(0.05, 0.3) * field(rng, mask.shape, max(side / 70, 1.5))
    lesion = blurred((depth > 0) * veins, soft) * mottle * mask
    # A badly attacked leaf yellows between its lesions too.
    ailing = (1 + 0.4 * field(rng, mask.shape, side / 3)) * sometimes(rng, 0.35, 0.15, 0.7)
    _tint(rgb, ailing * mask, _PALE_GREEN + rng.uniform(0, 0.8) * (_YELLOW - _PALE_GREEN))
    _tint(rgb, blurred(lesion, side / 35) * sometimes(rng, 0.6, 0.3, 1.3) * mask, _PALE_GREEN)
    yellow = _PALE_GREEN + rng.uniform(0.3, 1.1) * (_YELLOW - _PALE_GREEN) + rng.normal(0, 0.03, 3)
    yellow += sometimes(rng, 0.25, 0.3, 1) * (_CREAM - yellow)
    _tint(rgb, lesion * rng.uniform(0.45, 1) * (0.7 + 0.5 * depth.clip(0)), yellow)
    if rng.random() < 0.7:
        dead = blurred((depth > rng.uniform(0, 0.8)) * veins, soft) * mottle * mask
        heart = blurred(dead, max(side / 150, 0.7)) ** 2
        brown = _TAN + rng.uniform(-0.2, 1.3) * (_BROWN - _TAN) + rng.normal(0, 0.03, 3)
        _tint(rgb, dead * rng.uniform(0.4, 0.9) + heart / 2, brown)
    return np.asarray(depth > 0)


def powdery(rng: Generator, rgb: Array, mask: Array, side: float) -> Array:
    """Round white colonies with soft edges, which run together."""
    size = max(side * log_uniform(rng, 0.018, 0.07), 2)
    depth = _blotches(rng, mask, size, log_uniform(rng, 0.1, 0.85))
    dust = 1 + rng.uniform(0.1, 0.35) * field(rng, mask.shape, 1.4)
    white = np.array([0.86, 0.9, 0.87]) * rng.uniform(0.85, 1.1) + rng.normal(0, 0.015, 3)
    colonies = blurred(depth.clip(0, 1) ** 0.7, size / 7) * rng.uniform(0.5, 1) * dust
    _tint(rgb, (colonies + sometimes(rng, 0.5, 0.03, 0.25)) * mask, white)
    return np.asarray(depth > _FAINT)


def damage(rng: Generator, rgb: Array, mask: Array, side: float) -> Array:
    """What veins do not bound: a scorched edge, a miner's trails, or a few large, ringed spots."""
    kind = rng.integers(3)
    if kind == 0:
        edge = 1 - blurred(np.pad(mask, 40), side / 14)[40:-40, 40:-40]
        depth = (edge + 0.12 * field(rng, mask.shape, side / 6) - rng.uniform(0.12, 0.28)) * 8
    elif kind == 1:
        trail = np.abs(field(rng, mask.shape, side / 12)) < 0.13
        depth = blurred(trail * (_blotches(rng, mask, side / 3, 0.45) > 0).astype(np.float32), 0.6)
    else:
        depth = _blotches(rng, mask, side * rng.uniform(0.12, 0.25), rng.uniform(0.06, 0.25))
        _tint(rgb, (depth + 0.4) * mask * rng.random(), _YELLOW)
        depth = np.minimum(depth * 6, 1) * (0.85 + 0.15 * np.sin(depth * 20))
    pale = kind == 1 or rng.random() < 0.3
    _tint(rgb, depth.clip(0, 1) * mask, _TAN * 1.15 if pale else _BROWN * rng.uniform(0.4, 1.3))
    return np.asarray(depth > 2 * _FAINT)


def blemish(rng: Generator, rgb: Array, mask: Array, side: float) -> None:
    """Pale veins, sheen and shadow, so that a painted leaf need not be a sick one."""
    veins = blurred(borders(areoles(rng, mask.shape, side * rng.uniform(0.05, 0.2) + 3)), 0.6)
    _tint(rgb, veins * mask * sometimes(rng, 0.5, 0.1, 0.5), _PALE_GREEN)
    sheen = field(rng, mask.shape, side / 3).clip(0, 1.5) * mask
    _tint(rgb, sheen * sometimes(rng, 0.5, 0.05, 0.22), np.array([0.72, 0.82, 0.85]))
    shadow = (field(rng, mask.shape, side / 2) * log_uniform(rng, 1, 15)).clip(0, 1)
    rgb *= 1 - (shadow * mask * sometimes(rng, 0.4, 0.2, 0.55))[..., None]


Painter = Callable[[Generator, Array, Array, float], Array]
PAINTERS: dict[str, Painter | None] = {
    "healthy": None,
    "downy_mildew": downy,
    "powdery_mildew": powdery,
    "other_damage": damage,
}


def paint(rng: Generator, rgb: Array, mask: Array, class_id: int) -> Array:
    """Makes a healthy leaf one of the class, and returns where its lesions are."""
    side = float(np.sqrt(mask.sum())) * 1.15 + 8
    painter = list(PAINTERS.values())[class_id]
    lesions = painter(rng, rgb, mask, side) if painter else False
    blemish(rng, rgb, mask, side)
    return np.asarray(lesions & (mask > 0.5))
