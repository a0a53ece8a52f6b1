"""Read the plant IDs that a photo carries."""

import json
from pathlib import Path

import zxingcpp
from PIL import ExifTags, Image

from rootknot.photos.decoding import PhotoError, opened, read_photo


def field_book_id(path: Path) -> str | None:
    """The ID that the Field Book app writes, as JSON, to the EXIF user comment."""
    try:
        with opened(path) as image:
            # `image.getexif()` would decode a whole PNG to look for EXIF at its end.
            exif = Image.Image.getexif(image).get_ifd(ExifTags.IFD.Exif)
        comment = exif[ExifTags.Base.UserComment]
        text = comment.decode(errors="replace") if isinstance(comment, bytes) else comment
        # The comment starts with eight bytes that name its encoding.
        record, _ = json.JSONDecoder().raw_decode(text[text.index("{") :].replace("\0", ""))
        plant = record["observation_unit"]["observation_unit_db_id"]
    except (PhotoError, KeyError, ValueError, TypeError, AttributeError):
        return None
    return None if plant is None else str(plant).strip() or None


def barcodes(path: Path) -> list[str]:
    """The texts of all QR and bar codes in the photo."""
    grey = Image.fromarray(read_photo(path)).convert("L")
    # The reader sweeps only along rows and columns, and misses a bar code that lies askew.
    for angle in (0, 22, 45, 67):
        view = grey.rotate(angle, Image.Resampling.BILINEAR, expand=True)
        if texts := {code.text.strip() for code in zxingcpp.read_barcodes(view)} - {""}:
            return sorted(texts)
    return []
