"""Bring deep and transparent pixels to 8-bit colour."""

import cv2
import numpy as np

from rootknot.arrays import Array


def eight_bit(samples: Array) -> Array:
    """Scales by the depth that is in use: cameras store 10, 12 or 14 bits in 16."""
    if samples.dtype == np.uint8:
        return samples
    if samples.dtype == np.int16 and samples.min() < 0:  # signed, with black at the bottom
        samples = (samples.astype(np.int32) + 2**15).astype(np.uint16)
    deep = (
        samples if samples.dtype == np.uint16 else np.nan_to_num(samples.astype(np.float32)).clip(0)
    )
    brightest = float(deep.max())
    # Floats run to 1, or a little over it.
    whites = {1.5: 1, 255: 255, 1023: 1023, 4095: 4095, 16383: 16383, 65535: 65535}
    white = next((white for most, white in whites.items() if brightest <= most), brightest)
    return cv2.convertScaleAbs(deep.reshape(len(deep), -1), alpha=255 / white).reshape(deep.shape)


def on_black(rgb: Array, alpha: Array) -> Array:
    """Lays a cut-out root on black cloth."""
    return (rgb.astype(np.uint16) * alpha[..., None] // 255).astype(np.uint8)
