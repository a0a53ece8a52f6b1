"""The short tables that end a command."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rootknot.cli import terminal

if TYPE_CHECKING:
    import pandas as pd

    from rootknot.evaluation.boxes import BoxScores
    from rootknot.evaluation.counts import CountScores
    from rootknot.reports.report import Report

_MOST_ROWS, _MOST_FAILURES = 20, 10
_BOX_ROWS = {
    "precision": ("Precision", ".3f"),
    "recall": ("Recall", ".3f"),
    "f1": ("F1", ".3f"),
    "map50": ("mAP50", ".3f"),
    "map50_95": ("mAP50-95", ".3f"),
    "map50_any_class": ("mAP50 regardless of class", ".3f"),
}
_COUNT_ROWS = {
    "bias": ("{0} bias", "+.1f"),
    "mae": ("Mean {1} error", ".1f"),
    "mae_pct": ("Mean {1} error above 10, %", ".1f"),
    "concordance": ("Concordance (Lin)", ".3f"),
    "same_class": ("Same class", ".0%"),
}


def _cell(value: Any, form: str = "") -> str:
    unknown = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if unknown else format(value, form)


def _with_class(table: "pd.DataFrame", count: str) -> "pd.DataFrame":
    names = (
        table["resistance"].astype(object).mask(table["flags"].str.contains("treated|control"), "-")
    )
    names = names.fillna(table[count].isna().map({True: "no count", False: "withheld"}))
    unsure = table["borderline"] == "yes" if "borderline" in table else names.isna()
    return table.assign(resistance=names.mask(unsure, names + " (borderline)"))


def _columns(report: "Report") -> dict[str, tuple[str, str]]:
    """The header and the number format of each column that may be shown."""
    traits, columns = report.assay.trait_named, {}
    # A terminal has room for classes or for further traits, and for one AUDPC.
    for number, ranking in enumerate(report.assay.rankings[: 1 if report.rules.scale else None]):
        column = traits[ranking.trait].column
        title = column.title + ", %" * (column.unit == "%")
        columns[ranking.trait] = title, ".0f" if column.unit == "%" else "g"
        columns.setdefault(ranking.mean_column, (f"Mean {title.lower()}", ".1f"))
        if not number and (area := traits.get(traits[ranking.trait].audpc or "")):
            columns[area.name] = "AUDPC", ".0f"
    names = {name: (name.capitalize(), "") for name in ("plant", "cultivar", "treatment", "plants")}
    results = {
        report.assay.index: ("Index", "g"),
        "letters": ("Group", ""),
        "percent_control": ("Control, %", ".0f"),
        "resistance": ("Class", ""),
        "flags": ("Flags", ""),
    }
    return names | columns | results


def show_report(report: "Report", said: Sequence[str]) -> None:
    """Shows the ranking, or else the plants, and the notes that were not `said` already."""
    ranked, first = len(report.cultivars) > 0, report.assay.rankings[0]
    table = report.cultivars if ranked else report.plants
    if report.rules.scale:
        table = _with_class(table, first.mean_column if ranked else first.trait)
    table = table.assign(flags=table["flags"].map(report.assay.in_words))
    shown = {
        name: (header, form)
        for name, (header, form) in _columns(report).items()
        if name in (report.tables.cultivars if ranked else report.tables.plants)
        and table[name].map(_cell).any()
        and (name != "flags" or not ranked)
    }
    constant = "cultivar" if report.rules.compare_treatments else "treatment"
    if table[constant].nunique() == 1:
        shown.pop(constant, None)
    terminal.show_table(
        [header for header, _ in shown.values()],
        (
            [_cell(row[name], form) for name, (_, form) in shown.items()]
            for row in table.head(_MOST_ROWS).to_dict("records")
        ),
    )
    if len(report.dates):
        terminal.show("  All but the AUDPC are of the last date. The workbook has every date.")
    if len(table) > _MOST_ROWS:
        terminal.show(f"  and {len(table) - _MOST_ROWS} more in the workbook")
    failed = report.photos.dropna(subset="error").head(_MOST_FAILURES)
    terminal.warn(f"{row.photo!s}: {row.error!s}" for row in failed.itertuples())
    terminal.warn(note for note in report.notes + report.file_notes if note not in said)
    terminal.say(report.caveat)
    terminal.say(
        f"Counted {report.photos[report.assay.name].count()} of {len(report.photos)} photos. "
        f"Results are in {report.out}: open report.xlsx.",
        "bold",
    )


def show_scores(
    names: Sequence[str],
    boxes: Sequence["BoxScores | None"],
    counts: Sequence["CountScores | None"],
    compared: str = "count",
) -> None:
    rows = [
        [
            label.format(compared.capitalize(), compared),
            *(_cell(getattr(scores, field, None), form) or "-" for scores in models),
        ]
        for models, labels in ((boxes, _BOX_ROWS), (counts, _COUNT_ROWS))
        for field, (label, form) in labels.items()
        if any(getattr(scores, field, None) is not None for scores in models)
    ]
    terminal.show_table(["", *names], rows)
