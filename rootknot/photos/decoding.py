"""Decode any supported photo to upright 8-bit RGB."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.photos.jpeg import upright_jpeg

LIMIT_MEGAPIXELS = 200
_FORMATS = ["JPEG", "PNG", "TIFF", "BMP", "WEBP", "HEIF"]

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # `opened` has its own limit


class PhotoError(RootknotError):
    """One photo cannot be used. The others go on."""


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The photo with only its header read. Whatever fails inside becomes a `PhotoError`."""
    try:
        if path.stat().st_size == 0:
            raise PhotoError("the file is empty")
        with Image.open(path, formats=_FORMATS) as image:
            if (megapixels := image.width * image.height / 1e6) > LIMIT_MEGAPIXELS:
                raise PhotoError(
                    f"{megapixels:.0f} megapixels is over the limit of {LIMIT_MEGAPIXELS}"
                )
            yield image
    except PhotoError:
        raise
    except UnidentifiedImageError as error:
        raise PhotoError("not a JPEG, PNG, TIFF, BMP, WebP or HEIC photo") from error
    except Exception as error:  # decoders raise all kinds on damaged files
        reason = getattr(error, "strerror", None) or f"damaged: {error}"
        raise PhotoError(f"the file cannot be read ({reason})") from error


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip deep grey to white."""
    deep = np.nan_to_num(np.asarray(image, np.float32))
    # Cameras store 10, 12 or 14 bits in 16, and floats run to 1.
    white = next(
        (top for top in (1, 255, 1023, 4095, 16383, 65535) if deep.max() <= top), deep.max()
    )
    return Image.fromarray((deep.clip(0) * (255 / white) + 0.5).astype(np.uint8))


def read_photo(path: Path) -> Array:
    with opened(path) as image:
        if image.format in ("JPEG", "MPO"):
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            if (rgb := upright_jpeg(path.read_bytes(), orientation)) is not None:
                return rgb
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "F" or image.mode.startswith("I"):
            image = _eight_bit(image)
        if image.has_transparency_data:  # a cut-out root goes on black cloth
            black = Image.new("RGBA", image.size, "black")
            image = Image.alpha_composite(black, image.convert("RGBA"))
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def upright_size(path: Path) -> tuple[tuple[int, int], int]:
    """Width and height as `read_photo` gives them, and the EXIF orientation."""
    with opened(path) as image:
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        # Pillow reports a TIFF's size upright already.
        turned = orientation in (5, 6, 7, 8) and image.format != "TIFF"
        return (image.height, image.width) if turned else image.size, orientation
