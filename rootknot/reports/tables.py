"""Tables as CSV that Excel opens safely."""

import re
from collections.abc import Iterable, Mapping
from typing import BinaryIO

import pandas as pd

from rootknot.traits.trait import Column

_FORMULA_START = re.compile(r"\s*[=+\-@]")


def _as_text(value: object) -> object:
    """An apostrophe in front stops a spreadsheet from running the user's text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA_START.match(value) else value


def write_csv(file: BinaryIO, parts: Iterable[pd.DataFrame], columns: Mapping[str, Column]) -> None:
    """One table from `parts`, which keeps memory flat for a season's galls."""
    decimals = {
        name: column.decimals
        for name, column in columns.items()
        if column.decimals is not None and column.unit != "p"  # a small p is not 0
    }
    file.write("\ufeff".encode())
    for number, part in enumerate(parts):
        shown = part.round(decimals).rename(columns=_as_text)
        for name in shown.select_dtypes(exclude="number"):
            shown[name] = shown[name].map(_as_text)
        text = shown.to_csv(
            index=False, header=number == 0, float_format="%.12g", lineterminator="\r\n"
        )
        file.write(text.encode())
