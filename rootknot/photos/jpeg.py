"""Decode a JPEG strictly. Pillow fills a lost part with grey, which would pass for fewer galls."""

import re

import numpy as np
import simplejpeg

from rootknot.arrays import Array
from rootknot.photos.orientation import oriented

_MARKER, _SCAN, _BASELINE = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]"), b"\xff\xda", b"\xff\xc0"
_METADATA = {*range(0xE1, 0xEE), 0xFE}
_LOST = re.compile("premature end|bad huffman|bad arithmetic|instead of rst", re.IGNORECASE)
_LEFT_OVER = re.compile(r"(\d+) extraneous bytes before marker 0xd[0-79]")
_SPARE_BYTES = 64  # some cameras end on a few; more, unless zeros, are pixels that were skipped
_JUMP = 24  # grey levels between two rows of pixels
_DAMAGED = "a part is lost or garbled; if it looks whole, save it again"


def without_metadata(content: bytes) -> bytes:
    """Drops a JPEG's metadata, and the harmless quirks of its header."""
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


def _has_a_seam(rgb: Array) -> bool:
    """Each block's brightness is stored as a change from the last, so one wrong byte shifts all
    that follows. That leaves an edge right across the photo, which drops by a row of blocks."""
    green = rgb[:, : rgb.shape[1] // 8 * 8, 1]
    steps = green[8::8].astype(np.int16) - green[7:-1:8]
    steps = steps.reshape(len(steps), green.shape[1] // 8, 8).mean(2)
    for jumps in (steps > _JUMP, steps < -_JUMP):
        for rows in (1, 2):  # colour may be stored in blocks of 16 pixels
            upper, lower = jumps[:-rows], jumps[rows:]
            left, right = (lower & ~upper).cumsum(1), (upper & ~lower)[:, ::-1].cumsum(1)[:, ::-1]
            at, across = np.arange(steps.shape[1]), steps.shape[1]
            if ((left > 0.8 * at + 1) & (right > 0.8 * (across - at) + 1) & (at > 2)).any():
                return True
    return False


def upright_jpeg(content: bytes, orientation: int) -> Array | None:
    """Decodes a JPEG. Returns None for an unusual file with no sign of damage."""
    content = without_metadata(content)  # only the first warning is heard, so quirks hide damage
    try:
        rgb: Array = simplejpeg.decode_jpeg(content, strict=True)
    except ValueError as error:
        if _is_damage(str(error), content):
            raise ValueError(_DAMAGED) from error
        return None
    if _has_a_seam(rgb):
        raise ValueError(_DAMAGED)
    return oriented(rgb, orientation)
