"""Read a CSV or Excel file as grids of text, as the user sees them in Excel."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.errors import RootknotError
from rootknot.files import refuse_over

LIMIT_MB = 10
_UNPACKED_LIMIT_MB = 40
_MERGED_LIMIT = 1_000_000

Grid = dict[int, dict[int, str]]  # by row and column number, without the empty cells


class DateText(str):
    """The text of a cell that Excel holds as a date."""


class NumberText(str):
    """The text of a cell that Excel holds as a number, so its point is a decimal point."""


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))
    return " ".join(text.split())


def _shown(value: Any, number_format: str) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateText(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _tidy(str(value))
    plain = f"{value:.15g}"
    # A format such as 000 or 0.00 is how 007 and 1.10 stay on the screen.
    if padded := re.fullmatch(r"(0+)(?:\.(0+))?", number_format):
        whole, _, decimals = plain.partition(".")
        decimals = decimals.ljust(len(padded[2] or ""), "0")
        plain = whole.zfill(len(padded[1])) + (f".{decimals}" if decimals else "")
    return NumberText(plain)


def _worksheet_grid(sheet: Worksheet) -> Grid:
    grid: Grid = {}
    # `iter_rows` would make up every empty cell as far as the last formatted one.
    for (row, column), cell in sorted(sheet._cells.items()):
        if cell.value is not None and (text := _shown(cell.value, cell.number_format)):
            grid.setdefault(row, {})[column] = text
    for merged in sheet.merged_cells.ranges:  # a cultivar's name, once for all its plants
        if text := grid.get(merged.min_row, {}).get(merged.min_col, ""):
            for row in range(merged.min_row, merged.max_row + 1):
                grid.setdefault(row, {})[merged.min_col] = text
    return dict(sorted(grid.items()))


def _refuse_if_vast(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _UNPACKED_LIMIT_MB * 1e6:
            raise RootknotError(f"{path} unpacks to more than {_UNPACKED_LIMIT_MB} MB.")
        text = b"".join(map(archive.read, archive.namelist())).decode("latin-1")
    spans = map(CellRange, re.findall(r'mergeCell ref="([A-Z\d:]+)"', text))
    if sum(span.size["rows"] * span.size["columns"] for span in spans) > _MERGED_LIMIT:
        raise RootknotError(f"{path} merges more than {_MERGED_LIMIT:,} cells.")


def _excel_grids(path: Path) -> dict[str, Grid]:
    try:
        _refuse_if_vast(path)
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, data_only=True)
    except RootknotError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise RootknotError(f"{path} cannot be read as an .xlsx workbook: {error}") from error
    sheets = sorted(book.worksheets, key=lambda sheet: sheet is not book.active)
    return {
        sheet.title: _worksheet_grid(sheet) for sheet in sheets if sheet.sheet_state == "visible"
    }


def _csv_grids(path: Path, encoding: str | None) -> Iterator[tuple[str, Grid]]:
    try:
        text = path.read_text(encoding=encoding or "utf-8")
    except LookupError as error:
        raise RootknotError(f"There is no encoding called '{encoding}'.") from error
    except UnicodeError as error:
        raise RootknotError(
            f"{path} is not in the {encoding or 'UTF-8'} encoding. Save it from Excel as .xlsx or "
            "'CSV UTF-8', or name its encoding: --encoding gbk, cp1252 or utf-16, for example."
        ) from error
    for separator in ",;\t|":
        rows = csv.reader(
            io.StringIO(text.lstrip("\ufeff")), delimiter=separator, skipinitialspace=True
        )
        try:
            yield (
                separator,
                {
                    number: cells
                    for number, row in enumerate(rows, 1)
                    if (cells := {i: cell for i, cell in enumerate(map(_tidy, row), 1) if cell})
                },
            )
        except csv.Error as error:
            raise RootknotError(f"{path} cannot be read as CSV: {error}.") from error


def read_grids(path: Path, encoding: str | None) -> dict[str, Grid]:
    """Each way to read the file, the likeliest first: by worksheet, or by CSV separator."""
    if not path.is_file():
        raise RootknotError(f"There is no sheet {path}.")
    refuse_over(path, LIMIT_MB)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise RootknotError(f"{path.suffix} files cannot be read. Save {path} as .xlsx or CSV.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _excel_grids(path)
    return dict(_csv_grids(path, encoding))
