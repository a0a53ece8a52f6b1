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
_COLUMNS = {
    "plant": ("Plant", ""),
    "cultivar": ("Cultivar", ""),
    "treatment": ("Treatment", ""),
    "plants": ("Plants", "g"),
    "galls": ("Galls", "g"),
    "gall_index": ("Index", "g"),
    "mean_galls": ("Mean galls", ".1f"),
    "letters": ("Group", ""),
    "resistance": ("Class", ""),
    "leaves": ("Leaves", "g"),
    "downy_mildew_pct": ("Downy, %", ".0f"),
    "powdery_mildew_pct": ("Powdery, %", ".0f"),
    "flags": ("Flags", ""),
}
_BOX_ROWS = {
    "precision": ("Precision", ".3f"),
    "recall": ("Recall", ".3f"),
    "f1": ("F1", ".3f"),
    "map50": ("mAP50", ".3f"),
    "map50_95": ("mAP50-95", ".3f"),
    "map50_any_class": ("mAP50 regardless of class", ".3f"),
}
_COUNT_ROWS = {
    "bias": ("Count bias", "+.1f"),
    "mean_error": ("Mean count error", ".1f"),
    "mean_error_pct": ("Mean count error above 10, %", ".1f"),
    "concordance": ("Concordance (Lin)", ".3f"),
    "same_class": ("Same class", ".0%"),
}


def _cell(value: Any, form: str = "") -> str:
    unknown = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if unknown else format(value, form)


def _with_class(table: "pd.DataFrame", count: str) -> "pd.DataFrame":
    names = table["resistance"].fillna(
        table[count].isna().map({True: "no count", False: "withheld"})
    )
    unsure = table["borderline"] == "yes" if "borderline" in table else names.isna()
    return table.assign(resistance=names.mask(unsure, names + " (borderline)"))


def show_report(report: "Report", said: Sequence[str]) -> None:
    """Without the notes that were `said` already."""
    subject, ranked = report.rules.subject, len(report.cultivars) > 0
    table = report.cultivars if ranked else report.plants
    if subject == "galls":
        table = _with_class(table, "mean_galls" if ranked else "galls")
    shown = {
        name: (header, form)
        for name, (header, form) in _COLUMNS.items()
        if name in (report.tables.cultivars if ranked else report.tables.plants)
        and table[name].map(_cell).any()
        and (name != "flags" or not ranked)
    }
    if "treatment" in shown and table["treatment"].nunique() == 1:
        del shown["treatment"]
    terminal.show_table(
        [header for header, _ in shown.values()],
        (
            [_cell(row[name], form) for name, (_, form) in shown.items()]
            for row in table.head(_MOST_ROWS).to_dict("records")
        ),
    )
    if len(table) > _MOST_ROWS:
        terminal.show(f"  and {len(table) - _MOST_ROWS} more in the workbook")
    failed = report.photos.dropna(subset="error").head(_MOST_FAILURES)
    terminal.warn(f"{row.photo!s}: {row.error!s}" for row in failed.itertuples())
    terminal.warn(note for note in report.notes + report.file_notes if note not in said)
    terminal.say(report.standing)
    terminal.say(
        f"Counted {report.photos[subject].count()} of {len(report.photos)} photos. "
        f"Results are in {report.out}: open report.xlsx.",
        "bold",
    )


def show_scores(
    names: Sequence[str],
    boxes: Sequence["BoxScores | None"],
    counts: Sequence["CountScores | None"],
) -> None:
    rows = [
        [label, *(_cell(getattr(scores, field, None), form) or "-" for scores in models)]
        for models, labels in ((boxes, _BOX_ROWS), (counts, _COUNT_ROWS))
        for field, (label, form) in labels.items()
        if any(getattr(scores, field, None) is not None for scores in models)
    ]
    terminal.show_table(["", *names], rows)
