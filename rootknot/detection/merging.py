"""Reduce the network's many boxes to one per object, within a tile and across seams."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas, centres, contains, intersections, ious
from rootknot.detection.tiling import Tile
from rootknot.thresholds import DETECTION

_SAME_IOU = DETECTION.same_iou
_NESTED_SHARE, _NESTED_IOU = 0.8, 0.3  # a part of a gall, boxed again inside the whole
_VOTING_IOU = 0.6
_CUT_MARGIN = 4  # a box this near a tile's inner edge may go on beyond it


def weighted_nms(
    found: Detections, same_iou: float = _SAME_IOU, nested_iou: float = _NESTED_IOU
) -> Detections:
    """Keep the surest box of each cluster, placed at the cluster's weighted mean."""
    found = found[np.argsort(-found.confidence, kind="stable")]
    left, sizes, kept, boxes = np.arange(len(found)), areas(found.xyxy), [], found.xyxy.copy()
    while len(left):
        best, rivals = left[0], found.xyxy[left]
        shared = intersections(rivals[:1], rivals)[0]
        iou = shared / np.maximum(sizes[best] + sizes[left] - shared, 1e-9)
        iou[0] = 1
        votes = found.confidence[left] ** 2 * (iou > _VOTING_IOU)
        boxes[best] = votes @ rivals / votes.sum()
        kept.append(best)
        nested = shared > _NESTED_SHARE * np.minimum(sizes[best], sizes[left])
        left = left[iou < np.where(nested, nested_iou, same_iou)]
    return found.with_boxes(boxes)[np.array(kept, int)]


def _twins(windows: Array, members: list[Array], xyxy: Array) -> Iterator[tuple[float, int, int]]:
    """Boxes of two tiles that agree on the strip that both tiles see."""
    overlapping = intersections(windows, windows) > 0
    for a, b in combinations(range(len(windows)), 2):
        if overlapping[a, b]:
            low = np.maximum(windows[a, :2], windows[b, :2])
            high = np.minimum(windows[a, 2:], windows[b, 2:])
            iou = ious(*(xyxy[members[t]].clip(np.tile(low, 2), np.tile(high, 2)) for t in (a, b)))
            for i, j in np.argwhere(iou > _SAME_IOU):
                yield iou[i, j], members[a][i], members[b][j]


def merge_tiles(tiles: Sequence[Tile], per_tile: Sequence[Detections]) -> Detections:
    """One box per object. `per_tile` is suppressed already, and in the image's coordinates."""
    found = Detections.join(per_tile)
    if not len(found):
        return found
    windows, cores = np.array([t.window for t in tiles]), np.array([t.core for t in tiles])
    tile_of = np.repeat(np.arange(len(tiles)), [len(part) for part in per_tile])
    members = np.split(np.arange(len(found)), np.cumsum([len(part) for part in per_tile])[:-1])
    groups = {i: [i] for i in range(len(found))}
    for _, i, j in sorted(_twins(windows, members, found.xyxy), reverse=True):
        # Boxes that one tile told apart are neighbours, whatever another tile made of them.
        if set(tile_of[groups[i]]).isdisjoint(tile_of[groups[j]]):
            groups |= dict.fromkeys(joined := groups[i] + groups[j], joined)

    near_edge = np.abs(found.xyxy - windows[tile_of]) < _CUT_MARGIN
    cut = (near_edge & (windows != cores)[tile_of]).any(1)
    xyxy, confidence, kept = found.xyxy.copy(), found.confidence.copy(), []
    for group in (group for i, group in groups.items() if i == group[0]):
        pieces = found.xyxy[group]
        whole = np.concatenate([pieces[:, :2].min(0), pieces[:, 2:].max(0)])
        owners = contains(cores, centres(whole)[None])[0]
        seen_by_owner = [i for i in group if owners[tile_of[i]]]
        if owners.any() and not seen_by_owner:  # the tile with the better view saw nothing
            continue
        best = (seen_by_owner or group)[0]
        if cut[best]:
            xyxy[best], confidence[best] = whole, found.confidence[group].max()
        kept.append(best)
    return Detections(xyxy, confidence, found.class_id)[np.array(kept, int)]
