"""From the analysis's working tables to the documented columns that a trial has use for."""

import pandas as pd

from rootknot.analysis.columns import Columns, Tables
from rootknot.analysis.rules import Rules
from rootknot.assay import Assay
from rootknot.sheets.roster import Roster

_NAMES = ["trial", "date", "cultivar", "treatment", "block"]
_OF_CLASSES = ("resistance", "borderline", "mean_index", "disease_index")
_ALWAYS_KNOWN = ("plants", "plants_planned", "plants_confirmed", "plants_edited", "photos", "df")


def shown(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The documented columns, in which a name that was not given is unknown."""
    table = table.reindex(columns=list(columns)).reset_index(drop=True)
    types = {name: "str" if c.decimals is None else "float" for name, c in columns.items()}
    table = table.astype(types | {name: "int" for name in _ALWAYS_KNOWN if name in columns})
    return table.assign(**{n: table[n].mask(table[n] == "") for n in _NAMES if n in table})


def without_unused(
    tables: Tables, photos: pd.DataFrame, plants: pd.DataFrame, assay: Assay, rules: Rules
) -> Tables:
    unused = {t.name for t in assay.traits if t.optional and plants[t.name].isna().all()}
    unused -= set(photos.dropna(axis=1, how="all"))
    unused |= set() if rules.scale else {assay.index, *_OF_CLASSES}

    def used(columns: Columns) -> Columns:
        return {
            name: column
            for name, column in columns.items()
            if name not in unused
            and (name not in ("trial", "date") or (plants[name] != "").any())
            and (
                rules.untreated
                or not name.endswith(("percent_control", "control_ci_low", "control_ci_high"))
            )
        }

    return tables._replace(
        photos=used(tables.photos),
        plants={n: c for n, c in used(tables.plants).items() if n in plants},
        cultivars=used(tables.cultivars),
        anova={n: c for n, c in tables.anova.items() if n != "date" or n in used(tables.anova)},
    )


def carried(roster: Roster, taken: Columns) -> pd.DataFrame:
    """The sheet's other columns, under names that no column of ours has."""
    other, names = pd.DataFrame([plant.other for plant in roster.plants], dtype=object), set(taken)
    renamed = {}
    for name in other.columns:
        renamed[name] = name
        while renamed[name] in names or (renamed[name] != name and renamed[name] in other):
            renamed[name] = f"sheet_{renamed[name]}"
        names.add(renamed[name])
    return other.rename(columns=renamed)
