"""`template`: an empty plant list to start a trial from."""

from pathlib import Path

from openpyxl import Workbook

from rootknot.errors import RootknotError
from rootknot.files import atomically
from rootknot.reports.worksheets import BOLD, WRAPPED, put

_COLUMNS = {
    "Plant": "An ID of its own for each plant. It goes on the tag, or into the photo's name.",
    "Cultivar": "Spelled alike in every row.",
    "Block": "The replicate: 1, 2, 3. Leave the column empty if there are no blocks.",
    "Treatment": "The nematode or product, or 'uninoculated'. Fill every row, or none.",
    "Root weight (g)": "If you weigh the roots. Write 'dead' or 'missing' here for such a plant.",
    "Notes": "Anything. It is copied into the results.",
}
_AS_TEXT = "ABCD"  # or Excel makes 7 of 007, and a date of 1-2


def template(file: Path) -> None:
    if file.suffix.lower() != ".xlsx" or file.exists():
        raise RootknotError(f"{file} must be a new file that ends in .xlsx.")
    book = Workbook()
    plants, guide = book.worksheets[0], book.create_sheet("How to fill it in")
    plants.title, plants.freeze_panes = "Plants", "A2"
    for number, (header, meaning) in enumerate(_COLUMNS.items(), 1):
        cell = put(plants, 1, number, header)
        cell.font, column = BOLD, plants.column_dimensions[cell.column_letter]
        column.width, column.number_format = (
            18,
            "@" if cell.column_letter in _AS_TEXT else "General",
        )
        put(guide, number, 1, f"{header}: {meaning}").alignment = WRAPPED
    guide.column_dimensions["A"].width = 110
    with atomically(file) as opened:
        book.save(opened)
