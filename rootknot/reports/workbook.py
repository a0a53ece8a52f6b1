"""The workbook: the results, made for reading."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.analysis.columns import Columns
from rootknot.reports.chart import means_chart
from rootknot.reports.guide import write_guide
from rootknot.reports.paper_table import write_paper_table
from rootknot.reports.report import Report
from rootknot.reports.worksheets import (
    BOLD,
    WARNING,
    fill,
    font,
    make_browsable,
    paragraph,
    put,
    put_table,
)
from rootknot.traits.scale import Scale

_WITHHELD = "E3E3E3"
_LINK = font(color="0B57B0", underline="single")
_CHART_ROWS = 20
_ADVICE = "what to do"
_ALWAYS = {"cultivar", "resistance", "flags"}


def _filled(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Drops the columns that this trial has no use for."""
    always = _ALWAYS.union(
        [report.assay.index], *((r.trait, r.mean_column) for r in report.assay.rankings)
    )
    return table[[c for c in table if c in always or table[c].replace("", None).notna().any()]]


def _advised(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Adds each row's flags in plain words, with what to do about them."""
    raised = map(report.assay.flags_in, table["flags"])
    advice = [" ".join(flag.what_to_do for flag in own) for own in raised]
    return table.assign(**{_ADVICE: advice})


def _class_colours(scale: Scale) -> dict[str, str]:
    """Greens for resistant classes and reds for the others, deepest at the two ends."""
    colours = {}
    shades = {True: [(125, 200, 145), (222, 240, 200)], False: [(250, 210, 170), (240, 140, 125)]}
    for resistant, (first, last) in shades.items():
        names = [grade.name for grade in scale.classes if grade.resistant == resistant]
        for name, rgb in zip(names, np.linspace(first, last, len(names)), strict=True):
            colours[name] = bytes(rgb.astype(np.uint8)).hex().upper()
    return colours


def _colour_classes(
    sheet: Worksheet, columns: dict[str, int], rows: range, scale: Scale | None
) -> None:
    if scale is None:
        return
    fills = {name: fill(colour) for name, colour in _class_colours(scale).items()}
    for row in rows:
        cell = sheet.cell(row, columns["resistance"])
        cell.fill = fills.get(str(cell.value)) or fill(_WITHHELD)


def _link(sheet: Worksheet, column: int, overlays: Iterable[Path | None], at: Path) -> None:
    """Links cells to overlays by relative paths, which survive moving the folder."""
    for row, overlay in enumerate(overlays, 2):
        if overlay:
            cell = put(sheet, row, column, None)
            if overlay.absolute().drive == at.absolute().drive:
                cell.hyperlink = quote(Path(os.path.relpath(overlay, at)).as_posix())
            else:
                cell.hyperlink = overlay.absolute().as_uri()
            cell.font = _LINK


def _charts(
    sheet: Worksheet, report: Report, columns: dict[str, int], rows: range, top: int
) -> None:
    """A chart for each treatment, of the cultivars whose means can be set side by side."""
    table = report.cultivars[~report.incomparable]
    across = report.rules.compare_treatments and table["cultivar"].nunique(dropna=False) == 1
    parts = table.groupby(table["cultivar" if across else "treatment"].fillna(""), sort=False)
    for number, (name, part) in enumerate(parts):
        title = "".join(filter(str.isprintable, str(name))) or "Means"
        own, by = rows[part.index[0] : part.index[-1] + 1], "treatment" if across else "cultivar"
        chart = means_chart(sheet, report, columns | {"names": columns[by]}, own, title)
        sheet.add_chart(chart, f"A{top + number * _CHART_ROWS}")


def _cultivars(sheet: Worksheet, report: Report) -> None:
    table, top, scale = _filled(_advised(report.cultivars, report), report), 3, report.rules.scale
    columns = put_table(sheet, table, report.tables.cultivars, top)
    make_browsable(sheet, table, top, frozen=0)
    rows = range(top + 1, top + 1 + len(table))
    _colour_classes(sheet, columns, rows, scale)
    for row in rows if "borderline" in columns else ():
        if (cell := sheet.cell(row, columns["borderline"])).value == "yes":
            cell.fill = fill(WARNING)
    span, notes = 10, report.notes
    if table.empty:
        notes = ["No plant has a cultivar, so there is no ranking. See the Plants sheet.", *notes]
    # A long table pushes the notes out of sight, so the heading says that they are there.
    below = f" Read the notes below the table, from row {rows.stop + 2}."
    heading = f"Scale: {scale.name}." if scale else report.assay.wording.counted
    paragraph(sheet, 1, heading, span).font = BOLD
    paragraph(sheet, 2, report.caveat + below * bool(notes), span).fill = fill(WARNING)
    if notes:
        put(sheet, rows.stop + 1, 1, "Notes").font = BOLD
    for row, note in enumerate(notes, rows.stop + 2):
        paragraph(sheet, row, note, span).fill = fill(WARNING)
    _charts(sheet, report, columns, rows, rows.stop + len(notes) + 3)


def _plants(sheet: Worksheet, report: Report, overlays: Mapping[str, Path], folder: Path) -> None:
    table = _filled(_advised(report.plants, report), report)
    columns = put_table(sheet, table, report.tables.plants)
    make_browsable(sheet, table)
    _colour_classes(sheet, columns, range(2, len(table) + 2), report.rules.scale)
    _link(sheet, columns["plant"], (overlays.get(p or "") for p in report.plant_photos), folder)


def _attention(
    sheet: Worksheet, report: Report, overlays: Mapping[str, Path], folder: Path
) -> None:
    shown = ["photo", "plant", report.assay.name, "flags", "error"]
    table = report.photos.loc[report.photos["flags"] != "", shown]
    raised = map(report.assay.flags_in, table["flags"])
    table["meaning"] = [" ".join(flag.meaning for flag in own) for own in raised]
    put_table(sheet, table := _advised(table, report), report.tables.photos)
    make_browsable(sheet, table)
    _link(sheet, 1, map(overlays.get, table["photo"]), folder)
    if table.empty:
        paragraph(sheet, 2, "No photo needs attention.", 6)


def _plain(sheet: Worksheet, table: pd.DataFrame, columns: Columns, if_empty: str) -> None:
    if table.empty:
        put(sheet, 1, 1, if_empty)
    else:
        put_table(sheet, table := table.dropna(axis=1, how="all"), columns)
        make_browsable(sheet, table, frozen=0)


def write_workbook(
    file: BinaryIO, report: Report, overlays: Mapping[str, Path], folder: Path
) -> None:
    """Writes the workbook for `folder`, from which its links to the photos' `overlays` start."""
    book = Workbook()
    book.remove(book.worksheets[0])
    if len(report.cultivars):
        write_paper_table(book.create_sheet("Table"), report)
    _cultivars(book.create_sheet("Cultivars"), report)
    _plants(book.create_sheet("Plants"), report, overlays, folder)
    if len(report.dates):
        _plain(book.create_sheet("Dates"), report.dates, report.tables.plants, "")
    _attention(book.create_sheet("Needs attention"), report, overlays, folder)
    _plain(
        book.create_sheet("Traits"), report.traits, report.tables.traits, "No plant has a cultivar."
    )
    untested = "No test was made: it takes two or more replicated cultivars or treatments."
    _plain(book.create_sheet("Statistics"), report.anova, report.tables.anova, untested)
    write_guide(book.create_sheet("Guide"), report)
    for sheet in book.worksheets:
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    book.properties.creator = "rootknot"
    book.save(file)
