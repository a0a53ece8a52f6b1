"""Read a breeder's sheet of plants."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rootknot.errors import RootknotError
from rootknot.options import TrialOptions
from rootknot.sheets import values
from rootknot.sheets.cells import read_grids
from rootknot.sheets.headers import DESIGN_ROLES, RoleFinder, plain
from rootknot.sheets.photo_names import stem, trials_named
from rootknot.sheets.roster import Fate, Plant, TreatmentKind
from rootknot.sheets.spellings import one_spelling
from rootknot.sheets.tables import Table, find_tables, settle_roles
from rootknot.sheets.treatments import read_treatments, spelled_alike
from rootknot.sheets.unread_columns import check_unread_columns
from rootknot.sheets.words import names_a_trial

_OUR_OWN = {"plant", "flags", "reviewed", "photos"}  # headers that mark rootknot's plant table


@dataclass(frozen=True)
class Wanted:
    """What a command reads from a sheet, beside the design."""

    numbers: Sequence[str] = ()  # roles
    analysed: Sequence[str] = ()  # those of them that are analysed without being asked for
    own_counts: Sequence[str] = ()  # roles of counts by hand, to compare a model with
    results: Collection[str] = ()  # columns that rootknot computes, and so does not read back
    folders: Collection[str] = ()  # of the photos, which may name worksheets as trials


@dataclass(frozen=True)
class Sheet:
    plants: list[Plant]
    headers: dict[str, str] = field(default_factory=dict)  # by role
    traits: list[str] = field(default_factory=list)  # the headers of further traits
    controls: list[str] = field(default_factory=list)
    treatment_kind: TreatmentKind | None = None
    notes: list[str] = field(default_factory=list)
    is_our_own: bool = False


def _without_results(table: Table, results: Collection[str], roles_in: RoleFinder) -> Table:
    """rootknot's own plant table, as the sheet that it was made from."""
    headers = {c: h for c, h in table.headers.items() if h not in {*results, "photos"}}
    rows = {
        number: {c: re.sub(r"^'(?=[=+@-])", "", t) for c, t in row.items() if c in headers}
        for number, row in table.rows.items()
    }
    rows = {number: row for number, row in rows.items() if row}
    return replace(table, headers=headers, roles=roles_in(headers), rows=rows)


def _take_numeric_inoculum(table: Table) -> None:
    """A column called inoculum holds either species or numbers of eggs."""
    for column in table.roles.get("treatment", []).copy():
        texts = [text for text in table.texts(column).values() if not values.is_blank(text)]
        numeric = texts and all(re.fullmatch(r"[\d.,' ]+", text) for text in texts)
        if plain(table.headers[column], any_unit=True) == "inoculum" and (numeric or not texts):
            table.roles.setdefault("inoculum", [column])
            table.roles["treatment"].remove(column)
    if not table.roles.get("treatment", True):
        del table.roles["treatment"]


def _fates(table: Table) -> dict[int, Fate]:
    """Who died or went missing, as any cell but a name may say."""
    names = {c for role in ("plant", "cultivar", "treatment") for c in table.roles.get(role, [])}
    fates: dict[int, Fate] = {}
    for number, row in table.rows.items():
        if said := [f for c, text in row.items() if c not in names and (f := values.fate_in(text))]:
            fates[number] = min(said)  # dead says more than missing
    return fates


def _trials(table: Table, options: TrialOptions) -> dict[int, str]:
    columns = [
        spelled_alike(table, c, "trial", options, False) for c in table.roles.get("trial", [])
    ]
    varied = [levels for levels in columns if len(set(levels.values())) > 1]
    if not varied:
        table.roles.pop("trial", None)
    return {row: " ".join(levels[row] for levels in varied) for row in table.rows if varied}


def _merged(table: Table, plants: dict[int, Plant]) -> list[Plant]:
    """Joins the rows of a plant that takes one for each photo, and refuses other duplicates."""
    merged: dict[str, Plant] = {}
    first_rows: dict[str, int] = {}
    for number, plant in plants.items():
        if earlier := merged.get(plant.key):
            own = {"photos", "other"}
            same = earlier.model_dump(exclude=own) == plant.model_dump(exclude=own)
            if not (same and plant.photos and set(plant.photos).isdisjoint(earlier.photos)):
                raise RootknotError(
                    f"{table.path}: the plant ID '{plant.id}' is a duplicate, in rows "
                    f"{first_rows[plant.key]} and {number}. Each plant of a trial needs an ID of "
                    "its own. If the trial was repeated, say which is which in a 'trial' column."
                )
            plant = earlier.model_copy(update={"photos": earlier.photos + plant.photos})
        merged[plant.key] = plant
        first_rows.setdefault(plant.key, number)
    return list(merged.values())


