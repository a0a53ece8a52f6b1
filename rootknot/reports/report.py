"""A scored trial, as every report and the Python API see it."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from rootknot.analysis.columns import ALL
from rootknot.analysis.doubts import classed_by
from rootknot.analysis.rules import Rules
from rootknot.analysis.scoring import Scores
from rootknot.traits.trait import Trait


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
class Report(Scores):
    """A results folder's tables: `cultivars`, `plants`, `photos`, `traits`, `anova`, `dates`."""

    out: Path
    photos: pd.DataFrame
    rules: Rules
    about: About
    file_notes: list[str] = field(default_factory=list)  # on result files that were open or edited

    @property
    def caveat(self) -> str:
        """How far the results can be trusted."""
        return self.about.validation or self.assay.wording.caveat

    @property
    def ranked_traits(self) -> list[Trait]:
        """The traits that the tests in `cultivars` are of."""
        if self.rules.scale:
            return [classed_by(self.assay, self.rules.scale)]
        ranked = [self.assay.trait_named[ranking.trait] for ranking in self.assay.rankings]
        return [trait for trait in ranked if self.plants[trait.name].count()] or ranked

    @property
    def main_traits(self) -> list[Trait]:
        """The traits of the table for the paper, and of the figures."""
        present = set(self.traits["trait"])
        return [
            t
            for t in self.assay.traits
            if t.name in present and (t.main or t in self.ranked_traits)
        ]

    @property
    def statistics(self) -> pd.DataFrame:
        """The part of `anova` behind the tests in `cultivars`."""
        anova = self.overall(self.anova)
        anova = anova[anova["trait"].isin([trait.name for trait in self.ranked_traits])]
        across = (anova["treatment"] == "all") & (not self.rules.compare_treatments)
        anova = anova[~across].rename(columns={"mean_square": "mean_sq"})
        names = [
            "treatment",
            "trait",
            "source",
            "df",
            "sum_sq",
            "mean_sq",
            "F",
            "p",
            "repeatability",
        ]
        return anova[names].reset_index(drop=True)

    def overall(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of `traits` or `anova` that are over all trials, at their end."""
        table = table[table["trial"] == ALL]
        return table[table["date"].isin([ALL, self.last_date])] if self.last_date else table

    def by_cultivar(self, trait: Trait) -> pd.DataFrame:
        """The trait's rows over all trials, in step with the rows of `cultivars`."""
        rows = self.overall(self.traits[self.traits["trait"] == trait.name])
        entry = ["treatment", "cultivar"]
        return self.cultivars[entry].merge(rows, "left", entry)
