"""Tell whether a workbook's worksheets are repeats of one trial, and join them if so."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rootknot.options import TrialOptions
from rootknot.sheets.photo_names import trials_named
from rootknot.sheets.rows import Sheet
from rootknot.sheets.spellings import one_spelling
from rootknot.sheets.tables import Table
from rootknot.sheets.words import means_yes, names_a_trial


def _are_trials(tables: Sequence[Table], folders: Collection[str]) -> bool:
    """Judges by the worksheets' names, and by whether their photos can be told apart."""
    titles = [str(table.worksheet) for table in tables]
    several_within = any(len(set(t.texts(t.column("trial")).values())) > 1 for t in tables)
    if len(tables) < 2 or several_within:
        return False
    with_folder = {title for folder in folders for title in trials_named([folder], titles)}
    ids = [set(t.texts(t.column("photo") or t.column("plant")).values()) - {""} for t in tables]
    told_apart = with_folder or sum(map(len, ids)) == len(set().union(*ids))
    return len(with_folder) == len(titles) or bool(told_apart and all(map(names_a_trial, titles)))


def trial_tables(tables: Sequence[Table], folders: Collection[str]) -> Sequence[Table]:
    """The tables that are each one trial, if there are several. `folders` hold the photos."""
    design = tables[0].roles.keys() & {"cultivar"}
    alike = [table for table in tables if table.roles.keys() >= design]
    named = [table for table in alike if names_a_trial(str(table.worksheet))]
    return next((some for some in (alike, named) if _are_trials(some, folders)), [])


def joined(sheets: Sequence[Sheet], options: TrialOptions) -> Sheet:
    plants, notes = [p for s in sheets for p in s.plants], [n for s in sheets for n in s.notes]
    for role in ("cultivar", "treatment"):
        names = {f"plant {p.key}": name for p in plants if (name := getattr(p, role))}
        alike = one_spelling(names, role, options.distinct, notes)
        plants = [p.model_copy(update={role: alike.get(f"plant {p.key}")}) for p in plants]
    marks = {t for s in sheets for p in s.plants if (t := p.treatment) and t not in s.controls}
    unmarked = any(not any(plant.treatment for plant in sheet.plants) for sheet in sheets)
    if unmarked and all(map(means_yes, marks)):
        # A season without controls needs no column that says which plants were inoculated.
        plants = [
            p.model_copy(update={"treatment": None}) if p.treatment in marks else p for p in plants
        ]

    def respelled(names: Collection[str]) -> list[str]:
        folded = {name.casefold() for name in names}
        return sorted({t for plant in plants if (t := plant.treatment or "").casefold() in folded})

    return replace(
        sheets[0],
        plants=plants,
        headers={r: h for s in sheets for r, h in s.headers.items()} | {"trial": "the worksheets"},
        traits={key: header for sheet in sheets for key, header in sheet.traits.items()},
        controls=respelled([name for sheet in sheets for name in sheet.controls]),
        untreated=respelled([name for sheet in sheets for name in sheet.untreated]),
        notes=notes,
    )
