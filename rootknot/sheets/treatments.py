"""Combine a sheet's treatment columns, and tell which plants were never inoculated."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rootknot.errors import RootknotError
from rootknot.options import TrialOptions
from rootknot.sheets import words
from rootknot.sheets.headers import DOSE, PRODUCT, is_among, is_of_inoculation
from rootknot.sheets.roster import TreatmentKind
from rootknot.sheets.spellings import one_spelling
from rootknot.sheets.tables import Table
from rootknot.sheets.values import Amount, as_number, names

_OF_A_PRODUCT = re.compile(r"\b(m?l|[mk]?g|ppm|ai|ha)\b|%", re.IGNORECASE)  # units of its dose
_FEW_LEVELS = 3
Columns = Mapping[int, dict[int, str]]  # the levels of each treatment column, by row


@dataclass(frozen=True)
class Treatments:
    of_row: dict[int, str]
    uninoculated: set[int]  # rows
    untreated: set[int]  # rows with a dose of no product
    kind: TreatmentKind | None


def spelled_alike(
    table: Table, column: int, role: str, options: TrialOptions, gaps: bool
) -> dict[int, str]:
    """Reads a column of names, each in one spelling."""
    found = names(table, column, role, gaps)
    cells = {table.cell(row, column): name for row, name in found.items()}
    if role == "trial" and (cell := next((c for c in cells if cells[c] == "all"), None)):
        raise RootknotError(f"{table.path}, {cell}: 'all' stands for all trials. Rename this one.")
    alike = one_spelling(cells, role, options.distinct, table.notes)
    return dict(zip(found, alike.values(), strict=True))


def _zero_doses(table: Table, columns: Columns) -> tuple[set[int], bool]:
    """The rows with a dose of 0, and whether the doses are of a product and not of nematodes."""
    doses = [column for column in columns if is_among(table.headers[column], DOSE)]
    zero = {row for c in doses for row, text in columns[c].items() if words.means_zero(text)}
    of_product = any(_OF_A_PRODUCT.search(table.headers[column]) for column in doses)
    for column, levels in columns.items():
        header = table.headers[column]
        if doses and column not in doses and not is_of_inoculation(header):
            dosed = {text for row, text in levels.items() if row not in zero}
            own_name = bool(zero) and {levels.get(row) for row in zero}.isdisjoint(dosed)
            of_product |= is_among(header, PRODUCT) or own_name
    return zero, of_product


def _never_inoculated(header: str, levels: dict[int, str]) -> set[int]:
    """The rows that one treatment column marks so."""
    names = set(levels.values())
    marks = set(filter(words.means_uninoculated, names))
    marks |= {name for name in names if name.startswith("-") and f"+{name[1:]}" in names}
    if words.means_control(header):
        marks |= set(filter(words.means_yes, names))
    elif is_of_inoculation(header) or {"inoculated", "infected"} & set(map(str.casefold, names)):
        marks |= set(filter(words.means_no, names))
    return {row for row, name in levels.items() if name in marks}


def _inoculum_levels(
    inoculum: Mapping[int, Amount], settings: Mapping[int, object]
) -> dict[int, str]:
    """Set levels of inoculum are treatments, unless each of the other `settings` has just one."""
    given = {row: f"{amount.value:g}" for row, amount in inoculum.items() if amount.value}
    levels = {(settings[row], level) for row, level in given.items()}
    varied = len(levels) > len({setting for setting, _ in levels})
    of_each_pot = len(set(given.values())) > max(len(given) / 2, _FEW_LEVELS)
    return given if varied and not of_each_pot else {}


def _part(header: str, text: str, alone: bool, uninoculated: bool) -> str:
    """What one column adds to the name of a treatment."""
    is_answer = words.means_yes(text) or (words.means_no(text) and not words.may_mean_control(text))
    if words.means_control(header) or (is_answer and is_of_inoculation(header) and not alone):
        return words.UNINOCULATED if uninoculated else ""
    if as_number(text) is not None and not alone and (unit := re.search(r"\((.+)\)$", header)):
        return f"{text} {unit[1]}"
    needs_header = as_number(text) is not None or (is_answer and len(text) < 4)
    return f"{header} {text}" if needs_header and not alone else text


def _kind(table: Table, columns: Columns, inoculated: set[int]) -> TreatmentKind | None:
    headers = [
        table.headers[c]
        for c, levels in columns.items()
        if len({levels.get(r) for r in inoculated}) > 1
    ]
    if any(
        is_among(h, PRODUCT) or (is_among(h, DOSE) and _OF_A_PRODUCT.search(h)) for h in headers
    ):
        return "product"
    return "nematode" if all(map(is_of_inoculation, headers)) else None


def read_treatments(
    table: Table,
    cultivars: Mapping[int, str],
    trials: Mapping[int, str],
    inoculum: Mapping[int, Amount],
    options: TrialOptions,
    gaps: bool,
) -> Treatments:
    several, check = len(table.roles["treatment"]) > 1, (options.check or "").casefold()
    read = {
        c: spelled_alike(table, c, "treatment", options, gaps or several)
        for c in table.roles["treatment"]
    }
    order = sorted(read, key=lambda column: is_among(table.headers[column], DOSE))
    columns = {column: read[column] for column in order if read[column]}
    marked = {
        column: _never_inoculated(table.headers[column], own) for column, own in columns.items()
    }
    zero, of_product = _zero_doses(table, columns)
    untreated = zero if of_product or options.untreated is not None else set()
    named = (zero - untreated).union(*marked.values())
    unnamed = {row for row, amount in inoculum.items() if not amount.value}
    unnamed |= {r for r, c in cultivars.items() if words.means_control(c) and c.casefold() != check}
    controls = named | unnamed
    for row in sorted(table.rows.keys() - controls) if columns and not gaps else ():
        empty = [column for column, levels in columns.items() if row not in levels]
        needed = (
            empty
            if len(empty) == len(columns)
            else [c for c in empty if is_of_inoculation(table.headers[c])]
        )
        if needed:
            raise table.error(row, needed[0], "the treatment is empty. Fill it in.")

    settings = {r: (trials.get(r), *(own.get(r) for own in columns.values())) for r in table.rows}
    levels, labels = _inoculum_levels(inoculum, settings), {}
    for row in table.rows:
        parts = [
            _part(table.headers[c], own[row], len(columns) == 1 and not levels, row in marked[c])
            for c, own in columns.items()
            if row in own
        ]
        parts += (
            [f"{table.headers[table.column('inoculum')]} {levels[row]}"] if row in levels else []
        )
        parts += [words.UNINOCULATED] if row in unnamed - named else []
        if label := words.SEPARATOR.join(filter(None, parts)):
            labels[row] = label
    kind = _kind(table, columns, table.rows.keys() - controls)
    return Treatments(labels, controls, untreated - controls, kind)
