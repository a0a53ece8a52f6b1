"""Resize photos quickly, without losing thin roots between samples."""

import cv2
import numpy as np

from rootknot.arrays import Array


def resized_to(image: Array, width: int, height: int) -> Array:
    # OpenCV averages ten times as fast by halves as at any other ratio.
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    shrink = max(np.divide(image.shape[:2], (height, width)))
    if image.shape[:2] == (height, width):
        return image
    method = cv2.INTER_CUBIC if shrink < 1 else cv2.INTER_LINEAR if shrink < 2 else cv2.INTER_AREA
    return cv2.resize(image, (width, height), interpolation=method)


def resized(image: Array, scale: float) -> Array:
    return resized_to(image, *(max(round(side * scale), 1) for side in image.shape[1::-1]))
