"""Traits that the user's sheet gives: root weight, ratings by eye, and any column she names."""

import re
from collections.abc import Sequence

from rootknot.traits.trait import ANGULAR, LOG, UNTRANSFORMED, Column, Trait

_WIDE_RANGE = 10  # values that span this factor vary in proportion to their size

ROOT_WEIGHT = Trait(
    "root_weight",
    Column("Root weight", "From the sheet", "g", 3),
    in_sheet="root_weight",
    of_photos=False,
)
RATING = Trait(
    "rating", Column("Rating by eye", "From the sheet", "", 1), in_sheet="rating", of_photos=False
)
PREDICTED_RATING = Trait(
    "predicted_rating",
    Column("Predicted rating", "On the lab's scale, learned from the rated plants", "", 1),
    of_photos=False,
)


def sheet_trait(name: str, header: str, key: str, values: Sequence[float]) -> Trait:
    """A trait for a numeric column, with the transform that its header and values call for."""
    least, most = min(values, default=0), max(values, default=0)
    if re.search(r"%|percent|pct", header, re.IGNORECASE) and 0 <= least <= most <= 100:
        transform = ANGULAR
    else:
        transform = LOG if least >= 0 and most + 1 > _WIDE_RANGE * (least + 1) else UNTRANSFORMED
    column = Column(header, "From the sheet", "", 4)
    return Trait(
        name,
        column,
        in_sheet=key,
        of_photos=False,
        transform=transform,
        main=True,
        audpc=f"{name}_audpc",
    )
