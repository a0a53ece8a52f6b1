"""What is where on a tag, in millimetres from its top left corner.

Printed tags outlive a release, so these sizes and markers must never change.
"""

import cv2
import numpy as np

from rootknot.arrays import Array

WIDTH, HEIGHT = 62, 40
CODE_XY, CODE_SIDE = (18.5, 3), 25  # with its white border
TEXT_XY, TEXT_WIDTH, TEXT_HEIGHT = (WIDTH / 2, 32.5), 32, 8  # by its middle
MARKER_SIDE, _INSET = 10, 3
DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
_RIGHT, _LOW = WIDTH - _INSET - MARKER_SIDE, HEIGHT - _INSET - MARKER_SIDE
MARKERS = {41: (_INSET, _INSET), 43: (_RIGHT, _INSET), 46: (_RIGHT, _LOW), 48: (_INSET, _LOW)}


def corners(x: float, y: float, width: float, height: float) -> Array:
    """A rectangle's corners, clockwise from the top left, as ArUco lists a marker's."""
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], np.float32)
