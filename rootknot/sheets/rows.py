"""Read the rows of a table as plants."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from rootknot.errors import RootknotError
from rootknot.options import TrialOptions
from rootknot.sheets import values
from rootknot.sheets.dates import DateError, read_dates
from rootknot.sheets.design_columns import settle_design_columns
from rootknot.sheets.headers import plain
from rootknot.sheets.photo_names import stem
from rootknot.sheets.roster import Fate, Plant, TreatmentKind
from rootknot.sheets.tables import Table
from rootknot.sheets.treatments import read_treatments, spelled_alike
from rootknot.sheets.unread_columns import check_unread_columns


@dataclass(frozen=True)
class Wanted:
    """What a command reads from a sheet, beside the design."""

    numbers: Sequence[str] = ()  # roles
    analysed: Sequence[str] = ()  # those of them that are analysed without being asked for
    own_counts: Sequence[str] = ()  # roles of counts by hand, to compare a model with
    results: Collection[str] = ()  # columns that rootknot computes, and so does not read back
    folders: Collection[str] = ()  # of the photos, which may name worksheets as trials
    dates: bool = False  # whether a plant may be scored on several
    only_names: bool = False  # nothing is analysed, so no column can be averaged over


@dataclass(frozen=True)
class Sheet:
    plants: list[Plant]
    headers: dict[str, str] = field(default_factory=dict)  # by role
    traits: dict[str, str] = field(default_factory=dict)  # headers, by their values' keys
    controls: list[str] = field(default_factory=list)
    untreated: list[str] = field(default_factory=list)
    treatment_kind: TreatmentKind | None = None
    notes: list[str] = field(default_factory=list)
    is_our_own: bool = False


def _fates(table: Table) -> dict[int, Fate]:
    """Who died or went missing, as any cell but a name may say."""
    names = {c for role in ("plant", "cultivar", "treatment") for c in table.roles.get(role, [])}
    fates: dict[int, Fate] = {}
    for number, row in table.rows.items():
        if said := [f for c, text in row.items() if c not in names and (f := values.fate_in(text))]:
            fates[number] = min(said)  # dead says more than missing
    return fates


def _trials(table: Table, options: TrialOptions, even_one: bool) -> dict[int, str]:
    columns = [
        spelled_alike(table, c, "trial", options, False) for c in table.roles.get("trial", [])
    ]
    varied = [levels for levels in columns if len(set(levels.values())) > 1]
    varied = varied or [levels for levels in columns if levels and even_one]
    if not varied:
        table.roles.pop("trial", None)
    return {row: " ".join(levels[row] for levels in varied) for row in table.rows if varied}


def _dates(table: Table, trials: dict[int, str]) -> dict[int, str]:
    """Each row's date, if a trial has several. A lone one may be that of sowing."""
    column = table.column("date")
    texts = table.texts(column)
    written = {(trials.get(row), text) for row, text in texts.items() if text}
    if len(written) == len({trial for trial, _ in written}):
        table.roles.pop("date", None)
        return {}
    unit = re.search("week|day|dai|dpi", table.headers[column].casefold())
    try:
        labels = read_dates(
            list(dict.fromkeys(values.names(table, column, "date").values())),
            unit[0] if unit else "",
        )
    except DateError as error:
        row = next(row for row, text in texts.items() if text == error.text)
        raise table.error(row, column, str(error)) from error
    return {row: labels[text] for row, text in texts.items()}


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


def read_rows(
    table: Table, trial: str | None, options: TrialOptions, wanted: Wanted, gaps: bool
) -> Sheet:
    """Reads a table, all of one `trial` if that is given. With `gaps`, names may be empty."""
    settle_design_columns(table, "inoculum" in wanted.numbers)
    ids = values.names(table, table.column("plant"), "plant") or {
        number: stem(name.replace("\\", "/"))
        for number, name in values.names(table, table.column("photo"), "photo").items()
    }
    if not ids:
        raise RootknotError(f"The column of plant IDs in {table.path} is empty.")
    trials = (
        dict.fromkeys(table.rows, trial)
        if trial
        else _trials(table, options, bool(wanted.own_counts))
    )
    dates = _dates(table, trials)
    cultivars, blocks = (
        spelled_alike(table, table.column(role), role, options, gaps)
        for role in ("cultivar", "block")
    )
    numbers = {
        role: values.amounts(table, table.column(role), role, role in wanted.own_counts)
        for role in (*wanted.numbers, *wanted.own_counts, "rating")
    }
    columns = {table.find(header) for header in options.traits}
    columns -= {0, *map(table.column, wanted.analysed)}
    traits = {f"sheet:{plain(table.headers[column])}": column for column in sorted(columns)}
    numbers |= {key: values.amounts(table, column, "") for key, column in traits.items()}
    table.roles["trait"] = list(traits.values())
    inoculum = numbers.get("inoculum", {})
    treatments = read_treatments(table, cultivars, trials, inoculum, options, gaps)
    other = values.carried(table, table.unread + table.roles.get("ignore", []))
    fates = _fates(table)
    plants = {}
    for row, photos in table.texts(table.column("photo")).items():
        own = {name: column[row] for name, column in numbers.items() if row in column}
        plants[row] = Plant(
            id=ids[row],
            trial=trials.get(row),
            date=dates.get(row),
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
    if not (wanted.own_counts or wanted.only_names):
        check_unread_columns(table, plants, treatments.uninoculated)
    headers = {
        role: "' and '".join(table.headers[column] for column in columns)
        for role, columns in table.roles.items()
        if columns and role != "ignore"
    }
    return Sheet(
        plants=merged,
        headers=headers,
        traits={key: table.headers[column] for key, column in traits.items()},
        controls=sorted({treatments.of_row[row] for row in treatments.uninoculated}),
        untreated=sorted({treatments.of_row[row] for row in treatments.untreated}),
        treatment_kind=treatments.kind,
        notes=table.notes,
    )
