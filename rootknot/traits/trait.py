"""What a trait is: its meaning, how it is measured, and how photos add up to a plant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from rootknot.arrays import Array
from rootknot.options import PhotoAggregation
from rootknot.results.reviewed import ReviewedResult


def plant_amount(of_photos: Sequence[float], several: PhotoAggregation | None) -> float:
    """Sums the pieces of a plant, or averages its views. One unknown photo leaves it unknown."""
    return sum(of_photos) / (len(of_photos) if several == "views" else 1)


class Column(NamedTuple):
    """A column's meaning, as trait, method and unit (after MIAPPE)."""

    title: str
    method: str = ""
    unit: str = "text"
    decimals: int | None = None  # None for text


@dataclass(frozen=True)
class Transform:
    """Evens out the variance of a kind of trait, for ANOVA."""

    wording: str
    forth: Callable[[Array], Array]
    back: Callable[[Array], Array]


LOG = Transform("as log(x + 1)", np.log1p, lambda mean: np.expm1(mean).clip(0))
UNTRANSFORMED = Transform("untransformed", np.asarray, np.asarray)
ANGULAR = Transform(
    "as the arcsine of the square root",
    lambda percent: np.arcsin(np.sqrt(percent / 100)),
    lambda mean: 100 * np.sin(mean.clip(0, np.pi / 2)) ** 2,
)


@dataclass(frozen=True)
class Trait:
    """One value per photo or plant. Listed in an assay, it reaches every table and report.

    It is measured on a photo, derived from other traits, or read from the sheet. Measured values
    are amounts, which a plant sums over its pieces and averages over its views, unless they are
    `weighted_by` another trait.
    """

    name: str
    column: Column
    measure: Callable[[ReviewedResult], float | None] | None = None  # None where it is unknown
    derive: Callable[[pd.DataFrame], pd.Series] | None = None  # from the measured traits
    in_sheet: str | None = None  # the role of the column that it is read from
    weighted_by: str | None = None
    of_photos: bool = True
    of_plants: bool = True
    transform: Transform | None = None  # with one, cultivars are compared by it
    of_disease: bool = False  # a value that is too low would pass for resistance
    cultivar_total: bool = False  # a cultivar shows its plants' sum
    optional: bool = False  # it has a column only in trials that have a value of it
    main: bool = False  # it gets a figure, and a column in the table for the paper
    audpc: str | None = None  # names the area under its curve, where there are several dates
    of_each_box: Callable[[ReviewedResult], Array] | None = None  # for the table of boxes
