"""One rendered photo of a washed root system, with its labels."""

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.detection.boxes import areas, intersections
from rootknot.simulation import camera, grounds
from rootknot.simulation.debris import crumbs
from rootknot.simulation.galls import fuse, gall_boxes, infect
from rootknot.simulation.growth import Habit, grow
from rootknot.simulation.noise import log_uniform, sometimes
from rootknot.simulation.props import add_props
from rootknot.simulation.scene import Scene
from rootknot.simulation.shading import lay_on, shade
from rootknot.simulation.spheres import Part, Spheres, rasterise

PHOTO_WH = (2592, 1728)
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


def _cover(roots: Spheres, index: Array, size_wh: tuple[int, int]) -> Array:
    is_root = roots.part < Part.STEM
    per_sphere = [is_root, roots.gall >= 0, is_root * np.log2(2 * roots.healthy_radius)]
    table = np.vstack([np.column_stack(per_sphere), np.zeros(3)]).astype(np.float32)
    nearest: Array = cv2.resize(index, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
    cover: Array = table.take(nearest, axis=0)
    return cover


def render(
    rng: Generator, roots: Spheres, ground: Array, unit: float, galls: int, fused: float = 0
) -> Scene:
    """Infect `roots` with up to `galls` galls and photograph them on `ground`."""
    height, width = ground.shape[:2]
    margin = 30 * unit
    roots = roots[
        (np.abs(roots.x - width / 2) < width / 2 + margin)
        & (np.abs(roots.y - height / 2) < height / 2 + margin)
    ]
    infected = infect(rng, roots, galls, unit, width, height)
    countable = infected.gall.max(initial=-1) + 1
    parts = [fuse(rng, infected, fused) if fused else infected]
    for part, chance, most in ((Part.SOIL, 0.55, 1 / 40), (Part.PERLITE, 0.3, 1 / 200)):
        if len(roots) and rng.random() < chance:
            amount = roots.step.sum() / unit * most * log_uniform(rng, 0.03, 1)
            parts.append(crumbs(rng, roots, part, int(amount) + 1, unit))
    things = Spheres.join(parts)
    zoom = 2 if unit < 1.5 else 1.5 if unit < 3 else 1  # thin roots need finer pixels
    index = rasterise(things, round(width * zoom), round(height * zoom), zoom)
    layer = shade(rng, things, index, (width, height), unit, _age(rng, ground))
    rgb = camera.photograph(rng, lay_on(rng, ground, layer, unit), unit)
    boxes = gall_boxes(things)
    share = _in_view(things, index, (width, height), len(boxes)) if len(boxes) else np.zeros(0)
    boxes = np.clip(boxes, 0, np.array([width, height] * 2, np.float32))
    counted = (share >= _COUNTED) & (np.arange(len(boxes)) < countable)
    counted[counted] = ~absorbed(boxes[counted])
    cover = _cover(things, index, (width, height))
    return Scene(rgb, boxes[counted], boxes[~counted & (share >= _JUDGEABLE)], cover)


def whole_plant(
    rng: Generator,
    galls: int,
    size_wh: tuple[int, int] = PHOTO_WH,
    tangle: float | None = None,
    ground: str | None = None,
    fused: float = 0,
) -> Scene:
    """A plant laid out inside the frame, as a breeder would photograph it."""
    width, height = size_wh
    unit = log_uniform(rng, 1.3, 2.4) * max(size_wh) / PHOTO_WH[0]
    if tangle is None:  # only a large root system has room for many galls
        tangle = rng.uniform(min(galls / 1500, 0.7), 0.9)
    roots = grow(rng, Habit((0, 0), rng.normal(0, 0.12), 0.64 * max(size_wh), unit, tangle))
    if (height > width) ^ (rng.random() < 0.1):
        roots.x, roots.y, roots.heading = roots.y, roots.x, np.pi / 2 - roots.heading
    if rng.random() < 0.3:
        roots.x, roots.heading = -roots.x, np.pi - roots.heading
    fit = min(0.94 * width / np.ptp(roots.x), 0.94 * height / np.ptp(roots.y), 1)
    roots.x = (roots.x - (roots.x.max() + roots.x.min()) / 2) * fit + width / 2
    roots.y = (roots.y - (roots.y.max() + roots.y.min()) / 2) * fit + height / 2
    roots.along, roots.step = roots.along * fit, roots.step * fit
    surface = grounds.ground(rng, (height, width), ground)
    add_props(rng, surface, unit)
    return render(rng, roots, surface, unit, galls, fused)


def close_up(rng: Generator, side: int, backdrop: Array | None = None) -> Scene:
    """A square full of roots at any magnification: more to learn per pixel than a whole plant."""
    unit = log_uniform(rng, 1.1, 3) if rng.random() < 0.88 else log_uniform(rng, 3, 8)
    heading = rng.uniform(0, 2 * np.pi)
    behind = side * rng.uniform(0.15, 0.7)
    crown = side / 2 - behind * np.cos(heading), side / 2 - behind * np.sin(heading)
    tangle = rng.uniform(0.0, 1.0) ** 0.8 * min(0.8 + 0.15 * unit, 1.2)
    roots = grow(rng, Habit(crown, heading, side * rng.uniform(1.1, 1.6), unit, tangle))
    shape = (side, side)
    surface = (
        grounds.ground(rng, shape) if backdrop is None else grounds.backdrop(rng, shape, backdrop)
    )
    most = (side / unit) ** 2 / 520 * (0.4 + tangle)
    galls = 0 if rng.random() < 0.2 else int(most * log_uniform(rng, 0.07, 0.9)) + 1
    add_props(rng, surface, unit, crowded=rng.random() < 0.2)
    fused = sometimes(rng, 0.13, 0.2, 0.9) if galls else 0
    return render(rng, roots, surface, unit, galls, fused)


def _age(rng: Generator, surface: Array) -> float:
    """How brown the roots are. Nobody photographs white roots on white, or black on black."""
    lightness = surface[::16, ::16].mean()
    low, high = (1.8, 5.5) if lightness > 0.5 else (0.2, 3.2) if lightness < 0.2 else (0.3, 4.5)
    return rng.uniform(low, high)
