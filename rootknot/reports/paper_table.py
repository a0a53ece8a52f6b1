"""The workbook's first sheet: a table that can be pasted into a manuscript."""

from typing import Any

import pandas as pd
from openpyxl.styles import Alignment, Border, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.reports.methods import transforms
from rootknot.reports.report import Report
from rootknot.reports.worksheets import BOLD, WARNING, fill, paragraph, put, text_width
from rootknot.traits.trait import Trait

_RULE = Side(style="thin")
_STARS = {0.001: "***", 0.01: "**", 0.05: "*"}
Row = dict[Any, Any]


def heading(trait: Trait) -> str:
    """A trait's title with its unit, as over a column or beside an axis."""
    title, unit = trait.column.title, trait.column.unit
    return {"count": f"{title} per plant", "1/g": title, "": title}.get(unit, f"{title} ({unit})")


def _decimals(means: "pd.Series[float]") -> int:
    return 0 if (most := means.abs().max()) >= 1000 else 1 if most >= 10 else 2


def _mean_cell(row: Row, decimals: int, doubt: str) -> str:
    if pd.isna(row["mean"]):
        return "–"
    text = f"{row['mean']:,.{decimals}f}"
    if doubt:
        return f"({text})" if "doubtful" in doubt else f"≥ {text}"
    text += f" ± {row['se']:,.{decimals}f}" if pd.notna(row["se"]) else ""
    stars = next((mark for level, mark in _STARS.items() if row["p_vs_check"] < level), "")
    return f"{text} {row['letters'] if pd.notna(row['letters']) else stars}".strip()


def _other_size(row: Row, size: float) -> str:
    return (
        f" (n = {row['plants']:.0f})" if pd.notna(row["plants"]) and row["plants"] != size else ""
    )


def _control_cell(row: Row) -> str:
    interval = f" ({row['control_ci_low']:.0f} to {row['control_ci_high']:.0f})"
    if pd.isna(row["percent_control"]):
        return "–"
    return f"{row['percent_control']:.0f}" + interval * bool(pd.notna(row["control_ci_low"]))


def _class_cell(row: Row) -> str:
    if pd.isna(row["resistance"]):
        return "–" if "treated" in row["flags"] else "withheld"
    return str(row["resistance"]) + " (borderline)" * (row["borderline"] == "yes")


def _body(report: Report) -> pd.DataFrame:
    rules, cultivars = report.rules, report.cultivars
    names, treatments = cultivars["cultivar"].fillna(""), cultivars["treatment"].fillna("")
    table = pd.DataFrame({"Cultivar": names.mask(names == rules.check, names + " (check)")})
    if treatments.nunique() > 1:
        table["Treatment"] = treatments.mask(
            treatments.isin(rules.untreated), treatments + " (check)"
        )
    if rules.compare_treatments and names.nunique() == 1:
        del table["Cultivar"]
    doubts = cultivars["flags"].where(report.incomparable, "")
    sizes = report.by_cultivar(report.ranked_traits[0])["plants"].fillna(0)
    for trait in report.main_traits:
        own = report.by_cultivar(trait)
        rows, decimals = own.to_dict("records"), _decimals(own["mean"])
        table[heading(trait)] = [
            _mean_cell(row, decimals, doubt * trait.of_disease) + _other_size(row, size)
            for row, doubt, size in zip(rows, doubts, sizes, strict=True)
        ]
        if trait in report.ranked_traits and own["percent_control"].count():
            table[f"Control of {trait.column.title.lower()} (%, 95% CI)"] = list(
                map(_control_cell, rows)
            )
    if rules.scale and not rules.compare_treatments:
        table["Class"] = list(map(_class_cell, cultivars.to_dict("records")))
    table["n"] = sizes.map("{:.0f}".format)
    return table


