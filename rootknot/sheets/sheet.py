"""Read a breeder's sheet of plants."""

from dataclasses import replace
from pathlib import Path

from rootknot.options import TrialOptions
from rootknot.sheets.cells import read_grids
from rootknot.sheets.headers import DESIGN_ROLES, RoleFinder
from rootknot.sheets.own_table import is_our_own, without_results
from rootknot.sheets.rows import Sheet, Wanted, read_rows
from rootknot.sheets.tables import find_tables, settle_roles
from rootknot.sheets.worksheets import joined, trial_tables

__all__ = ["Sheet", "Wanted", "read_sheet"]


def read_sheet(path: Path, options: TrialOptions, wanted: Wanted) -> Sheet:
    rated = {"rating": options.rating} if options.rating else {}
    roles = [*DESIGN_ROLES, *["date"] * wanted.dates, *wanted.numbers, *wanted.own_counts, *rated]
    roles_in = RoleFinder(roles, {**options.columns, **rated})
    asked = [*options.traits, *(header for own in roles_in.named.values() for header in own)]
    tables = find_tables(path, read_grids(path, options.encoding), roles_in)
    if ours := is_our_own(tables[0]):
        tables = [without_results(tables[0], set(wanted.results).difference(asked), roles_in)]
    trials = trial_tables(tables, wanted.folders)
    read = trials or tables[:1]
    for header in asked:  # one worksheet with the column is enough
        next((table for table in read if table.find(header)), read[0]).named(header)
    for table in read:
        settle_roles(table)
    sheets = [read_rows(t, t.worksheet if trials else None, options, wanted, ours) for t in read]
    sheet = joined(sheets, options) if trials else sheets[0]
    if unread := [table.worksheet for table in tables if not any(table is own for own in read)]:
        titles = "', '".join(str(table.worksheet) for table in read)
        sheet.notes.append(
            f"Only the worksheet '{titles}' of {path.name} was read, though '{unread[0]}' lists "
            "plants too. To read another, save the file with that worksheet showing. To read each "
            "as a trial, put its photos in a folder of the worksheet's name."
        )
    return replace(sheet, is_our_own=ours)
