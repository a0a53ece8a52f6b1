"""The workbook's last sheet: methods, settings, the scale, and what each column and flag means."""

import pandas as pd
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.reports.methods import classed_by_words, methods
from rootknot.reports.report import Report
from rootknot.reports.worksheets import BOLD, WRAPPED, paragraph, put, put_table
from rootknot.traits.flags import CULTIVAR_FLAGS


def _settings(report: Report) -> list[pd.DataFrame]:
    about, rules = report.about, report.rules
    settings = {
        "rootknot": about.version,
        "model": about.model,
        **{f"training {n}": line for n, line in enumerate(about.provenance, 1)},
        "threshold": f"{about.threshold:g}",
        "working scale": str(about.working_scale or "automatic"),
        "check": rules.check or "none named",
        "controls": ", ".join(rules.controls) or "none",
        "untreated": ", ".join(rules.untreated) or "none",
        "several photos": rules.several or "one per plant",
    }
    classes = []
    if scale := rules.scale:
        settings["scale"] = f"{scale.name}. {scale.source}"
        rows = [
            (g.name, f"up to {g.up_to:g}" if g.up_to is not None else "more", str(g.index))
            for g in scale.classes
        ]
        classes = [
            pd.DataFrame(rows, columns=["Class", classed_by_words(report).capitalize(), "Index"])
        ]
    return [pd.DataFrame(settings.items(), columns=["Setting", "Value"]), *classes]


def write_guide(sheet: Worksheet, report: Report) -> None:
    described = {
        "Cultivars": report.tables.cultivars,
        "Plants": report.tables.plants,
        "Traits": report.tables.traits,
        "Statistics": report.tables.anova,
    }
    flags = [*report.assay.flag_named.values(), *CULTIVAR_FLAGS]
    tables = [
        *_settings(report),
        *(
            pd.DataFrame(
                [(name, c.method, c.title, c.unit) for name, c in table.items()],
                columns=[f"Column of {title}", "Method", "Trait", "Scale"],
            )
            for title, table in described.items()
        ),
        pd.DataFrame(
            [(flag.name, flag.meaning, flag.what_to_do, flag.withholds.value) for flag in flags],
            columns=["Flag", "Meaning", "What to do", "Withholds"],
        ),
    ]
    top = 4
    for table in tables:
        put_table(sheet, table, {}, top)
        top += len(table) + 2
    for letter, width in zip("ABCD", (28, 80, 34, 16), strict=True):
        sheet.column_dimensions[letter].width = width
    for row in sheet.iter_rows(min_row=4):
        for cell in row:
            cell.alignment = WRAPPED
    for number, (_, text) in enumerate(sheet.iter_rows(4, max_col=2, values_only=True), 4):
        sheet.row_dimensions[number].height = 15 * (len(str(text)) // 85 + 1)
    put(sheet, 1, 1, "Methods").font = BOLD
    paragraph(sheet, 2, methods(report), 4)
