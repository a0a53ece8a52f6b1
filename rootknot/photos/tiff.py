"""Decode TIFFs as scanners and ImageJ write them, with a library made for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rootknot.arrays import Array
from rootknot.photos.depth import eight_bit, on_black
from rootknot.photos.orientation import oriented

if TYPE_CHECKING:
    from tifffile import TiffFile, TiffPage

_MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_WHITE_IS_ZERO, _PALETTE, _CMYK = 0, 3, 5  # photometric interpretations
_KNOWN = (_WHITE_IS_ZERO, 1, 2, _PALETTE, _CMYK, 6)


def is_tiff(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _MAGIC


@contextmanager
def _opened(path: Path) -> Iterator[tuple["TiffFile", "TiffPage", int]]:
    """The file, its first page, and that page's orientation."""
    import logging

    import tifffile

    logging.getLogger("tifffile").disabled = True  # it logs each odd tag
    with tifffile.TiffFile(path) as tiff:
        yield tiff, tiff.pages.first, int(tiff.pages.first.tags.valueof("Orientation", 1))


def tiff_header(path: Path) -> tuple[int, int, int]:
    """The width and height as they are stored, and the orientation."""
    with _opened(path) as (_, page, orientation):
        return int(page.imagewidth), int(page.imagelength), orientation


def _samples(tiff: "TiffFile", page: "TiffPage") -> Array:
    """The one picture, as row, column and sample."""
    pages = [p for p in (own.aspage() for own in tiff.pages) if not (p.is_reduced or p.is_mask)]
    if len(pages) == 3 and (tiff.imagej_metadata or {}).get("channels") == 3:  # a composite
        return np.dstack([own.asarray() for own in pages])
    if (count := max(len(pages), (tiff.imagej_metadata or {}).get("images", 1))) > 1:
        raise NotImplementedError(f"it has {count} pages. Save each page as a photo of its own")
    if page.samplesperpixel > 5 or page.imagedepth > 1 or page.photometric not in _KNOWN:
        raise NotImplementedError("its colours are of an unusual kind. Save it as an RGB TIFF")
    if not all(page.databytecounts):  # it would be filled with black
        raise ValueError("a part is lost")
    samples = page.asarray()
    return np.moveaxis(samples, 0, -1) if page.axes[0] == "S" else np.atleast_3d(samples)


def read_tiff(path: Path) -> Array:
    with _opened(path) as (tiff, page, orientation):
        samples, kind = _samples(tiff, page), page.photometric
        if kind == _PALETTE and page.colormap is not None:
            samples = page.colormap.T[samples[..., 0].astype(int)]
        elif page.bitspersample < 8:
            samples = samples.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
        colours = 4 if kind == _CMYK else 3 if samples.shape[2] >= 3 else 1
        has_alpha = samples.shape[2] > colours and any(page.extrasamples)  # or it is infrared
    rgb = eight_bit(samples[..., :colours])
    if kind == _CMYK:
        rgb = on_black(255 - rgb[..., :3], 255 - rgb[..., 3])
    rgb = 255 - rgb if kind == _WHITE_IS_ZERO else rgb
    rgb = on_black(rgb, eight_bit(samples[..., colours])) if has_alpha else rgb
    return oriented(np.ascontiguousarray(np.broadcast_to(rgb, (*rgb.shape[:2], 3))), orientation)