def _read_table(
    table: Table, trial: str | None, options: TrialOptions, wanted: Wanted, gaps: bool
) -> Sheet:
    if "inoculum" in wanted.numbers:
        _take_numeric_inoculum(table)
    ids = values.names(table, table.column("plant"), "plant") or {
        number: stem(name.replace("\\", "/"))
        for number, name in values.names(table, table.column("photo"), "photo").items()
    }
    if not ids:
        raise RootknotError(f"The column of plant IDs in {table.path} is empty.")
    trials = dict.fromkeys(table.rows, trial) if trial else _trials(table, options)
    cultivars, blocks = (
        spelled_alike(table, table.column(role), role, options, gaps)
        for role in ("cultivar", "block")
    )
    numbers = {
        role: values.amounts(table, table.column(role), role, role in wanted.own_counts)
        for role in (*wanted.numbers, *wanted.own_counts, "rating")
    }
    columns = {table.named(header) for header in options.traits}
    traits = {
        table.headers[c]: c for c in sorted(columns - set(map(table.column, wanted.analysed)))
    }
    numbers |= {f"sheet:{h}": values.amounts(table, column, "") for h, column in traits.items()}
    table.roles["trait"] = list(traits.values())
    inoculum = numbers.get("inoculum", {})
    treatments = read_treatments(table, cultivars, trials, inoculum, options, gaps)
    other, fates = (
        values.carried(table, table.unread + table.roles.get("ignore", [])),
        _fates(table),
    )
    plants = {}
    for row, photos in table.texts(table.column("photo")).items():
        own = {name: column[row] for name, column in numbers.items() if row in column}
        plants[row] = Plant(
            id=ids[row],
            trial=trials.get(row),
            cultivar=cultivars.get(row),
            block=blocks.get(row),
            treatment=treatments.of_row.get(row),
            fate=fates.get(row),
            values={name: amount.value for name, amount in own.items()},
            exceeded=tuple(name for name, amount in own.items() if amount.exceeded),
            photos=tuple(p for p in re.split(r"\s*[;|]\s*", photos) if not values.is_blank(p)),
            other=other[row],
        )
    merged = _merged(table, plants)
    if not wanted.own_counts:
        check_unread_columns(table, plants, treatments.uninoculated)
    headers = {
        role: "' and '".join(table.headers[column] for column in columns)
        for role, columns in table.roles.items()
        if columns and role != "ignore"
    }
    controls = sorted({treatments.of_row[row] for row in treatments.uninoculated})
    return Sheet(merged, headers, list(traits), controls, treatments.kind, table.notes)


def _are_trials(tables: Sequence[Table], folders: Collection[str]) -> bool:
    """Whether these worksheets are repeats of one trial, by their names or the photos' folders."""
    titles = [str(table.worksheet) for table in tables]
    if len(tables) < 2 or any("trial" in table.roles for table in tables):
        return False
    if any(trials_named([folder], titles) for folder in folders):
        return all(map(names_a_trial, titles)) or len(
            {title for folder in folders for title in trials_named([folder], titles)}
        ) == len(titles)
    ids = [set(t.texts(t.column("photo") or t.column("plant")).values()) - {""} for t in tables]
    return all(map(names_a_trial, titles)) and sum(map(len, ids)) == len(set().union(*ids))


def _joined(sheets: Sequence[Sheet], options: TrialOptions) -> Sheet:
    """The worksheets of several trials as one sheet."""
    plants, notes = [p for s in sheets for p in s.plants], [n for s in sheets for n in s.notes]
    for role in ("cultivar", "treatment"):
        names = {f"plant {p.key}": name for p in plants if (name := getattr(p, role))}
        alike = one_spelling(names, role, options.distinct, notes)
        plants = [p.model_copy(update={role: alike.get(f"plant {p.key}")}) for p in plants]
    controls = {name.casefold() for sheet in sheets for name in sheet.controls}
    return replace(
        sheets[0],
        plants=plants,
        headers=sheets[0].headers | {"trial": "the worksheets"},
        controls=sorted({t for p in plants if (t := p.treatment or "").casefold() in controls}),
        notes=notes,
    )


def read_sheet(path: Path, options: TrialOptions, wanted: Wanted) -> Sheet:
    rated = {"rating": options.rating} if options.rating else {}
    roles = [*DESIGN_ROLES, *wanted.numbers, *wanted.own_counts, *rated]
    roles_in = RoleFinder(roles, {**options.columns, **rated})
    tables = find_tables(path, read_grids(path, options.encoding), roles_in)
    if is_our_own := _OUR_OWN.issubset(tables[0].headers.values()):
        asked = {*options.traits, *(h for own in roles_in.named.values() for h in own)}
        results = set(wanted.results) - asked
        tables = [_without_results(tables[0], results, roles_in)]
    alike = [
        table
        for table in tables
        if table.roles.keys() >= tables[0].roles.keys() & {"cultivar", "treatment"}
    ]
    if len(alike) > 2 and not _are_trials(alike, wanted.folders):
        alike = [table for table in alike if names_a_trial(str(table.worksheet))]
    repeated = _are_trials(alike, wanted.folders)
    read = alike if repeated else tables[:1]
    for table in read:
        settle_roles(table, roles_in.named)
    sheets = [
        _read_table(t, t.worksheet if repeated else None, options, wanted, is_our_own) for t in read
    ]
    sheet = _joined(sheets, options) if repeated else sheets[0]
    if unread := [table.worksheet for table in tables if not any(table is own for own in read)]:
        titles = "', '".join(str(table.worksheet) for table in read)
        sheet.notes.append(
            f"Only the worksheet '{titles}' of {path.name} was read, though '{unread[0]}' lists "
            "plants too. To read another, save the file with that worksheet showing. To read each "
            "as a trial, put its photos in a folder of the worksheet's name."
        )
    return replace(sheet, is_our_own=is_our_own)
