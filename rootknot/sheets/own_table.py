"""Read rootknot's own plant table as the sheet that it was made from."""

import re
from collections.abc import Collection
from dataclasses import replace

from rootknot.sheets import words
from rootknot.sheets.grid import Grid
from rootknot.sheets.headers import RoleFinder
from rootknot.sheets.tables import Table
from rootknot.traits.flags import split

_HEADERS = {"plant", "treatment", "flags", "reviewed", "photos"}


def is_our_own(table: Table) -> bool:
    return _HEADERS.issubset(table.headers.values())


def without_results(table: Table, results: Collection[str], roles_in: RoleFinder) -> Table:
    """Drops what rootknot computed, but for what the flags say of the design."""
    of_flags, of_treatment = table.named("flags"), table.named("treatment")
    headers = {c: h for c, h in table.headers.items() if h not in {*results, "photos"}}
    rows: Grid = {}
    for number, cells in table.rows.items():
        row = {c: re.sub(r"^'(?=[=+@-])", "", text) for c, text in cells.items() if c in headers}
        flags, parts = (
            split(cells.get(of_flags, "")),
            row.get(of_treatment, "").split(words.SEPARATOR),
        )
        if "control" in flags and not any(map(words.means_uninoculated, parts)):
            row[of_treatment] = words.with_part(row.get(of_treatment), words.UNINOCULATED)
        if "treated" in flags:
            headers[of_treatment] = "product"
        for fate in {"dead", "missing"}.intersection(flags):
            headers[of_flags], row[of_flags] = "fate", fate
        rows |= {number: row} if row else {}
    return replace(table, headers=headers, roles=roles_in(headers), rows=rows)
