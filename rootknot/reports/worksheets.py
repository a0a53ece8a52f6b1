"""Put text and tables on a worksheet: numbers as numbers, and the user's text as text."""

import math
import unicodedata
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.traits.trait import Column

font = partial(Font, name="Calibri", size=11)  # the workbook's own, which a bare Font lacks
BOLD = font(bold=True)
WARNING = "FFF4CC"
WRAPPED = Alignment(wrap_text=True, vertical="top")
_NUMBER = Alignment(horizontal="right", indent=2)
_WIDEST = 60


def fill(colour: str) -> PatternFill:
    return PatternFill("solid", start_color=colour)


def put(sheet: Worksheet, row: int, column: int, value: object) -> Cell:
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    if isinstance(value, str) and value:
        cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)
        cell.data_type = "s"  # openpyxl takes a leading = for a formula
        cell.number_format = "@" if len(value) < 256 else "General"  # or Excel shows ###
    elif isinstance(value, int | float) and not math.isnan(value):
        cell.value = value
    return cell


def text_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def paragraph(sheet: Worksheet, row: int, text: str, columns: int) -> Cell:
    """Text across `columns`, whose widths must be set: Excel does not fit a merged row itself."""
    cell = put(sheet, row, 1, text)
    cell.alignment = WRAPPED
    sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=columns)
    room = sum(sheet.column_dimensions[get_column_letter(c + 1)].width for c in range(columns))
    sheet.row_dimensions[row].height = 15 * math.ceil(text_width(text) / room) + 3
    return cell


def _number_format(column: Column | None, values: list[Any]) -> str | None:
    if column is None or column.decimals is None:
        return None
    if column.unit == "p":
        return '[<0.0001]"<0.0001"_W;0.0000_W'
    whole = not column.decimals or all(pd.isna(value) or value == int(value) for value in values)
    return ("0" if whole else "0." + "0" * column.decimals) + "_W"  # _W leaves a letter's space


def put_table(
    sheet: Worksheet, table: pd.DataFrame, columns: Mapping[str, Column], top: int = 1
) -> dict[str, int]:
    """A table with its header in row `top`. Returns the number of each column."""
    numbers = {str(name): number for number, name in enumerate(table.columns, 1)}
    for name, number in numbers.items():
        header = put(sheet, top, number, name)
        header.font, header.fill = font(bold=True, color="FFFFFF"), fill("2F4F3E")
        values = table[name].tolist()
        form = _number_format(columns.get(name), values)
        if form:  # the header stands over its numbers, clear of the filter's arrow
            header.alignment = _NUMBER
            widest = len(f"{np.nanmax(np.array([0, *values], float)):.0f}{form[-8:]}")
        else:
            widest = max((text_width(str(value)) for value in values if pd.notna(value)), default=0)
        for row, value in enumerate(values, top + 1):
            cell = put(sheet, row, number, value)
            if form:
                cell.number_format = form
            elif widest > _WIDEST:
                cell.alignment = WRAPPED
        width = min(max(text_width(name) + 5, widest + 2, 9), _WIDEST)
        sheet.column_dimensions[get_column_letter(number)].width = width
    return numbers


def make_browsable(sheet: Worksheet, table: pd.DataFrame, top: int = 1, frozen: int = 1) -> None:
    sheet.freeze_panes = f"{get_column_letter(frozen + 1)}{top + 1}"
    sheet.auto_filter.ref = f"A{top}:{get_column_letter(len(table.columns))}{top + len(table)}"
