"""One rendered photo of cucumber leaves, with its labels."""

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.simulation import backgrounds, camera
from rootknot.simulation.lesions import PAINTERS, areoles, borders, paint
from rootknot.simulation.noise import blurred, field, log_uniform, sometimes, wave
from rootknot.simulation.scene import Scene, SceneOptions

CLASSES = list(PAINTERS)
_USUAL_SHARES = (0.36, 0.36, 0.18, 0.1)
_COUNTED, _JUDGEABLE = 0.45, 0.15  # shares of a leaf in view


def _outline(rng: Generator, angles: Array, spacing: float) -> Array:
    """How far the edge lies from the stalk, at each angle from the midrib."""
    lobes = np.abs(np.sin(angles / spacing * np.pi)) ** rng.uniform(0.7, 2)
    reach = 1 - rng.uniform(0.35, 0.55) * np.abs(angles / np.pi) ** 1.3
    reach *= 1 - log_uniform(rng, 0.05, 0.35) * lobes
    reach *= np.clip((np.pi - np.abs(angles)) / rng.uniform(0.1, 0.5), 0.02, 1) ** 0.5
    seed = rng.uniform(0, 99)
    reach *= (
        1
        + 0.035 * wave(angles * 3 + 20, seed)
        + rng.uniform(0.004, 0.015) * wave(angles * 22 + 90, seed + 9)
    )
    return np.asarray(reach)


def _veins(
    rng: Generator, size: int, stalk: Array, turn: float, spacing: float, reach: float
) -> Array:
    canvas = np.zeros((size, size), np.uint8)

    def grow(start: Array, heading: float, length: float, width: float, depth: int) -> None:
        headings = heading + rng.normal(0, 0.07, 6).cumsum()
        steps = np.column_stack([np.cos(headings), np.sin(headings)]) * length / 6
        points = np.vstack([start, start + steps.cumsum(0)])
        for i in range(6):
            thick = width * (1 - i / 8)
            ends = (points[i : i + 2] * 16).astype(int).tolist()
            cv2.line(
                canvas,
                ends[0],
                ends[1],
                (255 * min(thick, 1),),
                max(round(thick), 1),
                cv2.LINE_AA,
                4,
            )
            if depth and i and rng.random() < 0.85:
                aside = (-1) ** i * rng.uniform(0.5, 0.9)
                grow(points[i], heading + aside, length * 0.36, thick * 0.55, depth - 1)

    for lobe in range(-3, 4):
        length = reach * (1 - 0.14 * abs(lobe))
        grow(
            stalk,
            turn + lobe * spacing * 0.97,
            length,
            reach / rng.uniform(55, 110),
            2 - (size < 150),
        )
    return canvas.astype(np.float32) / 255


def _leaf(rng: Generator, size: int, green: Array, class_id: int) -> tuple[Array, Array, Array]:
    """A square patch, and the masks of the leaf and of its lesions in it."""
    turn, spacing, reach = rng.uniform(0, 2 * np.pi), rng.uniform(0.72, 1.0), size * 0.56
    stalk = size / 2 - 0.13 * size * np.array([np.cos(turn), np.sin(turn)])
    angles = np.linspace(-np.pi, np.pi, 360)
    edge = reach * _outline(rng, angles, spacing)[:, None]
    edge = stalk + edge * np.column_stack([np.cos(angles + turn), np.sin(angles + turn)])
    inside = np.zeros((size, size), np.uint8)
    cv2.fillPoly(inside, [(edge * 16).astype(np.int32)], (255,), cv2.LINE_AA, 4)
    mask, veins = inside.astype(np.float32) / 255, _veins(rng, size, stalk, turn, spacing, reach)
    net = borders(areoles(rng, mask.shape, max(size * rng.uniform(0.015, 0.04), 3)))
    # The blade bulges between its veins.
    height = -blurred(veins, size / 70) * size * rng.uniform(0.02, 0.09)
    height -= blurred(net, size / 300 + 0.6) * rng.uniform(0, 1.2)
    height += field(rng, mask.shape, size / 4) * size * rng.uniform(0.005, 0.035)
    slope_y, slope_x = np.gradient(height)
    light = (
        1
        + np.tanh(slope_x * float(rng.normal(0, 0.7)) + slope_y * float(rng.normal(0, 0.7))) * 0.55
    )
    colour = green * (1 + 0.06 * field(rng, mask.shape, size / 5))[..., None]
    colour += (veins * rng.uniform(0.1, 0.7) + net * rng.uniform(0, 0.12))[..., None] * (
        np.array([0.62, 0.74, 0.42]) - colour
    )
    rgb = colour.astype(np.float32)
    lesions = paint(rng, rgb, mask * (1 - 0.8 * veins), class_id)
    rgb *= light[..., None]
    rgb += (np.clip(light - 1.1, 0, 1) * sometimes(rng, 0.5, 0.1, 0.8))[..., None]  # glare
    return rgb, mask, lesions.astype(np.float32)


