"""Tiling and merging, with a stand-in for the network that boxes what each tile shows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootknot.detection.background import lines_in
from rootknot.detection.boxes import Detections, areas, as_boxes, intersections, ious
from rootknot.detection.merging import merge_pieces, weighted_nms
from rootknot.detection.tiling import CELL, MARGIN, TILE, cut_tile, tiles_of

sides = st.integers(1, 4000)


def _pieces(width, height, occupied=None):
    return [piece for tile in tiles_of(width, height, occupied) for piece in tile]


def _merged(true, width, height, rng=None, occupied=None):
    pieces, per_piece = _pieces(width, height, occupied), []
    for piece in pieces:
        seen = true + (rng.uniform(-0.7, 0.7, true.shape) if rng else 0)
        seen = seen.clip(piece.window[:2] * 2, piece.window[2:] * 2)
        seen = seen[areas(seen) > 0.1 * areas(true)]
        per_piece.append(
            weighted_nms(Detections(seen, np.full(len(seen), 0.8), np.zeros(len(seen), int)))
        )
    return merge_pieces(pieces, per_piece).xyxy


@given(sides, sides)
def test_the_cores_share_out_the_image(width, height):
    cores = as_boxes([piece.core for piece in _pieces(width, height)])
    assert areas(cores).sum() == intersections(cores, cores).sum() == width * height


def _occupied(boxes, width, height):
    cells = np.zeros((-(-height // CELL), -(-width // CELL)), bool)
    for x0, y0, x1, y1 in (boxes / CELL + [0, 0, 1, 1]).astype(int):
        cells[y0:y1, x0:x1] = True
    return cells


@given(st.integers(0, 10**6), sides, sides, st.integers(0, 12))
def test_every_occupied_cell_is_in_one_core(seed, width, height, patches):
    rng = np.random.default_rng(seed)
    corner = rng.random((patches, 2)) * [width, height]
    occupied = _occupied(
        np.hstack([corner, corner + rng.exponential(200, corner.shape)]), width, height
    )
    owners = np.zeros(occupied.shape, int)
    for tile in tiles_of(width, height, occupied):
        slots = as_boxes([np.add(piece.window, piece.shift_xy * 2) for piece in tile])
        assert 0 <= slots.min() <= slots.max() <= TILE
        assert intersections(slots, slots).sum() == areas(slots).sum()
        for piece in tile:
            owners[piece.core_cells()] += 1
            margins = np.subtract(piece.core, piece.window) * [1, 1, -1, -1]
            assert (margins[np.not_equal(piece.window, [0, 0, width, height])] >= MARGIN).all()
    assert (owners[occupied] == 1).all()
    assert owners.max() <= 1


def test_a_tile_shows_each_piece_where_its_shift_says():
    rgb = np.random.default_rng(0).integers(256, size=(900, 1500, 3), dtype=np.uint8)
    for tile in tiles_of(
        1500, 900, _occupied(as_boxes([(0, 0, 900, 90), (1400, 500, 1499, 899)]), 1500, 900)
    ):
        for piece in tile:
            (x, y), (dx, dy) = piece.core[:2], piece.shift_xy
            assert (cut_tile(tile, rgb)[y + dy, x + dx] == rgb[y, x]).all()


def test_a_root_across_the_photo_is_packed_into_few_tiles():
    rows, columns = np.indices((216, 324))
    assert len(tiles_of(2592, 1728, np.abs(rows - columns * 2 / 3) < 6)) <= 3


@given(
    st.integers(0, 10**6), st.integers(700, 2600), st.integers(700, 1800), st.sampled_from([6, 250])
)
def test_every_gall_counts_once_wherever_it_lies(seed, width, height, most):
    rng = np.random.default_rng(seed)
    size = np.exp(rng.uniform(np.log(10), np.log(260), (250, 1))) * rng.uniform(0.8, 1.2, (250, 2))
    corner = rng.random((250, 2)) * ([width, height] - size)
    true = np.hstack([corner, corner + size])
    true = true[~np.tril(intersections(true, true), -1).any(1)]
    true = true[:most]
    merged = _merged(true, width, height, rng, _occupied(true, width, height))
    assert len(merged) == len(true)
    assert ious(true, merged).max(1).min() > 0.7


@pytest.mark.parametrize("side", [12, 90, 300])
def test_a_gall_on_a_four_tile_corner_counts_once(side):
    x, y = _pieces(2592, 1728)[0].core[2:]
    true = as_boxes([(x - side / 2, y - side / 2, x + side / 2, y + side / 2)])
    assert _merged(true, 2592, 1728) == pytest.approx(true)


@given(st.integers(0, 24))
def test_a_chain_of_touching_galls_across_seams_stays_separate(offset):
    true = as_boxes([(x, 560, x + 30, 590) for x in range(offset, 2500, 24)])
    assert len(_merged(true, 2592, 1728)) == len(true)


def test_five_thousand_galls_are_all_kept():
    true = as_boxes(
        [(x, y, x + 20, y + 20) for x in range(0, 2500, 25) for y in range(0, 1650, 33)]
    )
    assert len(_merged(true, 2592, 1728)) == 5000


def test_a_thin_dark_root_is_not_taken_for_bare_ground():
    rgb = np.random.default_rng(0).normal(20, 1.5, (640, 640, 3)).astype(np.uint8)
    assert not lines_in(rgb).any()
    rgb[300:302, 100:200] += 18
    assert lines_in(rgb)[37, 15:22].all()
