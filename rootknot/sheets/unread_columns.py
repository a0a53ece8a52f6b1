"""Make sure that no column which may be part of the design is averaged over in silence."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from rootknot.errors import RootknotError, abbreviate
from rootknot.sheets import words
from rootknot.sheets.grid import DateText
from rootknot.sheets.headers import USUAL, is_among
from rootknot.sheets.roster import Plant
from rootknot.sheets.tables import Table
from rootknot.sheets.values import as_number

_OF_TIME = re.compile(
    r"\b(date|dai|dpi|time ?point|days? (after|post))\b|^(day|week)s?$|日期", re.IGNORECASE
)
_OF_EGGS = re.compile(r"\beggs?\b|卵", re.IGNORECASE)
# Where a pot stood, who scored it and what she thought of it are not what a trial compares.
_INCIDENTAL = re.compile(
    r"\b(notes?|comments?|remarks?|bench|tray|row|col|column|range|position|scorer|rater|operator"
    r"|observer|person|by|rating|score|index|gi|status|备注)\b",
    re.IGNORECASE,
)


def _refuse_unread_controls(table: Table, column: int, uninoculated: Collection[int]) -> None:
    for row, text in table.texts(column).items():
        if row not in uninoculated and words.means_uninoculated(text):
            option = f'--column "treatment={(header := table.headers[column])}"'
            problem = f"'{text}' marks a control. Call this column 'treatment', or add {option}."
            raise table.error(row, column, f'{problem} If it does not, add "ignore={header}".')


def check_unread_columns(
    table: Table, plants: Mapping[int, Plant], uninoculated: Collection[int]
) -> None:
    """Refuses a column whose levels split each cultivar alike, and notes one that might."""
    plants = {row: plant for row, plant in plants.items() if row not in uninoculated}
    for column in table.unread:
        _refuse_unread_controls(table, column, uninoculated)
        header, texts = table.headers[column], table.texts(column)
        if _OF_EGGS.search(header) and not table.roles.keys() & {"eggs", "reproduction_factor"}:
            table.notes.append(
                f"The sheet's column '{header}' is not analysed. If it holds each plant's total "
                f'of eggs, add --column "eggs={header}".'
            )
        in_group, in_block = defaultdict(set), defaultdict(set)
        for row, plant in plants.items():
            if level := texts[row].casefold():
                in_group[plant.trial, plant.treatment, plant.cultivar].add(level)
                in_block[plant.trial, plant.block].add(level)
        levels = sorted({texts[row] for row in plants} - {""})
        splits = any(len(own) > 1 for own in in_group.values())
        if not splits or all(len(own) == 1 for own in in_block.values()):
            continue
        spaced = header.replace("_", " ")
        if _INCIDENTAL.search(spaced) or is_among(header, f"{USUAL['plant']}, {USUAL['galls']}"):
            continue
        repeated = len(levels) <= len(plants) / 2 and all(texts[row] for row in plants)
        numbers = [as_number(level) for level in levels]
        numbering = set(numbers) == set(range(1, len(levels) + 1))
        whole = [
            len(own) == len({level.casefold() for level in levels}) for own in in_group.values()
        ]
        # Measurements repeat by chance, but not equally often in each group.
        even = len(set(Counter(texts[row] for row in plants).values())) == 1
        crossed = 2 * sum(whole) > len(whole) if None in numbers else all(whole) and even
        of_time = _OF_TIME.search(spaced) or isinstance(levels[0], DateText)
        of_plants = f"The sheet's column '{header}' divides the plants of a cultivar: "
        if of_time or (repeated and crossed and not numbering):
            raise RootknotError(
                f"{of_plants}{abbreviate(levels)}. Say what it is, with --column "
                f'"trial={header}" for repeats of the trial, "treatment={header}" to keep its '
                f'levels apart, "block={header}", or "ignore={header}" to average over it.'
            )
        if repeated and (None in numbers or crossed):
            table.notes.append(
                f"{of_plants}{abbreviate(levels)}. They are averaged. To keep them apart, add "
                f'--column "treatment={header}", or "trial={header}".'
            )
