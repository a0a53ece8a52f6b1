"""Read a table's columns as names and numbers, and refuse what is wrong or ambiguous in them."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils import get_column_letter

from rootknot.sheets.grid import DateText, NumberText
from rootknot.sheets.roster import Fate
from rootknot.sheets.tables import Table

_NOT_MEASURED = {"", "na", "n/a", "n.a.", "#n/a", "nan", "nd", "null", "none", "-", "–", "—", "."}
_FATES: dict[str, Fate] = dict.fromkeys(("dead", "died", "死亡", "死株"), "dead")
_FATES |= dict.fromkeys(("missing", "lost", "缺失", "缺株"), "missing")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_ONCE_AN_ID = re.compile(
    rf"\d\d?-({_MONTHS})|({_MONTHS})-\d\d|\d\d?月\d\d?日|\d[.,]\d+e\+\d\d", re.I
)
_NUMBER = re.compile(r"(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][-+]?0?\d)?", re.ASCII)
_PERCENT = "lesion_area_pct"
_UNITS = {"root_weight": "g", "rating": "%", _PERCENT: "%", "": "%"}  # that may follow a number
_IN_THOUSANDS = ("eggs", "inoculum")  # whole numbers, so 8,127 has no decimals


class Amount(NamedTuple):
    value: float
    exceeded: bool = False  # written as >100


def fate_in(text: str) -> Fate | None:
    return _FATES.get(text.casefold().strip(" .!"))


def is_blank(text: str) -> bool:
    return text.casefold() in _NOT_MEASURED or fate_in(text) is not None


def _one_form(name: str) -> str:
    """Spells a number in one way, so that 1 and 1.0 are one block, and 0,6 and 0.60 one dose."""
    digits = unicodedata.normalize("NFKC", name)
    if not _NUMBER.fullmatch(digits) or re.fullmatch(r"\d+|[1-9]\d{0,2}[.,]\d{3}", digits):
        return name
    return f"{float(digits.replace(',', '.')):.10g}"


def names(table: Table, column: int, role: str, gaps: bool = False) -> dict[int, str]:
    """Reads a column of names. Without `gaps`, every row must fill it unless none does."""
    texts = table.texts(column)
    if not any(texts.values()):
        return {}
    for number, name in texts.items():
        if not name and not gaps:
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
                f"The {role} '{name}' in {table.cell(number, column)} of the sheet looks like a "
                "name that Excel has turned into a date or a number."
            )
    if role in ("block", "treatment", "trial"):
        texts = {number: _one_form(name) for number, name in texts.items()}
    return {number: name for number, name in texts.items() if name}


def amounts(table: Table, column: int, role: str, may_exceed: bool = False) -> dict[int, Amount]:
    """Reads a column of numbers. Only the user's own trait, with no `role`, may be negative."""
    texts, found = table.texts(column), {}
    # Elsewhere in the column, 1,25 shows that the comma in 1,250 is a decimal one.
    decimal_marks = set(re.findall(r"([.,])(?:\d{1,2}|\d{4,})\b", " ".join(texts.values())))
    if role == "root_weight":  # a balance shows 1.250, and no root weighs over a kilogram
        decimal_marks |= {".", ","}
    for number, text in texts.items():
        if is_blank(text):
            continue
        digits = unicodedata.normalize("NFKC", text)  # Chinese keyboards type wide digits
        digits = re.sub(rf"\s*{_UNITS.get(role, '')}$", "", digits)
        exceeded = re.fullmatch(r"(?:>=?|≥)\s*(.+)|(.+?)\s*\+", digits) if may_exceed else None
        digits = exceeded[1] or exceeded[2] if exceeded else digits
        sign = -1 if not role and digits.startswith(("-", "−")) else 1
        digits = digits[1:] if sign < 0 else digits
        grouped = re.fullmatch(r"[1-9]\d{0,2}([., '])\d{3}(\1\d{3})*", digits)
        if grouped and not isinstance(text, NumberText) and grouped[1] not in decimal_marks:
            if role not in _IN_THOUSANDS and grouped[1] in ".," and not grouped[2]:
                problem = f"'{text}' could be in thousands or have decimals. Type it another way."
                raise table.error(number, column, problem)
            digits = digits.replace(grouped[1], "")
        if not _NUMBER.fullmatch(digits):
            problem = f"'{text}' is not a number such as 0, 2.5 or 1200."
            way_out = f' To pass over the column, add --column "ignore={table.headers[column]}".'
            raise table.error(number, column, problem + way_out * bool(role))
        found[number] = Amount(sign * float(digits.replace(",", ".")), bool(exceeded))
    if role == _PERCENT and found:
        most = max(found, key=lambda number: found[number].value)
        # Excel stores a cell that shows 25% as 0.25.
        if not 1 < found[most].value <= 100 and found[most].value and "%" not in texts[most]:
            problem = f"the most is {texts[most]}, so these may not be percentages. For 25%, type "
            raise table.error(most, column, problem + "25, in a cell that is not formatted as %.")
    return found


def as_number(text: str) -> int | float | None:
    """Converts only where nothing is lost by it: 007, 1.10 and 1,250 stay text."""
    if re.fullmatch(r"-?(0|[1-9]\d{0,10})", text, re.ASCII):
        return int(text)
    if re.fullmatch(r"-?(0|[1-9]\d{0,10})(\.\d*[1-9]|,(?!\d{3}$)\d*[1-9]|[.,]0)", text, re.ASCII):
        return float(text.replace(",", "."))
    return None


def carried(table: Table, columns: Collection[int]) -> dict[int, dict[str, int | float | str]]:
    """Each row's cells in these columns, as numbers where a whole column is."""
    other: dict[int, dict[str, int | float | str]] = {number: {} for number in table.rows}
    used: set[str] = set()
    for column in sorted(columns):
        header = table.headers[column]
        name = f"{header} ({get_column_letter(column)})" if header in used else header
        used.add(header)
        texts = {number: text for number, text in table.texts(column).items() if text}
        numbers = {n: x for n, text in texts.items() if (x := as_number(text)) is not None}
        for number, text in texts.items():
            other[number][name] = numbers[number] if len(numbers) == len(texts) else text
    return other
