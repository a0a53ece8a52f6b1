"""Random crops of an example: the paper's augmentations, and what real cameras add."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.detection.boxes import areas, centres
from rootknot.detection.tiling import CELL, PADDING
from rootknot.simulation.noise import log_uniform
from rootknot.training.examples import MAP_STRIDE, Example

_SMALLEST = 8.0  # pixels across; a smaller gall cannot be told from a kink
_ROOT_MAPS = 4  # channels of a root's maps; any other map is only moved
_MOSTLY_IN, _PARTLY_IN = 0.5, 0.25  # shares of a gall and of a leaf that a crop must show


@dataclass(frozen=True)
class Augmentation:
    """The chance of each change. Flips, quarter turns and the paper's colours always apply."""

    rotate: float = 0.15  # by any angle, which loosens the boxes
    recolour: float = 0.8
    degrade: float = 0.45
    overview: float = 0.08  # shrunk far, as when a photo's scale is being judged
    zoom: tuple[float, float] = (0.6, 1.45)
    stretch: float = 0.06  # spread of the log of the aspect ratio's root
    # The crop's side in pixels of the example, for a model that sees whole photos at once.
    # Its classes go by colour, which then never fades to grey.
    span: int | None = None


PAPER_AUGMENTATION = Augmentation(rotate=0.5, recolour=0, degrade=0)
LEAF_SPAN = 416
LEAF_AUGMENTATION = Augmentation(0.15, 0.6, 0.25, 0, (0.65, 1.45), 0.1, LEAF_SPAN)


@dataclass(frozen=True)
class Crop:
    rgb: Array
    boxes_xyxy: Array
    class_ids: Array
    ignore_xyxy: Array
    maps: Array  # at stride 8
    checked_xyxy: Array | None  # None if all of it is


def _centre(rng: Generator, example: Example, size_wh: Array, reach: float) -> Array:
    """Mostly where there is something to learn."""
    draw, centre = rng.random(), rng.random(2) * size_wh
    if len(example.checked_xyxy):
        centre = rng.choice(centres(example.checked_xyxy)) + rng.uniform(-0.6, 0.6, 2) * reach
    elif len(example.mistakes_xy) and rng.random() < 0.4:
        centre = rng.choice(example.mistakes_xy) + rng.uniform(-0.6, 0.6, 2) * reach
    elif draw < 0.35 and len(example.boxes_xyxy):
        centre = rng.choice(example.boxes_xyxy)[:2] + rng.uniform(-0.8, 0.8, 2) * reach
    elif draw < 0.9 and example.maps.shape[-1] == _ROOT_MAPS:
        points = rng.random((60, 2))
        columns, rows = (points * example.maps.shape[1::-1]).astype(int).T
        centre = points[np.argmax(example.maps[rows, columns, 0] > 0.2)] * size_wh
    inset = np.minimum(reach, size_wh / 2)
    clipped: Array = np.clip(centre, inset, size_wh - inset)
    return clipped


def _warp(
    image: Array, size_wh: Array, linear: Array, centre: Array, side: int, fill: int
) -> Array:
    """The square that `linear` maps around `centre`; `image` spans `size_wh` at any resolution."""
    density = np.array(image.shape[1::-1]) / size_wh
    reach = np.abs(np.linalg.inv(linear)).sum(1) * side / 2 * density + 2
    low = np.maximum(centre * density - reach, 0).astype(int)
    high = np.ceil(centre * density + reach).astype(int)
    part = np.ascontiguousarray(image[low[1] : high[1], low[0] : high[0]])
    part = part.astype(np.float32) if part.dtype == np.float16 else part
    linear, centre = linear / density, centre * density - low
    zoom = np.sqrt(abs(np.linalg.det(linear)))
    if zoom < 0.75 and part.shape[2] <= 4:  # warping alone would alias; OpenCV takes 4 channels
        before = np.array(part.shape[1::-1])
        after = np.ceil(before * zoom).astype(int)
        part = cv2.resize(part, after.tolist(), interpolation=cv2.INTER_AREA)
        linear, centre = linear * before / after, centre * after / before
    move = np.column_stack([linear, side / 2 - 0.5 - linear @ (centre - 0.5)])
    return cv2.warpAffine(part, move, (side, side), borderValue=(fill,) * 3)


def _moved(boxes_xyxy: Array, linear: Array, centre: Array, side: int) -> Array:
    """Boxes after the warp, taking each object for the ellipse in its box."""
    middle = ((boxes_xyxy[:, :2] + boxes_xyxy[:, 2:]) / 2 - centre) @ linear.T + side / 2
    half = np.sqrt(((boxes_xyxy[:, 2:] - boxes_xyxy[:, :2]) / 2) ** 2 @ linear.T**2)
    return np.hstack([middle - half, middle + half]).astype(np.float32)


