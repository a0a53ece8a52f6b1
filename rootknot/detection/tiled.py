"""Detect galls in a photo: choose how to resize it, tile it, run the tiles and merge them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.background import lines_in
from rootknot.detection.boxes import Detections, areas, as_boxes, centred_in
from rootknot.detection.merging import merge_pieces, weighted_nms
from rootknot.detection.prediction import Prediction, RootEvidence, pack_boxes
from rootknot.detection.quality import measure_quality
from rootknot.detection.root_map import RootMap, StoredRootMap, root_width, sureness
from rootknot.detection.tiling import CELL, TILE, Tile, cells_of, cut_tile, tiles_of
from rootknot.models.model_file import ModelInfo
from rootknot.models.tile_output import Runtime, TileOutput
from rootknot.photos.resizing import resized
from rootknot.tags.finding import find_tags, pixels_per_mm, without_tags
from rootknot.thresholds import DETECTION

_USUAL_PIXELS = 2592 * 1728
_MOST_PIXELS = 60e6
_BATCH = 16


@dataclass(frozen=True)
class Search:
    """A photo as the network saw it, and what it found."""

    candidates: Detections  # in the photo's pixels
    resize_factor: float
    rgb: Array  # resized
    cells: Array  # the network's map of `rgb`: row, column, channel


def _boxes(output: TileOutput, tile: Tile) -> Iterator[Detections]:
    """Yields what each piece of a tile shows, in the image's pixels."""
    found = Detections(output.xyxy, output.scores.max(1), output.scores.argmax(1))
    found = found.above(DETECTION.min_confidence)
    for piece in tile:
        xyxy, low, high = (
            found.xyxy.astype(float) - piece.shift_xy * 2,
            piece.window[:2],
            piece.window[2:],
        )
        own = found.with_boxes(xyxy.clip(low * 2, high * 2))[
            centred_in(xyxy, as_boxes([piece.window]))
        ]
        yield weighted_nms(own[areas(own.xyxy) > 1])


def _run(runtime: Runtime, rgb: Array, tiles: list[Tile], maps: int) -> tuple[Detections, Array]:
    cells, per_piece = np.zeros((*cells_of(rgb), maps), np.float32), list[Detections]()
    for start in range(0, len(tiles), _BATCH):
        batch = tiles[start : start + _BATCH]
        for tile, output in zip(batch, runtime([cut_tile(t, rgb) for t in batch]), strict=True):
            per_piece += _boxes(output, tile)
            for piece in tile:
                cells[piece.core_cells()] = output.root_map[piece.core_cells(in_tile=True)]
    return merge_pieces([piece for tile in tiles for piece in tile], per_piece), cells


def _search_at(runtime: Runtime, rgb: Array, factor: float, overview: Array) -> Search:
    working = resized(rgb, factor)
    height, width = working.shape[:2]
    # Background is skipped only if both the network's overview and plain contrast find it bare.
    seen = cv2.resize(RootMap.from_network(overview, 1).root, cells_of(working)[::-1]) > 0
    tiles = tiles_of(width, height, lines_in(working) | seen)
    found, cells = _run(runtime, working, tiles, overview.shape[2])
    back = np.tile([rgb.shape[1] / width, rgb.shape[0] / height], 2)
    return Search(found.with_boxes(found.xyxy * back), factor, working, cells)


def _fitting(overview: Array, shrink: float) -> float | None:
    """The factor that suits the roots in a photo's overview, which was resized by `shrink`."""
    if (width := root_width(overview)) is None:
        return None
    # Shrinking blurs by up to a pixel, which widens thin roots most.
    width = math.sqrt(max(width**2 - max(1 - shrink**2, 0), 0.1))
    seen, limits = RootMap.from_network(overview, CELL), DETECTION
    widths = limits.root_width_px, limits.swollen_width_px
    widest = np.interp(seen.galled.sum() / seen.root.sum(), (0, limits.swollen_share), widths)
    if_swollen = min(widest / width, limits.swollen_side_px / TILE, 1 / shrink)
    return shrink * max(limits.root_width_px / width, float(if_swollen))


def search(runtime: Runtime, rgb: Array, resize_factor: float | None = None) -> Search:
    """Searches a photo at `resize_factor`, or else at the one that its roots' width sets."""
    pixels = rgb.shape[0] * rgb.shape[1]
    shrink = TILE / max(rgb.shape[:2])
    small = resized(rgb, shrink)
    (tile,) = tiles_of(small.shape[1], small.shape[0])
    overview = runtime([cut_tile(tile, small)])[0].root_map[tile[0].core_cells()]
    largest = math.sqrt(_MOST_PIXELS / pixels)
    if resize_factor is not None:
        return _search_at(runtime, rgb, min(resize_factor, max(largest, 1)), overview)

    usual = min(math.sqrt(_USUAL_PIXELS / pixels), 8 * shrink)
    wanted = _fitting(overview, shrink) or usual
    first = _search_at(runtime, rgb, min(max(wanted, shrink / 2), usual), overview)
    thinnest = DETECTION.thinnest_root_px
    if (width := root_width(first.cells)) and width < thinnest and first.resize_factor < 0.6:
        finer = min(first.resize_factor * 2 * thinnest / width, largest, 1)  # a detailed scan
        return _search_at(runtime, rgb, finer, overview)
    return first


def predict_tiled(
    runtime: Runtime, model: ModelInfo, rgb: Array, resize_factor: float | None = None
) -> Prediction:
    tags = find_tags(rgb)
    found, root = search(runtime, without_tags(rgb, tags), resize_factor), None
    if width := root_width(found.cells):
        root_map = RootMap.from_network(found.cells, CELL / found.resize_factor)
        root = RootEvidence(
            map=StoredRootMap.of(root_map),
            width_px=width / found.resize_factor,
            quality=measure_quality(found.rgb, root_map.root, root_map.galled, width),
            sureness=sureness(found.cells, width),
        )
    return Prediction(
        width=rgb.shape[1],
        height=rgb.shape[0],
        boxes=pack_boxes(found.candidates),
        threshold=model.threshold,
        resize_factor=found.resize_factor,
        root=root,
        tagged=bool(tags),
        pixels_per_mm=pixels_per_mm(tags, (rgb.shape[1], rgb.shape[0])),
    )
