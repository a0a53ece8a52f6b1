"""Decode a JPEG strictly. Pillow fills a lost part with grey, which would pass for fewer galls."""

import re

import cv2
import simplejpeg

from rootknot.arrays import Array

# For each EXIF orientation: whether to mirror x and y. From 5 on, the axes are swapped first.
MIRRORS = {2: (1, 0), 3: (1, 1), 4: (0, 1), 5: (0, 0), 6: (1, 0), 7: (1, 1), 8: (0, 1)}
_MARKER, _SCAN, _BASELINE = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]"), b"\xff\xda", b"\xff\xc0"
_METADATA = range(0xE1, 0xEE)
_LOST = re.compile("premature end|bad huffman|bad arithmetic|instead of rst", re.IGNORECASE)
_LEFT_OVER = re.compile(r"(\d+) extraneous bytes before marker 0xd[0-79]")
_SPARE_BYTES = 64  # some cameras end on a few; more, unless zeros, are pixels that were skipped


def _tidied(content: bytes) -> bytes:
    """Only the first warning is heard, so harmless quirks of the header would hide damage."""
    parts, end = [content[:2]], 2
    while marker := _MARKER.search(content, end):
        end = marker.end() + max(int.from_bytes(content[marker.end() : marker.end() + 2]), 2)
        segment = content[marker.start() : end]
        if marker[0] == _SCAN:
            sequential = any(part.startswith(_BASELINE) for part in parts)
            # Some phones leave the range of coefficients blank.
            return b"".join(
                [*parts, segment[:-3] + b"\0\x3f\0" if sequential else segment, content[end:]]
            )
        if marker[0][1] not in _METADATA:
            parts.append(segment)
    return content


def _is_damage(warning: str, content: bytes) -> bool:
    if left := _LEFT_OVER.search(warning):
        return int(left[1]) > _SPARE_BYTES and bytes(int(left[1])) + b"\xff" not in content
    return bool(_LOST.search(warning))


def upright_jpeg(content: bytes, orientation: int) -> Array | None:
    """None for an unusual file with no sign of damage."""
    content = _tidied(content)
    try:
        rgb: Array = simplejpeg.decode_jpeg(content, strict=True)
    except ValueError as error:
        if _is_damage(str(error), content):
            raise ValueError(
                "a part is lost or garbled; if it looks whole, save it again"
            ) from error
        return None
    if orientation not in MIRRORS:
        return rgb
    rgb, (across, down) = cv2.transpose(rgb) if orientation > 4 else rgb, MIRRORS[orientation]
    return cv2.flip(rgb, -1 if across and down else across, rgb) if across or down else rgb
