"""Tags, rulers, coins, lint and drops of water, drawn onto a background."""

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import log_uniform

_INK = (20, 20, 30)


def _card(rng: Generator, width: float, height: float) -> Array:
    colour = rng.choice([(240, 240, 235), (240, 220, 90), (225, 200, 150)], p=[0.7, 0.15, 0.15])
    return np.full((int(height), int(width), 3), colour * rng.uniform(0.7, 1.05), np.uint8)


def _write(card: Array, text: str, x: float, y: float, height: float) -> None:
    font = cv2.FONT_HERSHEY_SIMPLEX
    cv2.putText(
        card,
        text,
        (int(x), int(y)),
        font,
        height / 24,
        _INK,
        max(round(height / 12), 1),
        cv2.LINE_AA,
    )


def _tag(rng: Generator, size: float) -> Array:
    card = _card(rng, size * rng.uniform(2, 3.2), size)
    _write(
        card, "".join(rng.choice(list("ABDGORabdego0123456789-"), 5)), 6, size * 0.5, size * 0.36
    )
    if rng.random() < 0.3:  # the hole for its string
        cv2.circle(card, (card.shape[1] - int(size / 3), int(size / 2)), int(size / 8), _INK, -1)
    if rng.random() < 0.4:
        bars = np.repeat(rng.random(card.shape[1]) < 0.5, rng.integers(2, 5))[: card.shape[1]]
        card[int(size * 0.62) : int(size * 0.92), bars] = _INK
    return card


def _ruler(rng: Generator, size: float) -> Array:
    card = _card(rng, size * rng.uniform(5, 10), size)
    for mark, x in enumerate(np.arange(5, card.shape[1], max(size / 13, 3)).astype(int)):
        cv2.line(card, (x, 0), (x, int(size * (0.2 if mark % 5 else 0.35))), _INK, 1)
        if mark % 10 == 0:
            _write(card, str(mark // 10), x, size * 0.7, size / 5)
    return card


def _place(rng: Generator, background: Array, card: Array, at_edge: bool) -> None:
    height, width = background.shape[:2]
    angle = rng.choice([0, 90]) + rng.normal(0, 6)
    move = cv2.getRotationMatrix2D((0, 0), angle, 1)
    row = rng.choice([0.04, 0.86]) if at_edge else rng.random()
    move[:, 2] = rng.uniform(0, 0.85) * width, row * height
    scaled = card.astype(np.float32) / 255
    cv2.warpAffine(scaled, move, (width, height), background, borderMode=cv2.BORDER_TRANSPARENT)


def _coin(rng: Generator, background: Array, x: int, y: int, radius: int) -> None:
    """A coin, pin or scale marker: as round as a gall, but flat and on no root."""
    tint = np.array([1, 0.93, 0.8]) ** rng.choice([0, rng.uniform(-1.5, 3)])
    colour = rng.choice([rng.uniform(0.85, 1.1), rng.uniform(0.1, 1)]) * tint
    edge = max(radius // 10, 1)
    cv2.circle(background, (x + edge, y + edge), radius, (background[y, x] * 0.6).tolist(), -1)
    cv2.circle(background, (x, y), radius, (colour * rng.uniform(0.6, 1)).tolist(), -1)
    cv2.circle(background, (x, y - edge // 2), radius - edge, colour.tolist(), -1)


def add_props(rng: Generator, background: Array, unit: float, crowded: bool = False) -> None:
    """Draw on `background` in place."""
    height, width = background.shape[:2]

    def anywhere() -> tuple[int, int]:
        return int(rng.integers(width)), int(rng.integers(height))

    for _ in range(4 if crowded else 1):
        size = min(max(unit * rng.uniform(20 if crowded else 35, 80), 30), 200)
        for chance, make in ((0.5, _tag), (0.3, _ruler)):
            if rng.random() < chance * (0.6 if crowded else 1):
                _place(rng, background, make(rng, size), at_edge=not crowded)
        for _ in range(rng.poisson(2 if crowded else 0.35)):
            _coin(rng, background, *anywhere(), int(size * log_uniform(rng, 0.12, 0.8)))
    for _ in range(int(log_uniform(rng, 1, 300) * width * height / 1e6)):  # lint and dust
        axes = (int(rng.exponential(unit)), int(rng.exponential(unit / 3)))
        colour = rng.uniform(0.1, 0.7) * np.array([1, 0.95, 0.8])
        cv2.ellipse(background, anywhere(), axes, rng.uniform(0, 180), 0, 360, colour.tolist(), -1)
    for _ in range(rng.choice([0, 0, 0, 12, 50])):  # drops of water
        (x, y), radius = anywhere(), int(unit * rng.uniform(2, 9))
        cv2.circle(
            background, (x, y), radius, (background[y, x] * rng.uniform(0.6, 1.2)).tolist(), -1
        )
        cv2.circle(background, (x - radius // 3, y - radius // 3), radius // 5, (0.9, 0.9, 0.9), -1)


def add_bubbles(rng: Generator, scene: Array, on_xy: Array, unit: float) -> None:
    """Draw bubbles over `scene` in place, most of them clinging near the points `on_xy`."""
    lightness = float(scene[::16, ::16].mean())
    rim = (rng.uniform(0.1, 0.5) if lightness > 0.5 else rng.uniform(0.4, 0.9),) * 3
    typical, veil = unit * rng.uniform(1.5, 6), rng.uniform(0, 0.35)
    drawn = scene.copy()
    for point in rng.choice(on_xy, int(log_uniform(rng, 4, 60) * scene[..., 0].size / 4e5)):
        radius = max(int(typical * rng.lognormal(0, 0.35)), 2)
        x, y = (point + rng.normal(0, rng.choice([radius, 40 * unit]), 2)).astype(int).tolist()
        cv2.circle(drawn, (x, y), radius, (0.8,) * 3, -1)
        for image in (scene, drawn):
            cv2.circle(image, (x, y), radius, rim, 1 + radius // 6)
            cv2.circle(image, (x - radius // 3, y - radius // 3), radius // 4, (1.0,) * 3, -1)
    cv2.addWeighted(scene, 1 - veil, drawn, veil, 0, scene)
