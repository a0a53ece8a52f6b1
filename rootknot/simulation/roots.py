"""The kinds of root photo that can be rendered: whole plants, close-ups and seedlings."""

import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.simulation import backgrounds
from rootknot.simulation.growth import Habit, grow
from rootknot.simulation.noise import blurred, log_uniform, sometimes
from rootknot.simulation.props import add_props
from rootknot.simulation.rendering import Shot, render
from rootknot.simulation.scene import Scene, SceneOptions
from rootknot.simulation.seedlings import seedlings
from rootknot.simulation.spheres import Spheres

PHOTO_WH = (2592, 1728)
_SPREAD_FOR_SCANS = 0.5  # of the tangle: roots are floated apart, as a mat would be a black patch


def _fit(roots: Spheres, width: int, height: int) -> None:
    """Move `roots` into the middle of the frame, shrinking them if need be."""
    fit = min(0.94 * width / np.ptp(roots.x), 0.94 * height / np.ptp(roots.y), 1)
    roots.x = (roots.x - (roots.x.max() + roots.x.min()) / 2) * fit + width / 2
    roots.y = (roots.y - (roots.y.max() + roots.y.min()) / 2) * fit + height / 2
    roots.along, roots.step = roots.along * fit, roots.step * fit


def whole_plant(
    rng: Generator,
    galls: int,
    size_wh: tuple[int, int] = PHOTO_WH,
    tangle: float | None = None,
    background: str | None = None,
    fused: float = 0,
    knotted: bool = False,
    from_field: bool = False,
) -> Scene:
    """A plant laid out inside the frame, as a breeder would photograph it."""
    width, height = size_wh
    unit = log_uniform(rng, 1.3, 2.4) * max(size_wh) / PHOTO_WH[0]
    background = background or backgrounds.any_kind(rng)
    backlit = background == backgrounds.BACKLIT
    if tangle is None:  # only a large root system has room for many galls
        tangle = rng.uniform(min(galls / 1500, 0.7), 0.9) * (_SPREAD_FOR_SCANS if backlit else 1)
    roots = grow(rng, Habit((0, 0), rng.normal(0, 0.12), 0.64 * max(size_wh), unit, tangle))
    if (height > width) ^ (rng.random() < 0.1):
        roots.x, roots.y, roots.heading = roots.y, roots.x, np.pi / 2 - roots.heading
    if rng.random() < 0.3:
        roots.x, roots.heading = -roots.x, np.pi - roots.heading
    _fit(roots, width, height)
    surface = backgrounds.background(rng, (height, width), background)
    add_props(rng, surface, unit)
    return render(
        rng,
        roots,
        surface,
        Shot(unit, galls, backlit, fused, knotted, coarse=from_field, mature=from_field),
    )


def any_plant(rng: Generator, options: SceneOptions) -> Scene:
    """A whole plant, from clean to heavily galled."""
    kinds = backgrounds.BACKGROUNDS
    if options.background is not None and options.background not in kinds:
        raise RootknotError(f"--ground must be one of: {', '.join(kinds)}.")
    drawn = 0 if rng.random() < 0.1 else int(log_uniform(rng, 1, 1300))
    galls = drawn if options.galls is None else options.galls
    return whole_plant(rng, galls, options.size_wh, options.tangle, options.background)


def _across(rng: Generator, side: int, unit: float, tangle: float) -> Spheres:
    """Roots that run through a square, from a crown at or beyond its edge."""
    heading = rng.uniform(0, 2 * np.pi)
    behind = side * rng.uniform(0.3, 0.8)
    crown = side / 2 - behind * np.cos(heading), side / 2 - behind * np.sin(heading)
    return grow(rng, Habit(crown, heading, side * rng.uniform(1.3, 1.8), unit, tangle))


def close_up(
    rng: Generator,
    side: int,
    backdrop: Array | None = None,
    background: str | None = None,
    cluttered: bool = False,
) -> Scene:
    """A square full of roots at any magnification: more to learn per pixel than a whole plant."""
    unit = log_uniform(rng, 1.0, 3) if rng.random() < 0.88 else log_uniform(rng, 3, 8)
    background = background or backgrounds.any_kind(rng)
    backlit = backdrop is None and background == backgrounds.BACKLIT
    heading = rng.uniform(0, 2 * np.pi)
    behind = side * rng.uniform(0.15, 0.7)
    crown = side / 2 - behind * np.cos(heading), side / 2 - behind * np.sin(heading)
    tangle = rng.uniform(0.0, 1.0) ** 0.8 * min(0.8 + 0.15 * unit, 1.2)
    tangle *= _SPREAD_FOR_SCANS**0.5 if backlit else 1
    roots = grow(rng, Habit(crown, heading, side * rng.uniform(1.1, 1.6), unit, tangle))
    shape = (side, side)
    if backdrop is None:
        surface = backgrounds.background(rng, shape, background)
    else:
        surface = backgrounds.backdrop(rng, shape, backdrop)
    most = (side / unit) ** 2 / 520 * (0.4 + tangle)
    galls = 0 if rng.random() < 0.17 else int(most * log_uniform(rng, 0.07, 0.9)) + 1
    add_props(rng, surface, unit, crowded=rng.random() < 0.2)
    fused = sometimes(rng, 0.13, 0.2, 1.1) if galls else 0
    knotted = bool(galls) and not fused and rng.random() < (0.09 if backdrop is None else 0.4)
    galls = int(most * rng.uniform(0.3, 1.5)) + 1 if knotted else galls
    return render(
        rng, roots, surface, Shot(unit, galls, backlit, fused, knotted, cluttered=cluttered)
    )


