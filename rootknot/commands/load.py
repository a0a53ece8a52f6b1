"""Read a results folder. These need no photo, and write nothing."""

from pathlib import Path

import pandas as pd

from rootknot.options import AnyPath
from rootknot.reports.report import Report
from rootknot.results.store import Store
from rootknot.runs.manifest import load_manifest
from rootknot.runs.tabulating import box_tables, build_report


def load(out: AnyPath) -> Report:
    """Returns the tables of a results folder, with any corrections."""
    store = Store(Path(out))
    return build_report(store, load_manifest(store))


def boxes(out: AnyPath) -> pd.DataFrame:
    """Returns one row per counted gall or leaf in a results folder."""
    store = Store(Path(out))
    return pd.concat(box_tables(store, load_manifest(store)), ignore_index=True)
