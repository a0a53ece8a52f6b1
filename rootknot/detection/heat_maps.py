"""Grad-CAM over a whole photo, seen as its detector sees it. A map spans the photo."""

import numpy as np

from rootknot.arrays import Array
from rootknot.detection.tiled import search
from rootknot.detection.tiling import cells_of, cut_tile, tiles_of
from rootknot.detection.whole import squared
from rootknot.models.model_file import Model
from rootknot.models.runtimes import open_runtime
from rootknot.models.torch_network import load_network
from rootknot.networks.grad_cam import grad_cam


def whole_heat(model: Model, rgb: Array) -> Array:
    return grad_cam(load_network(model), squared(rgb, model.info.side)[0], model.info.threshold)


def tiled_heat(model: Model, rgb: Array) -> Array:
    network, working = load_network(model), search(open_runtime(model, "cpu"), rgb).rgb
    heat = np.zeros(cells_of(working), np.float32)
    for tile in tiles_of(*working.shape[1::-1]):
        cells = grad_cam(network, cut_tile(tile, working), model.info.threshold)
        for piece in tile:
            heat[piece.core_cells()] = cells[piece.core_cells(in_tile=True)]
    return heat
