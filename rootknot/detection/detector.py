"""Detect galls in a photo: choose its scale, tile it, run the tiles and merge them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.detection.boxes import Detections, areas
from rootknot.detection.cover import Cover
from rootknot.detection.ground import lines_in
from rootknot.detection.merging import merge_tiles, suppress
from rootknot.detection.resizing import resized
from rootknot.detection.runtimes import Runtime, TileOutput
from rootknot.detection.tiling import TILE, Tile, cells_of, tiles_of

FAINTEST = 0.1  # the least confidence worth keeping as a candidate
_ROOT_WIDTH = 5.0  # pixels; the working scale makes the typical root this wide, within limits
_USUAL_PIXELS = 2592 * 1728
_THINNEST = 2.6  # pixels; roots thinner than this earn more than the usual pixels
_MOST_PIXELS = 60e6
_BATCH = 16


@dataclass(frozen=True)
class Finding:
    candidates: Detections  # in the photo's pixels, down to FAINTEST
    scale: float  # working pixels per pixel of the photo
    working_rgb: Array
    cover: Cover  # of `working_rgb`


def _boxes(output: TileOutput, tile: Tile) -> Detections:
    found = Detections(output.xyxy, output.scores.max(1), output.scores.argmax(1)).above(FAINTEST)
    low, high = tile.window[:2] * 2, tile.window[2:] * 2
    found = found.with_boxes((found.xyxy.astype(float) + low).clip(low, high))
    return suppress(found[areas(found.xyxy) > 1])


def _run(runtime: Runtime, rgb: Array, tiles: list[Tile]) -> tuple[Detections, Cover]:
    cells, per_tile = np.zeros((*cells_of(rgb), 5), np.float32), []
    for start in range(0, len(tiles), _BATCH):
        batch = tiles[start : start + _BATCH]
        for tile, output in zip(batch, runtime([t.cut_from(rgb) for t in batch]), strict=True):
            core = output.cover[tile.core_cells(tile.window[:2])]
            cells[tile.core_cells()][..., : core.shape[2]] = core
            per_tile.append(_boxes(output, tile))
    return merge_tiles(tiles, per_tile), Cover(cells)


def _detect_at(runtime: Runtime, rgb: Array, scale: float, overview: Cover) -> Finding:
    working = resized(rgb, scale)
    height, width = working.shape[:2]
    # Ground is skipped only if both the network's overview and plain contrast find it bare.
    occupied = lines_in(working) | (cv2.resize(overview.root, cells_of(working)[::-1]) > 0)
    found, cover = _run(runtime, working, tiles_of(width, height, occupied))
    back = np.tile([rgb.shape[1] / width, rgb.shape[0] / height], 2)
    return Finding(found.with_boxes(found.xyxy * back), scale, working, cover)


def detect(runtime: Runtime, rgb: Array, scale: float | None = None) -> Finding:
    """Without a `scale`, the roots' own width sets it, so the camera's resolution does not."""
    pixels = rgb.shape[0] * rgb.shape[1]
    shrink = TILE / max(rgb.shape[:2])
    small = resized(rgb, shrink)
    _, overview = _run(runtime, small, tiles_of(small.shape[1], small.shape[0]))
    largest = math.sqrt(_MOST_PIXELS / pixels)
    if scale is not None:
        return _detect_at(runtime, rgb, min(scale, max(largest, 1)), overview)

    usual = min(math.sqrt(_USUAL_PIXELS / pixels), 8 * shrink)
    wanted = shrink * _ROOT_WIDTH / width if (width := overview.root_width) else usual
    finding = _detect_at(runtime, rgb, min(max(wanted, shrink / 2), usual), overview)
    if (width := finding.cover.root_width) and width < _THINNEST and finding.scale < 0.6:
        finer = min(finding.scale * 2 * _THINNEST / width, largest, 1)  # a large, detailed scan
        return _detect_at(runtime, rgb, finer, overview)
    return finding
