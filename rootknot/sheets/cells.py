"""Read a CSV file or a workbook as grids of text."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from rootknot.errors import RootknotError
from rootknot.files import refuse_over
from rootknot.sheets.grid import Grid, tidy
from rootknot.sheets.workbooks import SUFFIXES, read_workbook

LIMIT_MB = 10


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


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
                    if (cells := {i: cell for i, cell in enumerate(map(tidy, row), 1) if cell})
                },
            )
        except csv.Error as error:
            raise RootknotError(f"{path} cannot be read as CSV: {error}.") from error


def read_grids(path: Path, encoding: str | None) -> dict[str, Grid]:
    """Gives each way to read the file, the likeliest first: by worksheet, or by CSV separator."""
    if not path.is_file():
        raise RootknotError(f"There is no sheet {path}.")
    refuse_over(path, LIMIT_MB)
    if path.suffix.lower() == ".numbers":
        raise RootknotError(f"Numbers files cannot be read. Export {path} to Excel or CSV.")
    return read_workbook(path) if is_workbook(path) else dict(_csv_grids(path, encoding))
