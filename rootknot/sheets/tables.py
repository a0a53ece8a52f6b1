"""Find the table of plants in a sheet: its header row, and the role of each column."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from openpyxl.utils import get_column_letter

from rootknot.errors import RootknotError
from rootknot.sheets.cells import is_workbook
from rootknot.sheets.grid import FormulaText, Grid
from rootknot.sheets.headers import COMBINED_ROLES, RoleFinder, plain

_TITLE_ROWS = 50


@dataclass(frozen=True)
class Table:
    path: Path
    worksheet: str | None
    headers: dict[int, str]
    roles: dict[str, list[int]]  # the columns of each role
    rows: Grid
    notes: list[str] = field(default_factory=list)

    def column(self, role: str) -> int:
        """The role's column, or 0, in which no cell is filled."""
        return self.roles.get(role, [0])[0]

    def texts(self, column: int) -> dict[int, str]:
        return {number: row.get(column, "") for number, row in self.rows.items()}

    @property
    def unread(self) -> list[int]:
        taken = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.headers if column not in taken]

    def cell(self, row: int, column: int) -> str:
        on = f" of '{self.worksheet}'" if self.worksheet else ""
        return f"cell {get_column_letter(column)}{row}{on}"

    def error(self, row: int, column: int, problem: str) -> RootknotError:
        return RootknotError(f"{self.path}, {self.cell(row, column)}: {problem}")

    def find(self, header: str) -> int:
        """The column with this header, however it is cased or spaced, or 0."""
        alike = [column for column, own in self.headers.items() if plain(own) == plain(header)]
        return min(alike, key=lambda column: self.headers[column] != header, default=0)

    def named(self, header: str) -> int:
        if column := self.find(header):
            return column
        listed = ", ".join(self.headers.values())
        raise RootknotError(f"{self.path} has no column '{header}'. Its columns are: {listed}.")


def find_tables(path: Path, grids: Mapping[str, Grid], roles_in: RoleFinder) -> list[Table]:
    """The table of each worksheet that lists plants, or the one table of a CSV file."""
    tables = []
    for name, grid in grids.items():
        rows = {number: roles_in(row) for number, row in islice(grid.items(), _TITLE_ROWS)}
        if likely := [n for n, roles in rows.items() if {"plant", "photo"} & roles.keys()]:
            top = max(likely, key=lambda n: (len(rows[n]), len(grid[n])))
            # Sheets made for printing repeat their header.
            body = {n: row for n, row in grid.items() if n > top and row != grid[top]}
            worksheet = name if is_workbook(path) and len(grids) > 1 else None
            tables.append(Table(path, worksheet, grid[top], rows[top], body))
    if not tables:
        first = next((row for grid in grids.values() for row in grid.values()), {})
        raise RootknotError(
            f"{path} has no column of plant IDs. Call it 'plant', or name it with "
            f"--column plant=HEADER. The first row holds: {', '.join(first.values())[:200]}"
        )
    tables = [table for table in tables if len(table.roles) > 1] or tables
    return tables if is_workbook(path) else tables[:1]


def settle_roles(table: Table) -> None:
    """Leaves each single role its surest column, and refuses a table that cannot be read."""
    for role, (first, *others) in table.roles.items():
        if any(
            table.headers[other].casefold() == table.headers[first].casefold() for other in others
        ):
            raise RootknotError(f"{table.path} has two columns called '{table.headers[first]}'.")
        if role in COMBINED_ROLES:
            table.roles[role].sort()
        elif others:
            table.roles[role] = [first]
            table.notes.append(
                f"The sheet's column '{table.headers[first]}' was read as the {role}, and not "
                f"'{table.headers[others[0]]}'. To choose another, use --column {role}=HEADER."
            )
    if not table.rows:
        raise RootknotError(f"{table.path} lists no plants.")
    read = table.headers.keys() - set(table.roles.get("ignore", []))
    for number, row in table.rows.items():
        if not is_workbook(table.path) and (last := max(row)) > max(table.headers):
            problem = (
                "this value has no header. Is there a separator inside one of the row's values?"
            )
            raise table.error(number, last, problem)
        for column, text in row.items():
            if isinstance(text, FormulaText) and column in read:
                problem = "its formula was never calculated. Open the file in Excel, and save it."
                raise table.error(number, column, problem)
