"""The area of root in view, and the flag for a stunted root."""

import pandas as pd

from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import ANALYSIS
from rootknot.traits.flags import Flag, Withholds
from rootknot.traits.trait import Column, Trait


def _share_of_photo(photo: ReviewedResult) -> float | None:
    pixels = photo.prediction.width * photo.prediction.height
    return 100 * photo.root_map.root_area_px / pixels if photo.root_map else None


def _stunted(plants: pd.DataFrame) -> pd.Series:
    # The share of the frame, unlike pixels, does not change with the camera's resolution.
    area = plants["root_area_pct"]
    return area.lt(ANALYSIS.small_root_share * area.dropna().median())


ROOT_AREA = Trait(
    "root_area_px",
    Column("Root area in view", "From the model's map, without the stem", "pixels", 0),
    lambda photo: photo.root_map.root_area_px if photo.root_map else None,
)
ROOT_SHARE = Trait(
    "root_area_pct", Column("Root area in view", "As a share of the photo", "%", 1), _share_of_photo
)
SMALL_ROOT = Flag(
    "small_root",
    "The root is under a third of its treatment's median size.",
    Withholds.RESISTANT,
    on_plants=_stunted,
    heading="Plants with far less root than the others",
    advice="Check that the whole root is in the photo. A stunted one says little about resistance.",
)
