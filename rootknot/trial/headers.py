"""Find a sheet's header row, and which column plays which role."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from openpyxl.utils import get_column_letter

from rootknot.errors import RootknotError
from rootknot.trial.cells import Grid

# The usual headers of each role, the surest first.
USUAL = {
    "plant": "plant, plant id, plant no, plant number, plant name, unique id, plot id, pot, "
    "pot id, pot no, sample, sample id, sample name, id, barcode, plot, 植株, 植株编号, 编号",
    "cultivar": "cultivar, cultivar name, variety, variety name, genotype, seed name, accession, "
    "accession name, germplasm, germplasm name, line, entry, entry name, cv, 品种, 品系",
    "block": "block, block no, block number, rep, rep no, replicate, replication, 区组, 重复",
    "treatment": "treatment, treatments, treatment name, trt, inoculation, inoculated, inoculum, "
    "nematode, nematode species, isolate, dose, 处理, 接种",
    "root_weight": "root weight, root fresh weight, fresh root weight, root mass, root wt, "
    "root fw, 根重, 根鲜重",
    "photo": "photo, photos, photo file, photo name, image, images, image name, picture, file, "
    "file name, 照片, 图片",
    "galls": "galls, true galls, gall count, galls counted, hand count, manual count, "
    "number of galls, count, 根结数",
    "healthy": "healthy, healthy leaves",
    "downy_mildew": "downy mildew, downy, dm, 霜霉病",
    "powdery_mildew": "powdery mildew, powdery, pm, 白粉病",
    "other_damage": "other damage, other",
}
_TITLE_ROWS = 50


def _plain(header: str) -> str:
    in_any_unit = re.sub(r"[\s_(\[（]+(g|grams?)[)\]）]?$", "", header.casefold())
    return re.sub(r"[\W_]", "", in_any_unit)


@dataclass(frozen=True)
class Table:
    path: Path
    headers: dict[int, str]
    roles: dict[str, int]  # the column of each role
    rows: Grid
    notes: list[str]

    def error(self, row: int, column: int, problem: str) -> RootknotError:
        return RootknotError(f"{self.path}, cell {get_column_letter(column)}{row}: {problem}")


def _columns(row: Mapping[int, str], names: Mapping[str, list[str]]) -> dict[str, list[int]]:
    """The columns that could play each role, the surest first."""
    at: dict[str, list[int]] = {}
    for column, text in row.items():
        at.setdefault(_plain(text), []).append(column)
    found = {role: [c for name in usual for c in at.get(name, [])] for role, usual in names.items()}
    return {role: columns for role, columns in found.items() if columns}


def find_table(
    path: Path, grids: Mapping[str, Grid], roles: Iterable[str], named: Mapping[str, str]
) -> Table:
    """`named` gives the headers of roles whose columns go by unusual names."""
    taken = {_plain(header) for header in named.values()}
    names = {r: [n for n in map(_plain, USUAL[r].split(",")) if n not in taken] for r in roles}
    for role, header in named.items():
        if role not in names:
            raise RootknotError(f"--column takes one of {', '.join(names)}, not '{role}'.")
        names[role] = [_plain(header)]
    tops = {}
    for name, grid in grids.items():
        rows = {n: _columns(row, names) for n, row in islice(grid.items(), _TITLE_ROWS)}
        if likely := [n for n, columns in rows.items() if {"plant", "photo"} & columns.keys()]:
            top = max(likely, key=lambda n: (len(rows[n]), len(grid[n])))
            tops[name] = top, rows[top]
    if not tops:
        first = next((row for grid in grids.values() for row in grid.values()), {})
        raise RootknotError(
            f"{path} has no column of plant IDs. Call it 'plant', or name it with "
            f"--column plant=HEADER. The first row holds: {', '.join(first.values())[:200]}"
        )
    chosen, *rivals = [name for name, (_, columns) in tops.items() if len(columns) > 1] or tops
    grid, (top, columns), notes = grids[chosen], tops[chosen], []
    headers = grid[top]
    if rivals and path.suffix.lower().startswith(".xls"):
        notes.append(
            f"Only the worksheet '{chosen}' of {path.name} was read, though '{rivals[0]}' lists "
            "plants too. To read another, save the file with that worksheet showing."
        )
    if missing := [header for role, header in named.items() if role not in columns]:
        raise RootknotError(
            f"{path} has no column '{missing[0]}'. Its columns are: {', '.join(headers.values())}."
        )
    for role, (first_column, *others) in columns.items():
        if any(_plain(headers[other]) == _plain(headers[first_column]) for other in others):
            raise RootknotError(f"{path} has two columns called '{headers[first_column]}'.")
        if others:
            notes.append(
                f"The sheet's column '{headers[first_column]}' was read as the {role}, and not "
                f"'{headers[others[0]]}'. To choose another, use --column {role}=HEADER."
            )
    # Sheets made for printing repeat their header.
    body = {n: row for n, row in grid.items() if n > top and row != headers}
    return Table(path, headers, {role: found[0] for role, found in columns.items()}, body, notes)
