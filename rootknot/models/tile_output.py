"""What every runtime gives for a tile."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rootknot.arrays import Array
from rootknot.errors import RootknotError


class TileOutput(NamedTuple):
    xyxy: Array  # one box per anchor and cell
    scores: Array  # box, class
    root_map: Array = np.zeros(0)  # of galls: row, column, channel


def checked(outputs: Sequence[Array]) -> Sequence[Array]:
    if not all(np.isfinite(output).all() for output in outputs):  # or it would pass for no galls
        raise RootknotError("The model gives no numbers: its weights are damaged.")
    return outputs


Runtime = Callable[[Sequence[Array]], list[TileOutput]]