def knotted_crown(rng: Generator, side: int, backdrop: Array | None = None) -> Scene:
    """A crown from the field, whose few stout roots are one gall after the other."""
    unit, shape = log_uniform(rng, 1.2, 3.5), (side, side)
    heading, reach = rng.uniform(0, 2 * np.pi), side * rng.uniform(0.5, 1)
    crown = side / 2 - 0.4 * reach * np.cos(heading), side / 2 - 0.4 * reach * np.sin(heading)
    habit = Habit(crown, heading, reach, unit, rng.random())
    if backdrop is None:
        surface = backgrounds.background(rng, shape, str(rng.choice(["bench", "paper", "cloth"])))
    else:
        surface = backgrounds.backdrop(rng, shape, backdrop)
    fused = sometimes(rng, 0.35, 0.4, 1.1)
    galls = int(
        (side / unit) ** 2 / 400 * (rng.uniform(0, 0.1) if fused else rng.uniform(0.3, 1.5))
    )
    return render(rng, grow(rng, habit), surface, Shot(unit, galls, False, fused, True, 0))


def old_roots(rng: Generator, side: int, backdrop: Array | None = None) -> Scene:
    """Mature galls, as at the end of a season. Half the time they lie on a heap of more roots."""
    unit = log_uniform(rng, 1.1, 2.8) if rng.random() < 0.75 else log_uniform(rng, 2.8, 7)
    shape, tangle = (side, side), rng.uniform(0, 0.75)
    if heaped := rng.random() < 0.5:
        ground = backgrounds.background(rng, shape, "cloth") * rng.random()
        below = Shot(unit, 0, hairy=0, mature=True)
        heap = render(rng, _across(rng, side, unit, rng.uniform(0.6, 1.1)), ground, below).rgb
        backdrop = blurred(heap, unit * log_uniform(rng, 0.2, 2))
    if backdrop is None:
        surface = backgrounds.background(rng, shape, str(rng.choice(["cloth", "paper", "tray"])))
    else:
        surface = backgrounds.backdrop(rng, shape, backdrop)
    galls = int((side / unit) ** 2 / 520 * (0.4 + tangle) * log_uniform(rng, 0.15, 0.9)) + 2
    shot = Shot(unit, galls, knotted=rng.random() < 0.15, hairy=0, mature=True)
    scene = render(rng, _across(rng, side, unit, tangle), surface, shot)
    if heaped:  # the roots below are root too, but have no map
        scene.root_map[..., [0, 2, 3]] = np.nan
    return scene


def swollen_roots(rng: Generator, side: int) -> Scene:
    """Roots that are one swelling for most of their length, often in a scan."""
    unit = log_uniform(rng, 0.9, 2.6)
    background = backgrounds.BACKLIT if rng.random() < 0.3 else backgrounds.any_kind(rng)
    surface = backgrounds.background(rng, (side, side), background)
    shot = Shot(unit, rng.poisson(4), background == backgrounds.BACKLIT, rng.uniform(0.4, 1.25))
    return render(rng, _across(rng, side, unit, rng.uniform(0, 0.5)), surface, shot)


def unwashed_roots(rng: Generator, side: int) -> Scene:
    """A resistant plant with some of its potting mix: few galls, and much that looks like one."""
    unit, tangle = log_uniform(rng, 1.2, 2.8), rng.uniform(0.1, 1)
    kind = str(rng.choice(["cloth", "cloth", "cloth", "tray", "paper", "bench"]))
    shot = Shot(
        unit, rng.poisson(rng.choice([0.5, 3, 8])), cluttered=rng.random() < 0.25, coarse=True
    )
    return render(
        rng, _across(rng, side, unit, tangle), backgrounds.background(rng, (side, side), kind), shot
    )


def seedling_rows(rng: Generator, side: int) -> Scene:
    """A square of seedlings with their seeds, half the time with galls."""
    unit = log_uniform(rng, 1.1, 4.5)
    background = str(rng.choice(["cloth", "agar", backgrounds.any_kind(rng)]))
    surface = backgrounds.background(rng, (side, side), background)
    add_props(rng, surface, unit)
    galls = int(sometimes(rng, 0.5, 3, 50) / unit)
    shot = Shot(unit, galls, background == backgrounds.BACKLIT, hairy=0.65)
    return render(rng, seedlings(rng, side, side, unit), surface, shot)
