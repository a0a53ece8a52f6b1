"""Detect galls in a photo: choose how to resize it, tile it, run the tiles and merge them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.background import lines_in
from rootknot.detection.boxes import Detections, areas
from rootknot.detection.merging import merge_tiles, weighted_nms
from rootknot.detection.prediction import Prediction, RootEvidence, pack_boxes
from rootknot.detection.quality import measure_quality
from rootknot.detection.root_map import RootMap, StoredRootMap, root_width
from rootknot.detection.tiling import CELL, TILE, Tile, cells_of, tiles_of
from rootknot.models.model_file import ModelInfo
from rootknot.models.tile_output import Runtime, TileOutput
from rootknot.photos.resizing import resized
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


def _boxes(output: TileOutput, tile: Tile) -> Detections:
    found = Detections(output.xyxy, output.scores.max(1), output.scores.argmax(1))
    found, low, high = found.above(DETECTION.min_confidence), tile.window[:2], tile.window[2:]
    found = found.with_boxes((found.xyxy.astype(float) + low * 2).clip(low * 2, high * 2))
    return weighted_nms(found[areas(found.xyxy) > 1])


def _run(runtime: Runtime, rgb: Array, tiles: list[Tile], maps: int) -> tuple[Detections, Array]:
    cells, per_tile = np.zeros((*cells_of(rgb), maps), np.float32), []
    for start in range(0, len(tiles), _BATCH):
        batch = tiles[start : start + _BATCH]
        for tile, output in zip(batch, runtime([t.cut_from(rgb) for t in batch]), strict=True):
            cells[tile.core_cells()] = output.root_map[tile.core_cells(tile.window[:2])]
            per_tile.append(_boxes(output, tile))
    return merge_tiles(tiles, per_tile), cells


def _search_at(runtime: Runtime, rgb: Array, factor: float, overview: Array) -> Search:
    working = resized(rgb, factor)
    height, width = working.shape[:2]
    # Background is skipped only if both the network's overview and plain contrast find it bare.
    seen = cv2.resize(RootMap.from_network(overview, 1).root, cells_of(working)[::-1]) > 0
    tiles = tiles_of(width, height, lines_in(working) | seen)
    found, cells = _run(runtime, working, tiles, overview.shape[2])
    back = np.tile([rgb.shape[1] / width, rgb.shape[0] / height], 2)
    return Search(found.with_boxes(found.xyxy * back), factor, working, cells)


def search(runtime: Runtime, rgb: Array, resize_factor: float | None = None) -> Search:
    """Searches a photo at `resize_factor`, or else at the one that its roots' width sets."""
    pixels = rgb.shape[0] * rgb.shape[1]
    shrink = TILE / max(rgb.shape[:2])
    small = resized(rgb, shrink)
    (tile,) = tiles_of(small.shape[1], small.shape[0])
    overview = runtime([tile.cut_from(small)])[0].root_map[tile.core_cells()]
    largest = math.sqrt(_MOST_PIXELS / pixels)
    if resize_factor is not None:
        return _search_at(runtime, rgb, min(resize_factor, max(largest, 1)), overview)

    usual = min(math.sqrt(_USUAL_PIXELS / pixels), 8 * shrink)
    wanted = shrink * DETECTION.root_width_px / w if (w := root_width(overview)) else usual
    first = _search_at(runtime, rgb, min(max(wanted, shrink / 2), usual), overview)
    thinnest = DETECTION.thinnest_root_px
    if (width := root_width(first.cells)) and width < thinnest and first.resize_factor < 0.6:
        finer = min(first.resize_factor * 2 * thinnest / width, largest, 1)  # a detailed scan
        return _search_at(runtime, rgb, finer, overview)
    return first


def predict_tiled(
    runtime: Runtime, model: ModelInfo, rgb: Array, resize_factor: float | None = None
) -> Prediction:
    found, root = search(runtime, rgb, resize_factor), None
    if width := root_width(found.cells):
        root_map = RootMap.from_network(found.cells, CELL / found.resize_factor)
        root = RootEvidence(
            map=StoredRootMap.of(root_map),
            width_px=width / found.resize_factor,
            quality=measure_quality(found.rgb, root_map.root, root_map.galled, width),
        )
    return Prediction(
        width=rgb.shape[1],
        height=rgb.shape[0],
        boxes=pack_boxes(found.candidates),
        threshold=model.threshold,
        resize_factor=found.resize_factor,
        root=root,
    )
