"""Read scoring dates as people type them, in a sheet's cells or in the names of folders.

A date is kept as a label: 2026-06-01, or 06-01 where no year was given, or day 7.
"""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil import parser

from rootknot.errors import RootknotError

_GAP = r"[-_./ ]"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = re.compile(
    r"[t_ ]\d\d?[:_.-]\d\d([:_.-]\d\d.*)?( ?[ap]m)?$|^(mon|tue|wed|thu|fri|sat|sun)\w*,? "
)
_YEAR_FIRST = re.compile(rf"(20\d\d)(?:{_GAP}(\d\d?){_GAP}(\d\d?)|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(rf"(\d\d?)({_GAP})(\d\d?)(?:\2(20\d\d|\d\d))?\.?")
_IN_WORDS = re.compile(rf"({_DAY}\.?{_GAP}?{_MONTH}|{_MONTH}{_GAP}?{_DAY}\b)(,?{_GAP}?(20)?\d\d)?")
_AFTER = r"dai|dpi|days?|weeks?|wai|wpi|天|周"
_ELAPSED = re.compile(rf"({_AFTER}){_GAP}?(\d{{1,3}})|第?(\d{{1,3}}){_GAP}?({_AFTER})")
_IN_NAME = re.compile(r"(?<!\d)(20\d\d)[-_ .]?(\d\d)[-_ .]?(\d\d)(?!\d)")
_NO_YEAR = 2001  # stands in for one that was not given; it has no leap day
_EXCEL_ZERO, _EXCEL_DAYS = date(1899, 12, 30), range(36_526, 73_051)  # 2000 to 2099
_LONGEST_WITHOUT_YEAR = 183  # days; further apart, two dates may lie around New Year


class DateError(RootknotError):
    def __init__(self, text: str, problem: str) -> None:
        super().__init__(f"'{text}' {problem} Write dates as in 2026-06-21.")
        self.text = text


def day_of(label: str) -> int:
    """The date as a number of days."""
    if label.startswith("day "):
        return int(label.removeprefix("day "))
    return date.fromisoformat(f"{_NO_YEAR}-{label}"[-10:]).toordinal()


def _label(year: int | str | None, month: int | str, day: int | str) -> str | None:
    with suppress(ValueError):
        label = date(2000 + int(year or _NO_YEAR) % 100, int(month), int(day)).isoformat()
        return label if year else label[5:]
    return None


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().strip()
    return re.sub("[年月]", "-", text.removesuffix("日"))


def _readings(text: str) -> tuple[str | None, str | None]:
    """The date that a text gives if the day comes first, and if the month does."""
    if elapsed := _ELAPSED.fullmatch(text):
        days = 7 if (elapsed[1] or elapsed[4])[0] in "w周" else 1
        return (label := f"day {days * int(elapsed[2] or elapsed[3])}"), label
    for own in (text, _CLOCK.sub("", text)):
        if found := _YEAR_FIRST.fullmatch(own):
            return (whole := _label(*filter(None, found.groups()))), whole
        if found := _YEAR_LAST.fullmatch(own):
            return _label(found[4], found[3], found[1]), _label(found[4], found[1], found[3])
        if found := _IN_WORDS.fullmatch(own):
            with suppress(ValueError):
                when = parser.parse(
                    own.replace("_", " "), default=datetime(_NO_YEAR, 1, 1), dayfirst=True
                )
                return (whole := _label(found[2] and when.year, when.month, when.day)), whole
    return None, None


def _spelled_out(text: str, unit: str) -> str:
    """A bare number is one of Excel's days, or so many of the column's `unit`."""
    if re.fullmatch(r"\d{1,5}", text, re.ASCII):
        is_excel = int(text) in _EXCEL_DAYS
        return str(_EXCEL_ZERO + timedelta(int(text))) if is_excel else f"{unit}{text}"
    return _plain(text)


def read_dates(texts: Collection[str], unit: str = "") -> dict[str, str]:
    """Labels dates that were written together, so that one such as 21/6 settles the others."""
    readings = {text: _readings(_spelled_out(text, unit)) for text in texts}
    for text, own in readings.items():
        if not any(own):
            raise DateError(text, "is not a date.")
    orders = [{t: own[n] or "" for t, own in readings.items()} for n in (0, 1)]
    possible = [order for order in orders if all(order.values())]
    unclear = [text for text, (one, other) in readings.items() if one != other]
    # Only those who put the day first write points, and in Chinese the month comes first.
    if all("." in text for text in unclear):
        possible = possible[:1]
    elif all("月" in text for text in unclear):
        possible = possible[-1:]
    if len(possible) != 1:
        raise DateError(unclear[0], "could have its day or its month first.")
    labels = possible[0]
    kinds = {(label[0] == "d", label.count("-")): text for text, label in labels.items()}
    if len(kinds) > 1:
        first, second, *_ = kinds.values()
        raise DateError(first, f"cannot be compared with '{second}'.")
    days = {day_of(label): text for text, label in labels.items() if label.count("-") == 1}
    if days and max(days) - min(days) > _LONGEST_WITHOUT_YEAR:
        raise DateError(days[min(days)], f"could be before or after '{days[max(days)]}'.")
    return labels


def names_a_date(folder: str, alone: bool) -> bool:
    """Whether a folder is a date. Where it is `alone`, it may be a line such as 12-03-10."""
    if short := _YEAR_LAST.fullmatch(folder):
        year, padded = short[4] or "", len(short[1] + short[3]) == 4
        if len(year) < 4 and (alone or not (year or padded)):
            return False
    return any(_readings(_plain(folder)))


def date_in_name(file: str) -> str | None:
    """The date that a camera or an app has put into a file's name."""
    found = _IN_NAME.search(file)
    return _label(*found.groups()) if found else None
