"""Grow galls into photos of real, healthy roots.

A network that saw real roots only without galls would learn that real texture means "no gall".
"""

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import blurred, field, sometimes
from rootknot.simulation.scene import Scene

_THICKEST = 11  # radius in pixels; anything stouter is the stem or a clump


def _direction(mask: Array, x: int, y: int, radius: float) -> float | None:
    """The root's heading at a point, or None at a fork, a tip or in a clump."""
    angles = np.linspace(0, np.pi, 24, endpoint=False)
    steps = np.linspace(-1, 1, 21)[:, None] * (5 * radius + 4)
    rows, columns = (
        np.rint(v).astype(int) for v in (steps * np.sin(angles), steps * np.cos(angles))
    )
    inside = mask[y + rows, x + columns].mean(0)
    if inside.max() < 0.95 or inside.min() > 0.55:
        return None
    return float(np.angle((inside**6 * np.exp(2j * angles)).sum()) / 2)


def _graft(
    rng: Generator, patch: Array, heading: float, root_radius: float, radius: float, length: float
) -> Array:
    """Swell the root through the middle of `patch`, in place. Returns the gall's mask."""
    half = len(patch) // 2
    dy, dx = np.indices(patch.shape[:2], np.float32) - half
    cos, sin = float(np.cos(heading)), float(np.sin(heading))
    along, across = dx * cos + dy * sin, dy * cos - dx * sin
    t = np.abs(along / length)
    bead = np.sqrt(np.maximum(1 - t**2, 0))
    spindle = np.exp(-1.3 * t ** rng.uniform(1.8, 3))
    roundness = rng.random()
    profile = roundness * bead + (1 - roundness) * spindle
    swell = (radius - root_radius) * profile
    width = root_radius + swell * (1 + rng.uniform(0.02, 0.2) * field(rng, t.shape, radius * 0.8))
    u = (across - swell * np.clip(rng.normal(0, 0.35), -0.8, 0.8)) / np.maximum(width, 0.5)
    # Stretch the root's own skin over the swelling.
    inner = np.clip(u, -1, 1) * root_radius * 0.55
    shortened = along * 0.7
    source = half + shortened * cos - inner * sin, half + shortened * sin + inner * cos
    skin = cv2.remap(patch, np.dstack(source).astype(np.float32), None, cv2.INTER_LINEAR)
    skin = 0.5 * blurred(skin, max(radius / 4, 0.6)) + 0.5 * patch[half, half]
    # Young galls are paler than their root, but as warm: perlite is white.
    pale = np.array([1, 0.88, 0.68], np.float32) * min(1.25 * float(skin.max()), 245)
    skin += sometimes(rng, 0.5, 0.2, 0.8) * np.maximum(pale - skin, 0)
    rim = np.clip(u**2 + 0.7 * np.minimum(t, 1) ** 2 * np.minimum(2 * profile, 1), 0, 1)
    light = 1.05 - rng.uniform(0.1, 0.45) * (1 - np.sqrt(1 - rim))
    light += (rng.normal(0, 0.1) * np.clip(u, -1, 1) + rng.normal(0.03, 0.07)) * profile
    light += rng.uniform(0.01, 0.05) * field(rng, t.shape, rng.uniform(1.5, 4))
    light += sometimes(rng, 0.25, 0.1, 0.4) * np.exp(-((u - 0.3) ** 2 + t**2) * 25)
    alpha = np.clip((1 - np.abs(u)) * width + 0.5, 0, 1) * np.clip(profile * 6 - 0.3, 0, 1)
    alpha = blurred(alpha, rng.uniform(0.5, 0.9))
    patch *= 1 - rng.uniform(0, 0.45) * blurred(alpha, radius / 3)[..., None]
    warmth = np.array([1, 1.15, 1.4], np.float32)
    patch += alpha[..., None] * (skin * np.maximum(light, 0.1)[..., None] ** warmth - patch)
    body: Array = (alpha > 0.5) & (profile > 0.25)
    return body


def graft_galls(rng: Generator, rgb: Array, root_mask: Array, count: int) -> Scene:
    """A photo of gall-free roots with up to `count` galls grown into them."""
    mask = root_mask.astype(np.uint8)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    spine = (depth >= cv2.dilate(depth, np.ones((3, 3))) - 0.2) & (depth > 1.3)
    sites = np.argwhere(spine & (depth < _THICKEST))
    image, galled, boxes = rgb.astype(np.float32), np.zeros(mask.shape, np.float32), list[Array]()
    for y, x in rng.permutation(sites)[: 40 * count]:
        if len(boxes) == count:
            break
        root_radius = float(depth[y, x]) - 0.3
        radius = max(root_radius * rng.uniform(1.9, 2.5), rng.lognormal(np.log(7), 0.42), 4.5)
        length = radius * (1 + min(rng.exponential(0.35), 1.3))
        half = int(max(2 * length, 5 * root_radius + 6))
        if min(x, y) < half or x + half >= mask.shape[1] or y + half >= mask.shape[0]:
            continue
        window = np.s_[y - half : y + half + 1, x - half : x + half + 1]
        near = int(length * 0.9)
        if galled[y - near : y + near, x - near : x + near].any():
            continue
        if (heading := _direction(mask, x, y, root_radius)) is None:
            continue
        body = _graft(rng, image[window], heading, root_radius, radius, length)
        galled[window][body] = 1
        left, top, width, height = cv2.boundingRect(body.astype(np.uint8))
        boxes.append(np.array([left, top, left + width, top + height]) + [x - half, y - half] * 2)
    root = np.maximum(galled, mask)
    # A mask cannot tell one stout root from several thin ones, so width and length stay unknown.
    root_map = np.dstack([root, galled, *[np.full_like(root, np.nan)] * 2])
    galls = np.array(boxes, np.float32).reshape(-1, 4)
    return Scene(np.clip(image, 0, 255).astype(np.uint8), galls, galls[:0], root_map)
