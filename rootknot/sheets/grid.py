"""A sheet's cells as text, as the user sees them in Excel."""

import datetime
import re
import unicodedata
from typing import Any

Grid = dict[int, dict[int, str]]  # by row and column number, without the empty cells


class DateText(str):
    """The text of a cell that Excel holds as a date."""


class NumberText(str):
    """The text of a cell that Excel holds as a number, so its point is a decimal point."""


class FormulaText(str):
    """A formula whose value is not stored, because no spreadsheet program has calculated it."""


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))
    return " ".join(text.split())


def shown(value: Any, number_format: str = "") -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateText(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return tidy(str(value))
    plain = f"{value:.15g}"
    # A format such as 000 or 0.00 is how 007 and 1.10 stay on the screen.
    if padded := re.fullmatch(r"(0+)(?:\.(0+))?", number_format):
        whole, _, decimals = plain.partition(".")
        decimals = decimals.ljust(len(padded[2] or ""), "0")
        plain = whole.zfill(len(padded[1])) + (f".{decimals}" if decimals else "")
    return NumberText(plain)
