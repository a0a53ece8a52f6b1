"""The workbook's last sheet: methods, settings, the scale, and what each column and flag means."""

import pandas as pd
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.reports.report import Report
from rootknot.reports.worksheets import BOLD, WRAPPED, paragraph, put, put_table
from rootknot.trial.flags import CULTIVAR_FLAGS, FLAGS, Withholds

_EFFECTS = {
    Withholds.NOTHING: "",
    Withholds.RESISTANT: "resistant classes",
    Withholds.ANY: "any class",
}
TRANSFORMS = {"galls": "log(galls + 1)", "leaves": "the arcsine of the square root of incidence"}
_COUNTED = {
    "galls": ("Galls visible in photographs of the washed roots", "YOLOv5s-CMS"),
    "leaves": ("Healthy, mildewed and otherwise damaged leaves in photographs", "DM-YOLO"),
}
_TRAITS = {
    "galls": "gall count",
    "galled_area_pct": "galled share of the root area",
    "percent_of_check": "gall count as a percentage of the check",
}


def methods(report: Report) -> str:
    """A paragraph for a paper, which says only what was done in this trial."""
    about, rules, cultivars = report.about, report.rules, report.cultivars
    confirmed = (report.plants["reviewed"] == "confirmed").sum()
    edited = (report.plants["reviewed"] == "edited").sum()
    blocks = "block and cultivar" if (report.statistics["source"] == "block").any() else "cultivar"
    (counted, network), galls = _COUNTED[rules.subject], rules.subject == "galls"
    sentences = {
        f"{counted} of {report.plants[rules.subject].count()} "
        f"plants were counted with rootknot {about.version} ({network} detector, model "
        f"{about.model}, confidence threshold {about.threshold:g}).": True,
        "Counts of the pieces of a plant were summed.": rules.several == "pieces",
        "Counts of several views of a plant were averaged.": rules.several == "views",
        f"The detections were checked in full on {confirmed} plants, and in part on {edited}.": (
            confirmed + edited
        ),
        f"Plants were classed by their {_TRAITS[rules.scale.trait]}, and cultivars by its mean, "
        f"on this scale: {rules.scale.name} ({rules.scale.source}).": galls,
        "A cultivar's incidence is the mean of its plants' shares of affected leaves.": not galls,
        f"{rules.check} was the susceptible check.": rules.check,
        f"Within each treatment, {TRANSFORMS[rules.subject]} was analysed by ANOVA with {blocks} "
        "as fixed effects; untransformed means are reported.": len(report.statistics),
        "Plants of a cultivar within a block were averaged first.": blocks != "cultivar",
        "Cultivars were compared by the Tukey–Kramer test at 5%.": cultivars.filter(like="letters")
        .count()
        .sum(),
        "Each cultivar was compared with the check by a t test with Holm's adjustment.": (
            cultivars.filter(like="p_vs_check").count().sum()
        ),
        about.validation or "The counts were not validated against counts by hand.": True,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def write_guide(sheet: Worksheet, report: Report) -> None:
    about, rules, scale = report.about, report.rules, report.rules.scale
    described = {
        "Cultivars": report.tables.cultivars,
        "Plants": report.tables.plants,
        "Statistics": report.tables.statistics,
    }
    settings = {
        "rootknot": about.version,
        "model": about.model,
        **{f"training {n}": line for n, line in enumerate(about.provenance, 1)},
        "threshold": f"{about.threshold:g}",
        "check": rules.check or "none named",
        "controls": ", ".join(rules.controls) or "none",
        "several photos": rules.several or "one per plant",
    }
    classes = []
    if rules.subject == "galls":
        settings["working scale"] = str(about.working_scale or "from root width")
        settings["scale"] = f"{scale.name}. {scale.source}"
        rows = [
            (g.name, f"up to {g.up_to:g}" if g.up_to is not None else "more", str(g.index))
            for g in scale.classes
        ]
        classes = [
            pd.DataFrame(rows, columns=["Class", _TRAITS[scale.trait].capitalize(), "Index"])
        ]
    tables = [
        pd.DataFrame(settings.items(), columns=["Setting", "Value"]),
        *classes,
        *(
            pd.DataFrame(
                [(name, c.method, c.trait, c.scale) for name, c in table.items()],
                columns=[f"Column of {title}", "Method", "Trait", "Scale"],
            )
            for title, table in described.items()
        ),
        pd.DataFrame(
            [(name, flag.meaning, _EFFECTS[flag.withholds]) for name, flag in FLAGS.items()]
            + [(name, meaning, "") for name, meaning in CULTIVAR_FLAGS.items()],
            columns=["Flag", "Meaning", "Withholds"],
        ),
    ]
    top = 4
    for table in tables:
        put_table(sheet, table, {}, top)
        top += len(table) + 2
    for letter, width in zip("ABCD", (24, 80, 32, 12), strict=True):
        sheet.column_dimensions[letter].width = width
    for row in sheet.iter_rows(min_row=4):
        for cell in row:
            cell.alignment, cell.number_format = WRAPPED, "General"
    for number, (_, text) in enumerate(sheet.iter_rows(4, max_col=2, values_only=True), 4):
        sheet.row_dimensions[number].height = 15 * (len(str(text)) // 85 + 1)
    put(sheet, 1, 1, "Methods").font = BOLD
    paragraph(sheet, 2, methods(report), 4)
