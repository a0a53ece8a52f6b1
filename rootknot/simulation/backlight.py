"""Roots in front of a light box or on a scanner, where a gall is only a silhouette."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array
from rootknot.simulation.noise import blurred, field, log_uniform, sometimes, wave
from rootknot.simulation.spheres import Spheres, rasterise


def _thickness(s: Spheres, index: Array, zoom: float, density: Array) -> tuple[Array, Array]:
    """The tissue that light crosses in each pixel's sphere, and its share of the diameter."""
    rows, columns = np.nonzero(index >= 0)
    ids = index[rows, columns]
    radius = np.maximum(s.radius[ids], 0.6 / zoom)
    off = ((columns + 0.5) / zoom - s.x[ids]) ** 2 + ((rows + 0.5) / zoom - s.y[ids]) ** 2
    rise, thickness = np.zeros((2, *index.shape), np.float32)
    rise[rows, columns] = np.sqrt(np.maximum(1 - off / radius**2, 0.05))
    thickness[rows, columns] = rise[rows, columns] * radius * density[ids]
    return thickness, rise


def shine_through(rng: Generator, s: Spheres, index: Array, light: Array, unit: float) -> Array:
    """`light` after it has passed the spheres, whose depth buffer is `index`."""
    zoom = index.shape[1] / light.shape[1]
    density = np.exp(rng.uniform(0, 0.3) * wave(s.along / (25 * unit), s.strand))
    density *= np.exp(s.swelling * sometimes(rng, 0.4, -0.6, 0.6))
    thickness, rise = _thickness(s, index, zoom, density)
    behind = rasterise(replace(s, z=-s.z), index.shape[1], len(index), zoom)
    strand = np.append(s.strand, -1)
    crossing = np.abs(strand[behind] - strand[index]) > 1e-3
    thickness += _thickness(s, behind, zoom, density)[0] * crossing * sometimes(rng, 0.7, 0.3, 1)

    absorbance = (thickness / unit) ** rng.uniform(0.3, 1) * log_uniform(rng, 0.35, 5)
    absorbance += sometimes(rng, 0.35, 0.3, 2) * (1 - rise) * (index >= 0)  # refraction at the rim
    absorbance *= 1 + sometimes(rng, 0.6, 0.02, 0.18) * field(rng, index.shape, 2 * unit * zoom)
    brown = np.array([0.7, 1, 1.55]) ** sometimes(rng, 0.55, 0.2, 1.4)
    stray = rng.uniform(0.02, 0.35) * brown ** -sometimes(rng, 0.5, 0.3, 1.2)  # lights the front
    passed = [
        cv2.resize(
            float(floor) + float(1 - floor) * np.exp(-float(weight) * absorbance),
            light.shape[1::-1],
            interpolation=cv2.INTER_AREA,
        )
        for weight, floor in zip(brown, stray, strict=True)
    ]
    shadow = 1 - sometimes(rng, 0.3, 0.1, 0.5) * (1 - blurred(passed[1], unit * rng.uniform(1, 5)))
    scene: Array = light * cv2.merge(passed) * shadow[..., None]
    return scene
