"""Find rootknot's tags in a photo: to read its scale, and to keep them from being counted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rootknot.arrays import Array
from rootknot.tags import layout
from rootknot.thresholds import TAGS

_SEARCH_SIDE = 1300  # pixels; a marker is then still about 30 wide in a usual photo
_NEAR = 0.8  # of a marker's side: how far from its place a marker of the same tag may seem to lie
_CUT_MM = 3  # scissors miss the line by so much


@dataclass(frozen=True)
class Tag:
    to_photo: Array  # the homography from its millimetres to the photo's pixels
    markers: int


def _marker_mm(number: int) -> Array:
    return layout.corners(*layout.MARKERS[number], layout.MARKER_SIDE, layout.MARKER_SIDE)


def _mapped(points: Array, homography: Array) -> Array:
    moved: Array = cv2.perspectiveTransform(np.asarray(points, np.float32)[None], homography)[0]
    return moved


def _markers(rgb: Array) -> list[tuple[int, Array]]:
    shrink = max(round(max(rgb.shape[:2]) / _SEARCH_SIDE), 1)
    green = np.ascontiguousarray(
        rgb[: len(rgb) // shrink * shrink, : rgb.shape[1] // shrink * shrink, 1]
    )
    if not green.size:
        return []
    small = cv2.resize(green, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 17
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_CONTOUR
    found, numbers, _ = cv2.aruco.ArucoDetector(layout.DICTIONARY, settings).detectMarkers(small)
    pairs = zip(np.ravel(numbers).tolist() if found else [], found, strict=True)
    return [(int(n), (own[0] + 0.5) * shrink) for n, own in pairs if n in layout.MARKERS]


def _grouped(markers: list[tuple[int, Array]]) -> Iterator[list[tuple[int, Array]]]:
    """The markers of each tag. One alone may be a chance pattern."""
    while markers:
        (number, seen), *others = markers
        guess = np.vstack([cv2.estimateAffine2D(_marker_mm(number), seen)[0], (0, 0, 1)])
        reach = _NEAR * np.linalg.norm(seen[0] - seen[1])
        fits = [
            n != number and np.linalg.norm((_mapped(_marker_mm(n), guess) - own).mean(0)) < reach
            for n, own in others
        ]
        markers = [marker for marker, fit in zip(others, fits, strict=True) if not fit]
        if any(fits):
            yield [(number, seen), *(m for m, fit in zip(others, fits, strict=True) if fit)]


def find_tags(rgb: Array) -> list[Tag]:
    tags = []
    for markers in _grouped(_markers(rgb)):
        printed = np.array([_marker_mm(number) for number, _ in markers], np.float32)
        seen = np.array([own for _, own in markers], np.float32)
        if len(markers) == len(layout.MARKERS):
            # Blur and glare shrink a black square, but leave its middle where it is.
            to_photo = cv2.getPerspectiveTransform(printed.mean(1), seen.mean(1))
        else:
            fitted = cv2.estimateAffine2D(printed.reshape(-1, 2), seen.reshape(-1, 2))[0]
            to_photo = np.vstack([fitted, (0, 0, 1)])
        tags.append(Tag(to_photo, len(markers)))
    return tags


def _stretches(to_photo: Array, at_mm: Array) -> Array:
    """The most and the fewest pixels that a millimetre takes there, in any direction."""
    points = _mapped(at_mm + np.array([(0, 0), (1, 0), (0, 1)]), to_photo)
    return np.linalg.svd(points[1:] - points[0], compute_uv=False)


def pixels_per_mm(tags: list[Tag], size_wh: tuple[int, int]) -> float | None:
    """The photo's scale, unless a tag is so oblique that no one number would be true.

    The tag or the camera may be what is tilted, so the scale must hold both at the tag and where
    its plane meets the middle of the photo.
    """
    scales, squeezes = [], []
    for tag in (tag for tag in tags if tag.markers == len(layout.MARKERS)):
        middle = _mapped(np.array([size_wh]) / 2, np.linalg.inv(tag.to_photo))[0]
        own = _stretches(tag.to_photo, np.array([layout.WIDTH, layout.HEIGHT]) / 2)
        most, fewest = _stretches(tag.to_photo, middle)
        scales += [math.sqrt(own.prod()), math.sqrt(most * fewest)]
        squeezes.append(most / fewest)
    if not scales or not max(*squeezes, max(scales) / min(scales)) - 1 <= TAGS.max_uneven:
        return None
    return math.sqrt(max(scales) * min(scales))


def without_tags(rgb: Array, tags: list[Tag]) -> Array:
    """Paints each tag over in the colour of the ground around it."""
    rgb = rgb.copy() if tags else rgb
    for tag in tags:
        size = layout.WIDTH + 2 * _CUT_MM, layout.HEIGHT + 2 * _CUT_MM
        outline = _mapped(layout.corners(-_CUT_MM, -_CUT_MM, *size), tag.to_photo)
        edge = np.linspace(outline, np.roll(outline, 1, 0), 50).reshape(-1, 2)
        x, y = edge.clip(0, np.array(rgb.shape[1::-1]) - 1).astype(int).T
        cv2.fillConvexPoly(rgb, outline.astype(np.int32), np.median(rgb[y, x], 0).tolist())
    return rgb
