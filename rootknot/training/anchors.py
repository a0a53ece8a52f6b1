"""Anchor sizes by K-means++, with 1 − IoU as the distance."""

import numpy as np
from numpy.random import Generator

from rootknot.arrays import Array

# YOLOv5's anchors for COCO: the baseline of the paper's ablation.
STOCK_ANCHORS = [
    *[(10.0, 13.0), (16.0, 30.0), (33.0, 23.0)],
    *[(30.0, 61.0), (62.0, 45.0), (59.0, 119.0)],
    *[(116.0, 90.0), (156.0, 198.0), (373.0, 326.0)],
]


def _distance(sizes_wh: Array, anchors_wh: Array) -> Array:
    shared = np.minimum(sizes_wh[:, None], anchors_wh).prod(2)
    distance: Array = 1 - shared / (sizes_wh.prod(1)[:, None] + anchors_wh.prod(1) - shared)
    return distance


def kmeans_anchors(rng: Generator, sizes_wh: Array, count: int = 9) -> list[tuple[float, float]]:
    """`count` anchors, from the smallest to the largest."""
    anchors = rng.choice(sizes_wh, 1).astype(float)
    while len(anchors) < count:
        far = _distance(sizes_wh, anchors).min(1) ** 2 + 1e-12
        anchors = np.vstack([anchors, rng.choice(sizes_wh, p=far / far.sum())])
    for _ in range(300):
        nearest, before = _distance(sizes_wh, anchors).argmin(1), anchors.copy()
        for cluster in np.unique(nearest):
            anchors[cluster] = sizes_wh[nearest == cluster].mean(0)
        if np.allclose(anchors, before):
            break
    return [(round(w, 1), round(h, 1)) for w, h in anchors[anchors.prod(1).argsort()].tolist()]
