"""Reduce the network's many boxes to one per object, within a piece and across seams."""

from collections.abc import Iterator, Sequence

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas, centres, contains, intersections, ious
from rootknot.detection.tiling import Piece
from rootknot.thresholds import DETECTION

_SAME_IOU = DETECTION.same_iou
_NESTED_SHARE, _NESTED_IOU = 0.8, 0.3  # a part of a gall, boxed again inside the whole
_VOTING_IOU = 0.6
_CUT_MARGIN = 4  # a box this near a piece's inner edge may go on beyond it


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
    """Boxes of two pieces that agree on the strip that both pieces see."""
    for a, b in np.argwhere(np.triu(intersections(windows, windows) > 0, 1)):
        if len(members[a]) and len(members[b]):
            low = np.maximum(windows[a, :2], windows[b, :2])
            high = np.minimum(windows[a, 2:], windows[b, 2:])
            iou = ious(*(xyxy[members[t]].clip(np.tile(low, 2), np.tile(high, 2)) for t in (a, b)))
            for i, j in np.argwhere(iou > _SAME_IOU):
                yield iou[i, j], members[a][i], members[b][j]


def merge_pieces(pieces: Sequence[Piece], per_piece: Sequence[Detections]) -> Detections:
    """Leaves one box per object. `per_piece` is suppressed already, and in the image's pixels."""
    found = Detections.join(per_piece)
    if not len(found):
        return found
    windows, cores = np.array([t.window for t in pieces]), np.array([t.core for t in pieces])
    piece_of = np.repeat(np.arange(len(pieces)), [len(part) for part in per_piece])
    members = np.split(np.arange(len(found)), np.cumsum([len(part) for part in per_piece])[:-1])
    groups = {i: [i] for i in range(len(found))}
    for _, i, j in sorted(_twins(windows, members, found.xyxy), reverse=True):
        # Boxes that one piece told apart are neighbours, whatever another piece made of them.
        if set(piece_of[groups[i]]).isdisjoint(piece_of[groups[j]]):
            groups |= dict.fromkeys(joined := groups[i] + groups[j], joined)

    near_edge = np.abs(found.xyxy - windows[piece_of]) < _CUT_MARGIN
    cut = (near_edge & (windows != cores)[piece_of]).any(1)
    xyxy, confidence, kept = found.xyxy.copy(), found.confidence.copy(), []
    for group in (group for i, group in groups.items() if i == group[0]):
        parts = found.xyxy[group]
        whole = np.concatenate([parts[:, :2].min(0), parts[:, 2:].max(0)])
        owners = contains(cores, centres(whole)[None])[0]
        seen_by_owner = [i for i in group if owners[piece_of[i]]]
        if owners.any() and not seen_by_owner:  # the piece with the better view saw nothing
            continue
        best = (seen_by_owner or group)[0]
        if cut[best]:
            xyxy[best], confidence[best] = whole, found.confidence[group].max()
        kept.append(best)
    return Detections(xyxy, confidence, found.class_id)[np.array(kept, int)]
