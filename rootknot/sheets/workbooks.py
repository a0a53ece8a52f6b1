"""Read the visible worksheets of a workbook.

calamine reads every format, but not the number format that shows 7 as 007, nor which worksheet
was showing. So openpyxl reads what it can, which is ordinary .xlsx.
"""

import re
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

import openpyxl
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from rootknot.errors import RootknotError
from rootknot.sheets.grid import FormulaText, Grid, shown

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_UNPACKED_LIMIT_MB = 40
_MERGED_LIMIT = 1_000_000
_STRICT = "purl.oclc.org/ooxml/spreadsheetml"


def _filled_down(grid: Grid, merged: Iterable[tuple[int, int, int]]) -> Grid:
    """Repeats a merged cell, such as a cultivar's name, in each of its rows."""
    for first_row, last_row, column in merged:
        if text := grid.get(first_row, {}).get(column, ""):
            for row in range(first_row, last_row + 1):
                grid.setdefault(row, {})[column] = text
    return dict(sorted(grid.items()))


def _worksheet_grid(sheet: Worksheet, formulas: Worksheet) -> Grid:
    grid: Grid = {}
    # `iter_rows` would make up every empty cell as far as the last formatted one.
    for (row, column), cell in sorted(sheet._cells.items()):
        text = "" if cell.value is None else shown(cell.value, cell.number_format)
        # A formula that gave an empty text has the type of text.
        if cell.value is None and cell.data_type == "n":
            formula = formulas.cell(row, column)
            text = FormulaText(formula.value) if formula.data_type == "f" else ""
        if text:
            grid.setdefault(row, {})[column] = text
    return _filled_down(
        grid, ((m.min_row, m.max_row, m.min_col) for m in sheet.merged_cells.ranges)
    )


def _unpacked(path: Path) -> str:
    """All the XML in a zipped workbook, unless it is vast."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _UNPACKED_LIMIT_MB * 1e6:
            raise RootknotError(f"{path} unpacks to more than {_UNPACKED_LIMIT_MB} MB.")
        text = b"".join(map(archive.read, archive.namelist())).decode("latin-1")
    spans = map(CellRange, re.findall(r'mergeCell ref="([A-Z\d:]+)"', text))
    if sum(span.size["rows"] * span.size["columns"] for span in spans) > _MERGED_LIMIT:
        raise RootknotError(f"{path} merges more than {_MERGED_LIMIT:,} cells.")
    return text


def _with_openpyxl(path: Path, has_formulas: bool) -> dict[str, Grid]:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, data_only=True)
        formulas = openpyxl.load_workbook(file) if has_formulas else book
    return {
        sheet.title: _worksheet_grid(sheet, formulas[sheet.title])
        for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active)
        if sheet.sheet_state == "visible"
    }


def _with_calamine(path: Path) -> dict[str, Grid]:
    grids, knows_merged = {}, path.suffix.lower() != ".ods"
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=knows_merged)
                grid = {
                    number: cells
                    for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1)
                    if (cells := {c: text for c, text in enumerate(map(shown, row), 1) if text})
                }
                merged = (sheet.merged_cell_ranges or []) if knows_merged else []
                spans = ((top + 1, end[0] + 1, left + 1) for (top, left), end in merged)
                grids[about.name] = _filled_down(grid, spans)
    return grids


def read_workbook(path: Path) -> dict[str, Grid]:
    """The cells of each visible worksheet, the one that was showing first."""
    try:
        xml = _unpacked(path) if zipfile.is_zipfile(path) else ""
        if path.suffix.lower() in (".xlsx", ".xlsm") and _STRICT not in xml:
            return _with_openpyxl(path, bool(re.search(r"<(\w+:)?f[ >/]", xml)))
        return _with_calamine(path)
    except (RootknotError, KeyboardInterrupt):
        raise
    except BaseException as error:  # parsers raise all kinds, and a panic in Rust is no Exception
        raise RootknotError(f"{path} cannot be read as a workbook: {error}") from error
