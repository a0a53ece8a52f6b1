"""A scored trial, as every report and the Python API see it."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from rootknot.trial.columns import TABLES, Tables
from rootknot.trial.rules import Rules


@dataclass(frozen=True)
class About:
    """How the counts were made."""

    version: str
    model: str
    provenance: list[str]
    threshold: float
    working_scale: float | None
    validation: str | None  # the lab's own check of the model, if it passed


@dataclass(frozen=True)
class Report:
    out: Path
    cultivars: pd.DataFrame
    plants: pd.DataFrame
    photos: pd.DataFrame
    statistics: pd.DataFrame
    notes: list[str]
    rules: Rules
    about: About
    plant_photos: list[str | None]  # the first counted photo of each row of `plants`
    file_notes: list[str] = field(default_factory=list)  # on result files that were open or edited

    @property
    def tables(self) -> Tables:
        """What each table's columns mean."""
        return TABLES[self.rules.subject]

    @property
    def standing(self) -> str:
        """How far the results can be trusted."""
        if self.rules.subject == "leaves":
            return (
                "Incidence is the share of leaves with a mildew, not its severity. Other leaf "
                "spots can be taken for mildew: use it to compare cultivars, not to diagnose."
            )
        return self.about.validation or (
            "Classes are provisional: this model has not been checked against your own counts "
            "(see `rootknot evaluate`)."
        )
