"""From a row per plant and date to the last date's rows, with the areas under their curves."""

import numpy as np
import pandas as pd

from rootknot.assay import Assay
from rootknot.errors import abbreviate
from rootknot.sheets.dates import day_of
from rootknot.traits.trait import UNTRANSFORMED, Column, Trait

LAST = "last"  # the date of a row over trials that ended on different dates


def audpc_traits(assay: Assay) -> list[Trait]:
    return [
        Trait(
            trait.audpc,
            Column(
                f"AUDPC, {trait.column.title[:1].lower()}{trait.column.title[1:]}",
                "Area under its curve, by trapezoids. Empty if the plant lacks a date.",
                f"{trait.column.unit or 'units'} × days",
                1,
            ),
            of_photos=False,
            transform=UNTRANSFORMED,
            of_disease=trait.of_disease,
            optional=True,
            main=trait.main,
        )
        for trait in assay.traits
        if trait.audpc
    ]


def is_last(visits: pd.DataFrame) -> "pd.Series[bool]":
    """Which rows are of their trial's last date. Without dates, all are."""
    days = visits["date"].map(lambda date: day_of(date) if date else np.nan)
    return ~(days < days.groupby(visits["trial"]).transform("max"))


def with_audpc(visits: pd.DataFrame, assay: Assay, notes: list[str]) -> pd.DataFrame:
    """Adds each plant's areas to its last row. A gap leaves them unknown: they would be too low."""
    curves = {trait.name: trait.audpc for trait in assay.traits if trait.audpc}
    visits, gaps = visits.copy(), list[str]()
    for _, own in visits[visits["date"] != ""].groupby("trial"):
        days, last = own["date"].map(day_of), own[is_last(own)]
        if days.nunique() < 2 or own["plant"].is_unique:
            continue
        for trait, name in curves.items():
            values = own.assign(day=days).pivot(index="plant", columns="day", values=trait)
            areas = pd.Series(np.trapezoid(values.to_numpy(float), values.columns), values.index)
            visits.loc[last.index, name] = last["plant"].map(areas)
        gaps += own.loc[own[assay.name].isna(), "plant"].unique().tolist()
    if gaps:
        notes.append(
            f"Plants that lack a date, and so have no AUDPC ({len(gaps)}): {abbreviate(gaps)}."
        )
    return visits
