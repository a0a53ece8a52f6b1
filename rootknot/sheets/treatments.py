"""Combine a sheet's treatment columns, and tell which plants were never inoculated."""

from collections.abc import Mapping
from dataclasses import dataclass

from rootknot.options import TrialOptions
from rootknot.sheets import words
from rootknot.sheets.headers import DOSE, INOCULATION, PRODUCT, is_among
from rootknot.sheets.roster import TreatmentKind
from rootknot.sheets.spellings import one_spelling
from rootknot.sheets.tables import Table
from rootknot.sheets.values import Amount, as_number, names

SEPARATOR = " / "
_FEW_LEVELS = 3


@dataclass(frozen=True)
class Treatments:
    of_row: dict[int, str]
    uninoculated: set[int]  # rows
    kind: TreatmentKind | None


def spelled_alike(
    table: Table, column: int, role: str, options: TrialOptions, gaps: bool
) -> dict[int, str]:
    """Reads a column of names, each in one spelling."""
    found = names(table, column, role, gaps)
    cells = {table.cell(row, column): name for row, name in found.items()}
    alike = one_spelling(cells, role, options.distinct, table.notes)
    return dict(zip(found, alike.values(), strict=True))


def _zero_doses(table: Table, columns: Mapping[int, dict[int, str]], untreated: bool) -> set[int]:
    """The rows with a dose of no nematodes. Beside a product, a dose of 0 is only untreated."""
    zero = set()
    for column, levels in columns.items():
        if is_among(table.headers[column], DOSE):
            zero |= {row for row, text in levels.items() if words.means_zero(text)}
    for column, levels in columns.items():
        header = table.headers[column]
        if is_among(header, DOSE) or is_among(header, INOCULATION):
            continue
        dosed = {text for row, text in levels.items() if row not in zero}
        if is_among(header, PRODUCT) or {levels.get(row) for row in zero}.isdisjoint(dosed):
            return set()
    return set() if untreated else zero


def _inoculum_levels(inoculum: Mapping[int, Amount], trials: Mapping[int, str]) -> dict[int, str]:
    """Set levels of inoculum are treatments. One level a trial, or a value for each pot, is not."""
    given = {row: f"{amount.value:g}" for row, amount in inoculum.items() if amount.value}
    levels = {(trials.get(row), level) for row, level in given.items()}
    varied = len(levels) > len({trial for trial, _ in levels})
    return given if varied and len(levels) <= max(len(given) / 2, _FEW_LEVELS) else {}


def read_treatments(
    table: Table,
    cultivars: Mapping[int, str],
    trials: Mapping[int, str],
    inoculum: Mapping[int, Amount],
    options: TrialOptions,
    gaps: bool,
) -> Treatments:
    listed = table.roles.get("treatment", [])
    several = len(listed) > 1
    columns = {c: spelled_alike(table, c, "treatment", options, gaps or several) for c in listed}
    columns = {column: levels for column, levels in columns.items() if levels}
    of_inoculation = [c for c in columns if is_among(table.headers[c], INOCULATION)]

    marked = {
        r for levels in columns.values() for r, t in levels.items() if words.means_uninoculated(t)
    }
    marked |= {r for c in of_inoculation for r, text in columns[c].items() if words.means_no(text)}
    marked |= _zero_doses(table, columns, options.untreated is not None)
    unmarked = {row for row, amount in inoculum.items() if not amount.value}
    check = (options.check or "").casefold()
    unmarked |= {
        r for r, c in cultivars.items() if words.means_control(c) and c.casefold() != check
    }

    if levels := _inoculum_levels(inoculum, trials):
        columns[table.column("inoculum")] = levels
    for column in of_inoculation:
        for row in table.rows.keys() - columns[column].keys() - marked - unmarked:
            if not gaps:
                problem = "this cell is empty. Was the plant inoculated? Fill it in."
                raise table.error(row, column, problem)
    labels = {}
    for row in table.rows:
        parts = []
        for column, levels in columns.items():
            text = levels.get(row, "")
            if len(columns) > 1 and column in of_inoculation and words.means_yes(text):
                text = ""
            elif len(columns) > 1 and column in of_inoculation and words.means_no(text):
                text = words.UNINOCULATED
            elif as_number(text) is not None and (len(columns) > 1 or column not in listed):
                text = f"{table.headers[column]} {text}"
            parts.append(text)
        if row in unmarked - marked:
            parts.append(words.UNINOCULATED)
        if several and not gaps and not any(row in levels for levels in columns.values()):
            raise table.error(row, listed[0], "the treatment is empty. Fill it in.")
        labels[row] = SEPARATOR.join(filter(None, parts))

    controls = marked | unmarked
    varied = [
        table.headers[column]
        for column, levels in columns.items()
        if column in listed and len({levels.get(r) for r in table.rows.keys() - controls}) > 1
    ]
    kind: TreatmentKind | None = None
    if any(is_among(header, PRODUCT) for header in varied):
        kind = "product"
    elif all(is_among(header, INOCULATION) for header in varied):
        kind = "nematode"
    return Treatments({row: label for row, label in labels.items() if label}, controls, kind)
