"""Read a breeder's sheet of plants, and refuse what is wrong or ambiguous in it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils import get_column_letter

from rootknot.errors import RootknotError
from rootknot.stored import Record
from rootknot.trial.cells import DateText, NumberText, read_grids
from rootknot.trial.headers import Table, find_table

TRIAL_ROLES = ("plant", "cultivar", "block", "treatment", "root_weight", "photo")
_NOT_MEASURED = {"", "na", "n/a", "n.a.", "#n/a", "nan", "nd", "null", "none", "-", "–", "—", "."}
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_ONCE_AN_ID = re.compile(
    rf"\d\d?-({_MONTHS})|({_MONTHS})-\d\d|\d\d?月\d\d?日|\d[.,]\d+e\+\d\d", re.I
)
# In RR, Rr and mi/mi, letter case tells alleles apart.
_GENOTYPE = re.compile(r"(?:([a-z]{1,3}-?\d?)[/ ]?\1)+", re.I)
_USUAL_CONTROLS = {"mock", "uninoculated", "noninoculated", "notinoculated", "mockinoculated"}


def means_control(name: str) -> bool:
    return "".join(filter(str.isalpha, name.lower())) in _USUAL_CONTROLS


class Plant(Record):
    id: str
    cultivar: str | None = None
    block: str | None = None
    treatment: str | None = None
    root_weight: float | None = None
    counts: dict[str, float] = {}  # a lab's own, for checking a model
    photos: tuple[str, ...] = ()  # as the sheet lists them
    other: dict[str, int | float | str] = {}


@dataclass(frozen=True)
class Sheet:
    plants: list[Plant]
    headers: dict[str, str]  # by role
    notes: list[str]


def _names(table: Table, role: str) -> dict[int, str]:
    """A column of names, which every row must fill unless none does."""
    column = table.roles.get(role, 0)
    names = {number: row.get(column, "") for number, row in table.rows.items()}
    if not any(names.values()):
        return {}
    for number, name in names.items():
        if not name:
            raise table.error(
                number, column, f"the {role} is empty. Fill it in, or delete the row."
            )
        if name in ERROR_CODES:
            raise table.error(number, column, f"the {role} is Excel's error value {name}.")
        # A treatment or block may well be a date; a plant or cultivar that is one was 1-2.
        if isinstance(name, DateText) and role in ("plant", "cultivar"):
            raise table.error(
                number,
                column,
                f"Excel has turned this {role} into the date {name}. "
                "Format the column as Text, and type it again.",
            )
        if _ONCE_AN_ID.fullmatch(name) and role in ("plant", "cultivar"):
            table.notes.append(
                f"The {role} '{name}' in cell {get_column_letter(column)}{number} of the sheet "
                "looks like a name that Excel has turned into a date or a number."
            )
    if role == "plant":
        return names
    if role == "block":  # 1 and 1.0 are one block
        names = {number: re.sub(r"^(\d+)[.,]0$", r"\1", name) for number, name in names.items()}
    spellings: dict[str, str] = {}
    meant = {}
    for name, _ in Counter(names.values()).most_common():
        meant[name] = usual = spellings.setdefault(name.casefold(), name)
        if usual != name and role == "cultivar":
            apart = _GENOTYPE.fullmatch(name)
            meant[name] = name if apart else usual
            verdict = "are kept apart" if apart else f"are both read as '{usual}'"
            table.notes.append(f"'{name}' and '{usual}' differ only in letter case, and {verdict}.")
    return {number: meant[name] for number, name in names.items()}


def _amounts(table: Table, role: str) -> dict[int, float]:
    column, amounts = table.roles.get(role, 0), {}
    texts = {number: row.get(column, "") for number, row in table.rows.items()}
    # Elsewhere in the column, 1,25 shows that the comma in 1,250 is a decimal one.
    decimal_marks = set(re.findall(r"([.,])(?:\d{1,2}|\d{4,})\b", " ".join(texts.values())))
    if role == "root_weight":  # a balance shows 1.250, and no root weighs over a kilogram
        decimal_marks |= {".", ","}
    for number, text in texts.items():
        if text.casefold() in _NOT_MEASURED:
            continue
        digits = unicodedata.normalize("NFKC", text)  # Chinese keyboards type wide digits
        digits = re.sub(r"\s*g$", "", digits) if role == "root_weight" else digits
        if not re.fullmatch(r"(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][-+]?0?\d)?", digits, re.ASCII):
            raise table.error(number, column, f"'{text}' is not a number such as 0, 2.5 or 1200.")
        grouped = re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}", digits)
        if grouped and not isinstance(text, NumberText) and grouped[1] not in decimal_marks:
            problem = f"'{text}' could be in thousands or have decimals. Type it another way."
            raise table.error(number, column, problem)
        amounts[number] = float(digits.replace(",", "."))
    return amounts


def _as_number(text: str) -> int | float | None:
    """Only where nothing is lost by it: 007, 1.10 and 1,250 stay text."""
    if re.fullmatch(r"-?(0|[1-9]\d{0,10})", text, re.ASCII):
        return int(text)
    if re.fullmatch(r"-?(0|[1-9]\d{0,10})(\.\d*[1-9]|,(?!\d{3}$)\d*[1-9]|[.,]0)", text, re.ASCII):
        return float(text.replace(",", "."))
    return None


def _other_columns(table: Table) -> dict[int, dict[str, int | float | str]]:
    other: dict[int, dict[str, int | float | str]] = {number: {} for number in table.rows}
    used: set[str] = set()
    for column, header in table.headers.items():
        if column not in table.roles.values():
            name = f"{header} ({get_column_letter(column)})" if header in used else header
            used.add(header)
            texts = {number: row[column] for number, row in table.rows.items() if column in row}
            numbers = {n: v for n, text in texts.items() if (v := _as_number(text)) is not None}
            for number, value in (numbers if len(numbers) == len(texts) else texts).items():
                other[number][name] = value
    return other


def _refuse_shifted_rows(table: Table) -> None:
    if table.path.suffix.lower().startswith(".xls"):
        return
    for number, row in table.rows.items():
        if (last := max(row)) > max(table.headers):
            problem = (
                "this value has no header. Is there a separator inside one of the row's values?"
            )
            raise table.error(number, last, problem)


def _refuse_unread_controls(table: Table) -> None:
    """Or uninoculated plants would make their cultivar look resistant."""
    for number, row in table.rows.items():
        for column, text in row.items():
            if (
                column in table.headers
                and column not in table.roles.values()
                and means_control(text)
            ):
                option = f'--column "treatment={table.headers[column]}"'
                problem = (
                    f"'{text}' marks a control. Call this column 'treatment', or add {option}."
                )
                raise table.error(number, column, problem)


def read_sheet(
    path: Path,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    roles: tuple[str, ...] = TRIAL_ROLES,
) -> Sheet:
    table = find_table(path, read_grids(path, encoding), roles, columns or {})
    if not table.rows:
        raise RootknotError(f"{path} lists no plants.")
    _refuse_shifted_rows(table)
    if "treatment" in roles and "treatment" not in table.roles:
        _refuse_unread_controls(table)
    ids = _names(table, "plant") or {
        number: name.replace("\\", "/").removesuffix(PurePosixPath(name).suffix)
        for number, name in _names(table, "photo").items()
    }
    if not ids:
        raise RootknotError(f"The column of plant IDs in {path} is empty.")
    fields: dict[str, Mapping[int, object]] = {"id": ids, "other": _other_columns(table)}
    fields |= {role: _names(table, role) for role in ("cultivar", "block", "treatment")}
    fields["root_weight"] = _amounts(table, "root_weight")
    counts = {role: _amounts(table, role) for role in roles if role not in TRIAL_ROLES}
    fields["counts"] = {n: {r: c[n] for r, c in counts.items() if n in c} for n in table.rows}
    plants: dict[str, Plant] = {}
    first_rows: dict[str, int] = {}
    for number, row in table.rows.items():
        listed = re.split(r"\s*[;|]\s*", row.get(table.roles.get("photo", 0), ""))
        values = {name: column.get(number) for name, column in fields.items()}
        plant = Plant.model_validate(values | {"photos": [name for name in listed if name]})
        if earlier := plants.get(plant.id):
            # A plant may take a row per photo, if the rows agree on all else that we read.
            own = {"photos", "other"}
            same = earlier.model_dump(exclude=own) == plant.model_dump(exclude=own)
            if not (same and plant.photos and set(plant.photos).isdisjoint(earlier.photos)):
                raise RootknotError(
                    f"{path}: the plant ID '{plant.id}' is a duplicate, in rows "
                    f"{first_rows[plant.id]} and {number}. Each plant needs an ID of its own."
                )
            plant = earlier.model_copy(update={"photos": earlier.photos + plant.photos})
        plants[plant.id] = plant
        first_rows.setdefault(plant.id, number)
    headers = {role: table.headers[column] for role, column in table.roles.items()}
    return Sheet(list(plants.values()), headers, table.notes)