def _footer(report: Report, treatment: str) -> list[Row]:
    """The test of the entries, and the CV, of each trait."""
    anova = report.overall(report.anova[report.anova["treatment"].fillna("") == treatment])
    source = "treatment" if report.rules.compare_treatments else "cultivar"
    tests, spreads = {"": f"P, {source}"}, {"": "CV (%)"}
    for trait in report.main_traits:
        own = anova[anova["trait"] == trait.name]
        for p in own.loc[own["source"] == source, "p"]:
            tests[heading(trait)] = "< 0.001" if p < 0.001 else f"{p:.3f}"
        for cv in own["cv_pct"].dropna():
            spreads[heading(trait)] = f"{cv:.1f}"
    return [row for row in (tests, spreads) if len(row) > 1]


def _legend(report: Report, cells: str) -> str:
    traits, across = report.traits, report.rules.compare_treatments
    several = "cultivar" if across else "treatment"
    within = f" and {several}" * (report.cultivars[several].nunique() > 1)
    sentences = {
        "Values are means ± SE of n plants.": True,
        "All but the AUDPC are of the last date.": report.last_date,
        f"Within a column{within}, means that share a letter do not differ (Tukey–Kramer test, "
        "P < 0.05).": traits["letters"].count(),
        "*, ** and *** mark a difference from the check at P < 0.05, 0.01 and 0.001 (t tests with "
        "Holm's adjustment).": "*" in cells,
        f"Tests and the coefficient of variation (CV) are of {transforms(report)}.": len(
            report.anova
        ),
        "The design is unbalanced, so the tests compare least-squares means.": (
            any("unbalanced" in note for note in report.notes)
        ),
        "≥ marks a lower bound, which is not compared.": "≥" in cells,
        "A mean in brackets rests on flagged photos, and is not compared.": (
            report.cultivars["flags"].str.contains("doubtful").any()
        ),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def write_paper_table(sheet: Worksheet, report: Report) -> None:
    body, across = _body(report), report.rules.compare_treatments
    if across:  # each cultivar's treatments together, the untreated first
        order = report.cultivars.assign(
            treated=~report.cultivars["treatment"].isin(report.rules.untreated)
        )
        parts = [("all", body.loc[order.sort_values(["cultivar", "treated"], kind="stable").index])]
    else:
        parts = [
            (str(t), own)
            for t, own in body.groupby(report.cultivars["treatment"].fillna(""), sort=False)
        ]
    rows, ruled = [{name: name for name in body.columns}], {1}
    for treatment, own in parts:
        rows += own.to_dict("records")  # type: ignore[arg-type]
        ruled.add(len(rows))
        rows += [row | {body.columns[0]: row[""]} for row in _footer(report, treatment)]
        ruled.add(len(rows))
    for column, name in enumerate(body.columns, 1):
        side = "left" if name in ("Cultivar", "Treatment", "Class") else "center"
        for number, row in enumerate(rows, 1):
            cell = put(sheet, number, column, row.get(name, ""))
            cell.alignment = Alignment(side, "center", wrap_text=number == 1)
            if number in ruled:
                cell.border = Border(top=_RULE if number == 1 else None, bottom=_RULE)
        sheet.cell(1, column).font = BOLD
        widest = max(text_width(row.get(name, "")) for row in rows[1:])
        sheet.column_dimensions[get_column_letter(column)].width = (
            max(widest, min(len(name), 16)) + 3
        )
    sheet.row_dimensions[1].height = 48
    sheet.freeze_panes, sheet.sheet_view.showGridLines = "A2", False
    span, cells = len(body.columns), " ".join(body.iloc[:, 1:].to_numpy().ravel())
    paragraph(sheet, len(rows) + 1, _legend(report, cells), span)
    notes = f" Read the {len(report.notes)} notes on the Cultivars sheet." if report.notes else ""
    paragraph(
        sheet, len(rows) + 3, report.caveat + notes.replace("the 1 notes", "the note"), span
    ).fill = fill(WARNING)
