"""The renderer's one shape: spheres, swept along paths into a depth buffer."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np

from rootknot.arrays import Array

SPACING = 0.3  # between neighbours on a path, in radii
_ID_BITS = 26


class Part(IntEnum):
    MAIN = 0
    LATERAL = 1
    FINE = 2
    STUB = 3  # and other roots that bear no galls
    THREAD = 4  # too thin to resolve, and no part of the root's length
    STEM = 5
    SEED = 6
    BEAD = 7
    SOIL = 8
    PERLITE = 9
    EGGS = 10


@dataclass
class Spheres:
    """Parallel arrays. A strand's spheres are consecutive, from its base to its tip."""

    x: Array
    y: Array
    z: Array  # towards the camera
    radius: Array
    healthy_radius: Array  # before any gall
    heading: Array
    along: Array  # distance from the strand's base
    step: Array  # distance to the next sphere
    strand: Array  # a random number per strand, which also seeds its look
    part: Array
    gall: Array  # the gall's number, or -1
    swelling: Array  # 0 on healthy root, 1 at a gall's widest

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, index: Array) -> "Spheres":
        return Spheres(*(getattr(self, f.name)[index] for f in fields(self)))

    @staticmethod
    def join(parts: Sequence["Spheres"]) -> "Spheres":
        return Spheres(
            *(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Spheres))
        )

    def slope(self) -> Array:
        """How fast the radius grows along the strand."""
        same = self.strand == np.roll(self.strand, -1)
        slope: Array = np.clip((np.roll(self.radius, -1) - self.radius) / self.step, -1, 1) * same
        return slope


def rasterise(spheres: Spheres, width: int, height: int, zoom: float) -> Array:
    """The index of the nearest sphere at each pixel, or -1, with `zoom` pixels per unit."""
    x, y, z, radius = (
        (v * zoom).astype(np.float32) for v in (spheres.x, spheres.y, spheres.z, spheres.radius)
    )
    radius = np.maximum(radius, 0.6)
    # Paths are sampled for the healthy root, far more closely than a gall needs.
    progress = np.cumsum(spheres.step / (SPACING * spheres.radius) + 1e-3).astype(np.int64)
    needed = np.diff(progress, prepend=-1) > 0
    needed &= (x > -radius) & (x < width + radius) & (y > -radius) & (y < height + radius)
    if not needed.any():
        return np.full((height, width), -1, np.int32)
    reach = np.ceil(radius + 0.2).astype(np.int32)
    pad = 2 * int(reach[needed].max()) + 2
    stride = width + 2 * pad
    nearest = np.zeros((height + 2 * pad) * stride, np.int64)
    z += 1 - z.min()
    for size in np.unique(reach[needed]):
        dy, dx = np.mgrid[-size : size + 1, -size : size + 1].reshape(2, -1)
        disc = dx**2 + dy**2 <= (size + 0.5) ** 2
        dx, dy = dx[disc], dy[disc]
        offsets, dx, dy = dy * stride + dx, dx.astype(np.float32), dy.astype(np.float32)
        members = np.flatnonzero(needed & (reach == size))
        for ids in np.array_split(members, len(members) * len(dx) // 60_000 + 1):
            column, row = np.floor(x[ids]), np.floor(y[ids])
            rise = radius[ids, None] ** 2 - (dx + (column + 0.5 - x[ids])[:, None]) ** 2
            rise -= (dy + (row + 0.5 - y[ids])[:, None]) ** 2
            depth = (np.sqrt(np.abs(rise)) + z[ids, None]) * 256
            # Depth above the index in one integer, so a single maximum settles both.
            keys = (depth.astype(np.int64) << _ID_BITS | ids[:, None] + 1) * (rise > 0)
            origin = (row.astype(np.int64) + pad) * stride + column.astype(np.int64) + pad
            np.maximum.at(nearest, (origin[:, None] + offsets).ravel(), keys.ravel())
    visible = nearest.reshape(-1, stride)[pad : pad + height, pad : pad + width]
    index: Array = (visible & (2**_ID_BITS - 1)).astype(np.int32) - 1
    return index
