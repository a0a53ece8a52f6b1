"""Give roles to the columns whose cells say more than their headers."""

import re

from rootknot.sheets import values, words
from rootknot.sheets.headers import is_of_inoculation, plain
from rootknot.sheets.tables import Table


def _filled(table: Table, column: int) -> set[str]:
    return {text for text in table.texts(column).values() if not values.is_blank(text)}


def _take_numeric_inoculum(table: Table) -> None:
    """A column called inoculum holds either species or numbers of eggs."""
    for column in table.roles["treatment"].copy():
        numeric = all(re.fullmatch(r"[\d.,' ]+", text) for text in _filled(table, column))
        if plain(table.headers[column], any_unit=True) == "inoculum" and numeric:
            table.roles.setdefault("inoculum", [column])
            table.roles["treatment"].remove(column)


def _spell_out_marks(table: Table) -> None:
    """Where only some rows have an x or a yes, the empty cells mean no."""
    for column in table.unread + table.roles["treatment"]:
        marks = _filled(table, column)
        if len(marks) == 1 and words.means_yes(mark := marks.pop()) and mark != "1":
            for row in table.rows.values():
                row.setdefault(column, "no")


def _take_yes_or_no(table: Table) -> None:
    """A column such as 'RKN inoculation' or 'Control' says who was inoculated, if by yes or no."""
    for column in table.unread:
        header, answers = table.headers[column], _filled(table, column)
        is_yes_or_no = all(
            words.means_yes(a) or words.means_no(a) or words.means_uninoculated(a) for a in answers
        )
        if (
            is_yes_or_no
            and len(answers) > 1
            and (is_of_inoculation(header) or words.means_control(header))
        ):
            table.roles["treatment"].append(column)


def settle_design_columns(table: Table, reads_inoculum: bool) -> None:
    table.roles.setdefault("treatment", [])
    if reads_inoculum:
        _take_numeric_inoculum(table)
    _spell_out_marks(table)
    _take_yes_or_no(table)
