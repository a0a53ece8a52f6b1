"""Leaves by class, and the incidence of each mildew."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rootknot.results.reviewed import ReviewedResult
from rootknot.traits.flags import Flag
from rootknot.traits.trait import ANGULAR, Column, Trait

HEALTHY, MILDEWS = "healthy", ["downy_mildew", "powdery_mildew"]
LEAF_CLASSES = [HEALTHY, *MILDEWS, "other_damage"]


def _words(name: str) -> str:
    return name.replace("_", " ")


def _count(name: str) -> Trait:
    def measure(photo: ReviewedResult) -> float | None:
        return photo.count and int((photo.boxes.class_id == photo.classes.index(name)).sum())

    column = Column(f"Leaves: {_words(name)}", "Each leaf has one class", "count", 1)
    return Trait(name, column, measure, cultivar_total=True)


def _uncorrected(name: str) -> Trait:
    def measure(photo: ReviewedResult) -> float | None:
        of_class = photo.model_boxes.class_id == photo.classes.index(name)
        return int(of_class.sum()) if photo.model_found else None

    column = Column(f"Leaves: {_words(name)}", "Before review", "count", 1)
    return Trait(f"model_{name}", column, measure)


def _incidence(name: str) -> Trait:
    return Trait(
        f"{name}_pct",
        Column(f"Incidence of {_words(name)}", "Share of the leaves", "%", 1),
        derive=lambda table: 100 * table[name] / table["leaves"],
        transform=ANGULAR,
        of_disease=True,
        main=True,
        audpc=f"{name}_audpc",
    )


def _main_finding(table: pd.DataFrame) -> pd.Series:
    downy, powdery = (table[name] for name in MILDEWS)
    findings = {
        MILDEWS[0]: downy > powdery,
        MILDEWS[1]: powdery > downy,
        "both_mildews": downy > 0,
        "healthy": table["healthy"] > 0,
        "other_damage": table["leaves"] > 0,
    }
    names = np.select(list(findings.values()), list(findings), "")
    return pd.Series(names, table.index).replace("", None)


INCIDENCE: Sequence[Trait] = [_incidence(name) for name in MILDEWS]
MAIN_FINDING = Trait(
    "main_finding",
    Column("Main finding", "The mildew on more leaves; else healthy, if any leaf is"),
    derive=_main_finding,
)
LEAVES = Trait(
    "leaves",
    Column("Leaves", "Boxes of all classes, after any corrections", "count", 1),
    lambda photo: photo.count,
    cultivar_total=True,
)
BY_CLASS: Sequence[Trait] = [_count(name) for name in LEAF_CLASSES]
UNCORRECTED: Sequence[Trait] = [_uncorrected(name) for name in LEAF_CLASSES]
NO_LEAF = Flag(
    "no_leaf",
    "No leaf was found in the photo.",
    on_photo=lambda photo: not len(photo.boxes),
    heading="Photos with no leaf found in them, and no incidence",
    advice="Take the photo again, or box its leaves in review.",
)
