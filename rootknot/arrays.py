"""The array type, and its form in a stored file."""

import base64
import zlib
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rootknot.stored import DamagedError, Record

Array = NDArray[Any]


class Packed(Record):
    """An array of integers, deflated and spelled in base64."""

    dtype: Literal["|u1", "<i4"]
    shape: tuple[int, ...]
    data: str

    @staticmethod
    def of(array: Array) -> "Packed":
        deflater = zlib.compressobj(strategy=zlib.Z_RLE)  # as small on maps, and far quicker
        data = base64.b64encode(deflater.compress(array.tobytes()) + deflater.flush()).decode()
        return Packed.model_validate({"dtype": array.dtype.str, "shape": array.shape, "data": data})

    def array(self) -> Array:
        try:
            content = zlib.decompress(base64.b64decode(self.data))
            return np.frombuffer(content, self.dtype).reshape(self.shape)
        except (ValueError, zlib.error) as error:
            raise DamagedError("A stored result is damaged. Count the photos again.") from error
