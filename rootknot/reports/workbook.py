"""The workbook: the results, made for reading."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.reports.chart import means_chart
from rootknot.reports.guide import TRANSFORMS, write_guide
from rootknot.reports.overlays import overlay_name
from rootknot.reports.report import Report
from rootknot.reports.worksheets import BOLD, fill, font, make_browsable, paragraph, put, put_table
from rootknot.trial import flags
from rootknot.trial.columns import MILDEWS
from rootknot.trial.scale import Scale

_WARNING, _WITHHELD = "FFF4CC", "E3E3E3"
_LINK = font(color="0B57B0", underline="single")
_CHART_ROWS = 20
_ALWAYS = {"cultivar", "resistance", "mean_galls", "galls", "gall_index", "flags"}
_ALWAYS |= {f"{name}_pct" for name in MILDEWS}


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that this trial has no use for."""
    return table[[c for c in table if c in _ALWAYS or table[c].replace("", None).notna().any()]]


def _class_colours(scale: Scale) -> dict[str, str]:
    """Greens for resistant classes and reds for the others, deepest at the two ends."""
    colours = {}
    shades = {True: [(125, 200, 145), (222, 240, 200)], False: [(250, 210, 170), (240, 140, 125)]}
    for resistant, (first, last) in shades.items():
        names = [grade.name for grade in scale.classes if grade.resistant == resistant]
        for name, rgb in zip(names, np.linspace(first, last, len(names)), strict=True):
            colours[name] = bytes(rgb.astype(np.uint8)).hex().upper()
    return colours


def _colour_classes(sheet: Worksheet, columns: dict[str, int], rows: range, scale: Scale) -> None:
    fills = {name: fill(colour) for name, colour in _class_colours(scale).items()}
    for row in rows if "resistance" in columns else ():
        cell = sheet.cell(row, columns["resistance"])
        cell.fill = fills.get(str(cell.value)) or fill(_WITHHELD)


def _link(sheet: Worksheet, column: int, photos: Iterable[str | None], out: Path, at: Path) -> None:
    """Link cells to overlays by relative paths, which survive moving the folder."""
    for row, photo in enumerate(photos, 2):
        if photo and (overlay := out / overlay_name(photo)).exists():
            cell = put(sheet, row, column, None)
            if overlay.absolute().drive == at.absolute().drive:
                cell.hyperlink = quote(Path(os.path.relpath(overlay, at)).as_posix())
            else:
                cell.hyperlink = overlay.absolute().as_uri()
            cell.font = _LINK


def _cultivars(sheet: Worksheet, report: Report) -> None:
    table, top = _filled(report.cultivars), 3
    columns = put_table(sheet, table, report.tables.cultivars, top)
    make_browsable(sheet, table, top, frozen=0)
    rows = range(top + 1, top + 1 + len(table))
    _colour_classes(sheet, columns, rows, report.rules.scale)
    for row in rows if "borderline" in columns else ():
        if (cell := sheet.cell(row, columns["borderline"])).value == "yes":
            cell.fill = fill(_WARNING)
    span, notes = 10, report.notes
    if table.empty:
        notes = ["No plant has a cultivar, so there is no ranking. See the Plants sheet.", *notes]
    # A long table pushes the notes out of sight, so the heading says that they are there.
    below = f" Read the notes below the table, from row {rows.stop + 2}."
    subject = report.rules.subject
    heading = f"Scale: {report.rules.scale.name}." if subject == "galls" else "Mildew on leaves"
    paragraph(sheet, 1, heading, span).font = BOLD
    paragraph(sheet, 2, report.standing + below * bool(notes), span).fill = fill(_WARNING)
    if notes:
        put(sheet, rows.stop + 1, 1, "Notes").font = BOLD
    for row, note in enumerate(notes, rows.stop + 2):
        paragraph(sheet, row, note, span).fill = fill(_WARNING)
    row = rows.stop + len(notes) + 3
    for name, part in report.cultivars.groupby(
        report.cultivars["treatment"].fillna(""), sort=False
    ):
        own = rows[part.index[0] : part.index[-1] + 1]
        title = "".join(filter(str.isprintable, str(name))) or "Cultivar means"
        sheet.add_chart(means_chart(sheet, columns, own, title, subject), f"A{row}")
        row += _CHART_ROWS


def _plants(sheet: Worksheet, report: Report, folder: Path) -> None:
    table = _filled(report.plants)
    columns = put_table(sheet, table, report.tables.plants)
    make_browsable(sheet, table)
    _colour_classes(sheet, columns, range(2, len(table) + 2), report.rules.scale)
    _link(sheet, columns["plant"], report.plant_photos, report.out, folder)


def _attention(sheet: Worksheet, report: Report, folder: Path) -> None:
    shown = ["photo", "plant", report.rules.subject, "flags", "error"]
    table = report.photos.loc[report.photos["flags"] != "", shown]
    table["meaning"] = [
        " ".join(flags.FLAGS[flag].meaning for flag in flags.split(found))
        for found in table["flags"]
    ]
    put_table(sheet, table, report.tables.photos)
    make_browsable(sheet, table)
    _link(sheet, 1, table["photo"], report.out, folder)
    if table.empty:
        paragraph(sheet, 2, "No photo needs attention.", 6)


def _statistics(sheet: Worksheet, report: Report) -> None:
    if report.statistics.empty:
        put(sheet, 1, 1, "No test was made: it takes two or more replicated cultivars.")
        return
    table = _filled(report.statistics)
    put_table(sheet, table, report.tables.statistics)
    make_browsable(sheet, table, frozen=0)
    text = f"ANOVA of {TRANSFORMS[report.rules.subject]}. The comparisons are on the first sheet."
    paragraph(sheet, len(table) + 3, text, len(table.columns))


def write_workbook(file: BinaryIO, report: Report, folder: Path) -> None:
    """`folder` is where the workbook will lie, which its links start from."""
    book = Workbook()
    book.remove(book.worksheets[0])
    _cultivars(book.create_sheet("Cultivars"), report)
    _plants(book.create_sheet("Plants"), report, folder)
    _attention(book.create_sheet("Needs attention"), report, folder)
    _statistics(book.create_sheet("Statistics"), report)
    write_guide(book.create_sheet("Guide"), report)
    for sheet in book.worksheets:
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    book.properties.creator = "rootknot"
    book.save(file)
