"""A photo, or an enlarged part of it, as an upright JPEG: browsers show what the model saw."""

import io
import threading
from pathlib import Path

from PIL import Image

from rootknot.arrays import Array
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.photos.resizing import resized
from rootknot.results.corrections import Rectangle
from rootknot.runs.manifest import PhotoRecord

_MOST_PIXELS, _LONGEST_SIDE = 40e6, 16_000  # browsers refuse much larger canvases
_CROP_SIDE = 400
_decoding = threading.Semaphore(2)  # a page asks for a dozen photos at once


def _read(record: PhotoRecord, out: Path) -> Array:
    try:
        return read_photo(record.path(out))
    except PhotoError as error:  # without its name, which blind scoring hides
        raise PhotoError(
            "This photo's file has moved or changed. Put it back, or count the photos again."
        ) from error


def _jpeg(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def whole(record: PhotoRecord, out: Path) -> bytes:
    with _decoding:
        rgb = _read(record, out)
        shrink = min((_MOST_PIXELS / (rgb.size / 3)) ** 0.5, _LONGEST_SIDE / max(rgb.shape), 1)
        return _jpeg(Image.fromarray(resized(rgb, shrink)))


def crop(record: PhotoRecord, out: Path, window: Rectangle) -> bytes:
    """The square `window`. What lies beyond the photo is black."""
    with _decoding:
        image = Image.fromarray(_read(record, out))
    x0, y0, x1, y1 = window
    shrunk = image.reduce(by := max(int((x1 - x0) / _CROP_SIDE), 1))
    extent = (x0 / by, y0 / by, x1 / by, y1 / by)
    size = (_CROP_SIDE, _CROP_SIDE)
    return _jpeg(shrunk.transform(size, Image.Transform.EXTENT, extent, Image.Resampling.BICUBIC))