def leafy(
    rng: Generator,
    size_wh: tuple[int, int],
    backdrop: Array | None = None,
    shares: tuple[float, ...] | None = None,
    leaves: int | None = None,
) -> Scene:
    """`shares` gives each class's chance. By default a photo's leaves are mostly of one class."""
    width, height = size_wh
    side = float(np.sqrt(width * height))
    if backdrop is None:
        image = backgrounds.background(
            rng, (height, width), str(rng.choice(list(backgrounds.BACKGROUNDS)))
        )
    else:  # out of focus, so that its own leaves need no box
        image = blurred(
            backgrounds.backdrop(rng, (height, width), backdrop), side / rng.uniform(45, 130)
        )
    leaves = leaves or int(rng.choice([1, 1, 1, 2, 2, 3, 4, 6, 9]))
    chances = shares or 0.7 * np.eye(4)[rng.choice(4, p=_USUAL_SHARES)] + 0.3 * np.array(
        _USUAL_SHARES
    )
    class_ids = rng.choice(len(CLASSES), leaves, p=chances)
    green = np.array([log_uniform(rng, 0.35, 0.85), 1, log_uniform(rng, 0.3, 0.75)]) * rng.uniform(
        0.26, 0.62
    )
    owner, diseased, whole = np.full((height, width), -1), np.zeros((height, width), bool), []
    spots = rng.random((40 * leaves, 2)) * 0.7 + 0.15
    placed = [spots[0] if leaves > 1 else rng.normal(0.5, 0.06, 2)]
    for number, class_id in enumerate(class_ids):
        size = int(side * rng.uniform(0.75, 1.5 if leaves == 1 else 1.15) / leaves**0.4)
        rgb, mask, lesions = _leaf(
            rng, size, green * rng.lognormal(0, 0.1) * rng.lognormal(0, 0.04, 3), class_id
        )
        squeeze = np.diag(rng.permutation([1, rng.uniform(0.65, 1)])) + rng.normal(0, 0.08, (2, 2))
        move = np.column_stack([squeeze, placed[-1] * size_wh - squeeze @ [size / 2, size / 2]])
        whole.append(mask.sum() * abs(np.linalg.det(squeeze)))
        rgb, mask, lesions = (cv2.warpAffine(v, move, size_wh) for v in (rgb, mask, lesions))
        shadow = np.roll(blurred(mask, side / 50), rng.integers(-1, 2, 2) * int(side / 70), (0, 1))
        image = cv2.blendLinear(
            rgb, image * (1 - rng.uniform(0.2, 0.7) * shadow)[..., None], mask, 1 - mask
        )
        owner[mask > 0.5], diseased = number, np.where(mask > 0.5, lesions > 0.5, diseased)
        gaps = np.linalg.norm(spots[:, None] - np.array(placed), axis=2).min(1)
        placed.append(spots[gaps.argmax()])
    seen = [(owner == number).astype(np.uint8) for number in range(leaves)]
    boxes = np.array([cv2.boundingRect(part) for part in seen], np.float32)
    boxes[:, 2:] += boxes[:, :2]
    share = np.array([part.sum() for part in seen]) / whole
    counted = (share >= _COUNTED) | (leaves == 1)
    rgb = camera.photograph(rng, image, side / 500)
    numbers = np.append(counted.cumsum() * counted, 0)[owner]
    return Scene(
        rgb,
        boxes[counted],
        boxes[~counted & (share >= _JUDGEABLE)],
        class_ids=class_ids[counted],
        leaf_map=np.dstack([numbers, diseased]).astype(np.uint8),
    )


def any_leaves(rng: Generator, options: SceneOptions) -> Scene:
    if options != SceneOptions(options.size_wh):
        raise RootknotError("--galls, --ground and --tangle apply only to roots.")
    return leafy(rng, options.size_wh)
