"""Decode any supported photo to upright 8-bit RGB."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from rootknot.arrays import Array
from rootknot.errors import RootknotError, is_out_of_memory
from rootknot.photos.depth import eight_bit, on_black
from rootknot.photos.jpeg import upright_jpeg
from rootknot.photos.orientation import oriented, swaps_axes
from rootknot.photos.tiff import is_tiff, read_tiff, tiff_header

LIMIT_MEGAPIXELS = 200
_FORMATS = ["JPEG", "PNG", "TIFF", "BMP", "WEBP", "HEIF"]
_PNG_DEPTH_AT = 24  # the byte of the header

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # we have our own limit


class PhotoError(RootknotError):
    """One photo cannot be used. The others go on."""


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Makes whatever fails inside a `PhotoError`, but for a lack of memory: that is no photo's."""
    try:
        if path.stat().st_size == 0:
            raise PhotoError("the file is empty")
        yield
    except PhotoError:
        raise
    except UnidentifiedImageError as error:
        raise PhotoError("not a JPEG, PNG, TIFF, BMP, WebP or HEIC photo") from error
    except NotImplementedError as error:
        raise PhotoError(str(error)) from error
    except Exception as error:  # decoders raise all kinds on damaged files
        if is_out_of_memory(error) and not _is_implausible(path):
            raise MemoryError from error
        reason = getattr(error, "strerror", None) or f"damaged: {error}"
        raise PhotoError(f"the file cannot be read ({reason})") from error


def _is_implausible(path: Path) -> bool:
    """Whether so small a file can have exhausted memory only by a damaged header."""
    return path.stat().st_size < 20_000


def _refuse_if_vast(width: int, height: int) -> None:
    if (megapixels := width * height / 1e6) > LIMIT_MEGAPIXELS:
        raise PhotoError(f"{megapixels:.0f} megapixels is over the limit of {LIMIT_MEGAPIXELS}")


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """Opens a photo, reading only its header."""
    with _reading(path), Image.open(path, formats=_FORMATS) as image:
        _refuse_if_vast(*image.size)
        yield image


def _orientation(image: Image.Image) -> int:
    # `image.getexif()` would decode a whole PNG to look for EXIF at its end.
    return int(Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1))


def upright_size(path: Path) -> tuple[tuple[int, int], int]:
    """The width and height as `read_photo` gives them, and the EXIF orientation."""
    with _reading(path):
        if is_tiff(path):
            width, height, orientation = tiff_header(path)
            _refuse_if_vast(width, height)
        else:
            with opened(path) as image:
                (width, height), orientation = image.size, _orientation(image)
    return (height, width) if swaps_axes(orientation) else (width, height), orientation


def _deep_png(content: bytes) -> Array:
    """Pillow keeps only the upper byte of deep colour, in which 12 bits are nearly black."""
    from imagecodecs import png_decode

    samples = np.atleast_3d(png_decode(content))
    colours = 3 if samples.shape[2] >= 3 else 1
    rgb = np.repeat(eight_bit(samples[..., :colours]), 3 // colours, 2)
    return on_black(rgb, eight_bit(samples[..., -1])) if samples.shape[2] > colours else rgb


def read_photo(path: Path) -> Array:
    with _reading(path):
        if is_tiff(path):
            upright_size(path)
            return read_tiff(path)
    with opened(path) as image:
        if image.format in ("JPEG", "MPO"):
            if (rgb := upright_jpeg(path.read_bytes(), _orientation(image))) is not None:
                return rgb
        elif image.format == "PNG" and (content := path.read_bytes())[_PNG_DEPTH_AT] == 16:
            return oriented(_deep_png(content), _orientation(image))
        ImageOps.exif_transpose(image, in_place=True)
        if image.has_transparency_data:
            rgba = np.asarray(image.convert("RGBA"))
            return on_black(rgba[..., :3], rgba[..., 3])
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