def recoloured(rng: Generator, rgb: Array, beyond_paper: bool, keep_colour: bool) -> Array:
    brightness, colour, contrast = rng.uniform(0.7, 1.3), rng.uniform(1, 1.3), rng.uniform(1, 1.3)
    gains, gamma = np.ones(3), 1.0
    if beyond_paper:
        colour = 0.0 if rng.random() < 0.05 and not keep_colour else rng.uniform(0.6, 1.5)
        contrast = rng.uniform(0.7, 1.35)
        gains, gamma = rng.lognormal(0, 0.08, 3), log_uniform(rng, 0.7, 1.6)
        brightness *= rng.uniform(0.45, 1) if rng.random() < 0.12 else 1
        # A burnt-out gall cannot be judged, so let only the highlights clip.
        brightness = min(brightness, 270 / (np.percentile(rgb[::8, ::8], 97) + 1) / contrast**0.5)
    mix = (colour * np.eye(3) + (1 - colour) * np.array([0.3, 0.59, 0.11])) * gains[:, None]
    offset = np.full(3, (1 - contrast) * rgb[::8, ::8].mean())
    rgb = cv2.transform(rgb, brightness * np.column_stack([mix * contrast, offset]))
    return cv2.LUT(rgb, (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8))


def degraded(rng: Generator, rgb: Array, shrink: float) -> Array:
    """As from a small JPEG that was enlarged to the working scale."""
    side = round(len(rgb) / shrink)
    small = cv2.resize(rgb, (side, side), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.4:
        small = cv2.addWeighted(small, 1.7, cv2.GaussianBlur(small, (0, 0), 1.1), -0.7, 0)
    _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])
    decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return cv2.resize(decoded, rgb.shape[:2], interpolation=cv2.INTER_CUBIC)


def random_crop(rng: Generator, example: Example, side: int, how: Augmentation) -> Crop:
    pixels = example.pixels()
    size_wh = np.array(pixels.shape[1::-1], float)
    zoom = log_uniform(rng, *how.zoom)
    if how.span:
        zoom *= side / how.span
    else:
        zoom = min(max(zoom, side / size_wh.min()), max(zoom, 1.2))  # fill the crop where we can
    if overview := rng.random() < how.overview:
        zoom = max(log_uniform(rng, 0.17, 0.5), min(0.8 * side / size_wh.max(), 1))
    angle = np.pi / 2 * (rng.integers(4) + rng.uniform(-1, 1) * (rng.random() < how.rotate))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    stretch = rng.lognormal(0, how.stretch)
    linear = zoom * turn * [stretch * rng.choice([-1, 1]), 1 / stretch]
    centre = _centre(rng, example, size_wh, side / 2 / zoom)

    rgb = _warp(pixels, size_wh, linear, centre, side, PADDING)
    rgb = recoloured(rng, rgb, rng.random() < how.recolour, bool(how.span))
    shrink = 1.0
    if rng.random() < how.degrade:
        most = 2 if how.span else 4
        shrink = log_uniform(rng, 1, most) if rng.random() < 0.5 and not overview else 1.0
        rgb = degraded(rng, rgb, shrink)

    maps: Array = np.zeros((0, 0, 0), np.float32)
    if example.maps.shape[-1] == _ROOT_MAPS:
        maps = _warp(example.maps, size_wh, linear / MAP_STRIDE, centre, side // MAP_STRIDE, 0)
        maps = cv2.resize(maps, (side // CELL, side // CELL), interpolation=cv2.INTER_AREA)
        maps[..., 2] += maps[..., 0] * np.log2(zoom)
        maps[..., 3] = maps[..., 3] * CELL / zoom  # in cell widths
    elif example.maps.size:
        maps = _warp(example.maps, size_wh, linear / CELL, centre, side // CELL, 0)

    whole = _moved(example.boxes_xyxy, linear, centre, side)
    boxes = whole.clip(0, side)
    clear = areas(boxes) > (_PARTLY_IN if how.span else _MOSTLY_IN) * areas(whole)
    clear &= areas(whole) > max(_SMALLEST, 5 * shrink) ** 2
    ignore = _moved(example.ignore_xyxy, linear, centre, side).clip(0, side)
    ignore = np.vstack([ignore, boxes[~clear]])
    checked = _moved(example.checked_xyxy, linear, centre, side).clip(0, side)
    return Crop(
        rgb,
        boxes[clear],
        example.class_ids[clear],
        ignore[areas(ignore) > 0],
        maps,
        checked if len(checked) else None,
    )
