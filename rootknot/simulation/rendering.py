"""Infect, light and photograph roots, and label what the camera sees."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.detection.boxes import areas, intersections
from rootknot.simulation import camera
from rootknot.simulation.backlight import shine_through
from rootknot.simulation.debris import debris
from rootknot.simulation.galls import fuse, gall_boxes, infect
from rootknot.simulation.maturity import egg_masses, rootlets
from rootknot.simulation.noise import log_uniform, sometimes
from rootknot.simulation.props import add_bubbles
from rootknot.simulation.scene import Scene
from rootknot.simulation.shading import Skin, lay_on, shade
from rootknot.simulation.spheres import Part, Spheres, rasterise

_ABSORBED = 0.75  # share of its box
_COUNTED, _JUDGEABLE = 0.5, 0.15  # shares of a gall in view


def _in_view(roots: Spheres, index: Array, size_wh: tuple[int, int], count: int) -> Array:
    """The share of each gall that neither other things nor the frame hide."""
    zoom = index.shape[1] / size_wh[0]
    seen = roots.gall[index[index >= 0]]
    shown = np.bincount(seen[seen >= 0], minlength=count) / zoom**2
    # Its whole area: each gall drawn in a cell of its own.
    body, boxes = roots[roots.gall >= 0], gall_boxes(roots)
    cell, columns = 24, int(np.sqrt(count)) + 1
    shrink = (cell - 6) / (boxes[:, 2:] - boxes[:, :2]).max(1)
    body.x = (body.x - boxes[body.gall, 0]) * shrink[body.gall] + body.gall % columns * cell + 3
    body.y = (body.y - boxes[body.gall, 1]) * shrink[body.gall] + body.gall // columns * cell + 3
    body.radius, body.step = body.radius * shrink[body.gall], body.step * shrink[body.gall]
    alone = rasterise(body, columns * cell, columns * cell, 1)
    whole = np.bincount(body.gall[alone[alone >= 0]], minlength=count) / shrink**2
    share: Array = shown / np.maximum(whole, 1e-6)
    return share


def absorbed(boxes_xyxy: Array) -> Array:
    """Which galls lie so far inside a larger one that they look like a lobe of it."""
    sizes = areas(boxes_xyxy)[:, None]
    inside = intersections(boxes_xyxy, boxes_xyxy) > _ABSORBED * sizes
    return np.asarray((inside & (sizes < sizes.T)).any(1))


def _length_map(roots: Spheres, size_wh: tuple[int, int]) -> Array:
    """The length of centre line in each pixel, hidden stretches included."""
    width, height = size_wh
    steps = np.hypot(np.diff(roots.x), np.diff(roots.y))
    x, y = roots.x[1:], roots.y[1:]
    counts = (np.diff(roots.strand) == 0) & (steps < 4 * roots.step[1:] + 1)
    counts &= (roots.part[1:] < Part.THREAD) & (x >= 0) & (x < width) & (y >= 0) & (y < height)
    pixel = y[counts].astype(int) * width + x[counts].astype(int)
    return np.bincount(pixel, steps[counts], width * height).reshape(height, width)


def _root_map(roots: Spheres, index: Array, length: Array) -> Array:
    is_root = roots.part < Part.STEM
    per_sphere = [
        is_root,
        roots.gall >= 0,
        is_root * np.log2(2 * roots.healthy_radius),
        0 * roots.x,
    ]
    table = np.vstack([np.column_stack(per_sphere), np.zeros(4)]).astype(np.float32)
    nearest: Array = cv2.resize(index, length.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    root_map: Array = table.take(nearest, axis=0)
    root_map[..., 3] = length
    return root_map


@dataclass(frozen=True)
class Shot:
    """What is to be seen on one photo, besides the healthy roots."""

    unit: float  # the radius of a fine root, in pixels
    galls: int
    backlit: bool = False
    fused: float = 0  # the share of the larger roots that is one swelling
    knotted: bool = False  # large galls, one after the other
    hairy: float = 0.15  # the chance that root hairs show
    cluttered: bool = False  # beads and bubbles are the rule
    coarse: bool = False  # so are clods and large perlite
    mature: bool = False  # old galls, often pale on brown roots


def _stripped(rng: Generator, roots: Spheres, unit: float) -> Spheres:
    """What a heavy infection leaves: the larger roots, and few or none of the fine ones."""
    kept = (roots.part == Part.MAIN) | (roots.part == Part.STEM)
    kept |= (roots.part == Part.LATERAL) & (roots.strand % 1 < rng.uniform(0.2, 1))
    kept &= (roots.part != Part.LATERAL) | (roots.along < unit * log_uniform(rng, 30, 200))
    return roots[kept | (roots.strand % 1 < sometimes(rng, 0.5, 0, 0.25))]


def render(rng: Generator, roots: Spheres, background: Array, shot: Shot) -> Scene:
    """Infect `roots` and photograph them on `background`."""
    height, width = background.shape[:2]
    size_wh, unit, margin = (width, height), shot.unit, 30 * shot.unit
    if (shot.knotted or shot.fused) and rng.random() < 0.65:
        roots = _stripped(rng, roots, unit)
    roots = roots[
        (np.abs(roots.x - width / 2) < width / 2 + margin)
        & (np.abs(roots.y - height / 2) < height / 2 + margin)
    ]
    length = _length_map(roots, size_wh)
    infected = infect(rng, roots, shot.galls, unit, size_wh, shot.knotted)
    countable = infected.gall.max(initial=-1) + 1
    parts = [fuse(rng, infected, shot.fused) if shot.fused else infected]
    if shot.mature and len(galls := parts[0][parts[0].swelling > 0.7]):
        sprouted = rootlets(rng, galls, unit)
        length += _length_map(sprouted, size_wh)
        parts += [sprouted, egg_masses(rng, galls)][: rng.integers(1, 3)]
    # In silhouette, no one can tell a crumb from a gall.
    if len(roots) and not shot.backlit and not (shot.knotted and rng.random() < 0.6):
        parts += debris(rng, roots, unit, shot.cluttered, shot.coarse)
    things = Spheres.join(parts)
    zoom = 2 if unit < 1.5 else 1.5 if unit < 3 else 1  # thin roots need finer pixels
    index = rasterise(things, round(width * zoom), round(height * zoom), zoom)
    if shot.backlit:
        scene = shine_through(rng, things, index, background, unit)
    else:
        age = _age(rng, background, shot.hairy > 0.5)
        dusty = rng.random() < (0.5 if shot.knotted or shot.fused else 0.1)
        skin = Skin(age, dusty)
        if shot.mature and rng.random() < 0.55:
            skin = Skin(rng.uniform(2.5, 5.3), dusty, rng.uniform(0.3, 0.9))
        layer = shade(rng, things, index, size_wh, unit, skin)
        scene = lay_on(rng, background, layer, unit, shot.hairy)
    if len(roots) and rng.random() < (0.5 if shot.cluttered else 0.1):
        add_bubbles(rng, scene, np.column_stack([roots.x, roots.y]), unit)
    rgb = camera.photograph(rng, scene, unit)
    if shot.backlit and rng.random() < 0.4:
        rgb = cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    boxes = gall_boxes(things)
    share = _in_view(things, index, size_wh, len(boxes)) if len(boxes) else np.zeros(0)
    boxes = np.clip(boxes, 0, np.array(size_wh * 2, np.float32))
    counted = (share >= _COUNTED) & (np.arange(len(boxes)) < countable)
    counted[counted] = ~absorbed(boxes[counted])
    root_map = _root_map(things, index, length)
    return Scene(rgb, boxes[counted], boxes[~counted & (share >= _JUDGEABLE)], root_map)


def _age(rng: Generator, surface: Array, young: bool) -> float:
    """How brown the roots are. Nobody photographs white roots on white, or black on black."""
    lightness = surface[::16, ::16].mean()
    low, high = (1.8, 5.5) if lightness > 0.55 else (0.2, 3.2) if lightness < 0.2 else (0.3, 4.5)
    return rng.uniform(low - 0.2, low + 1 if young else high)
