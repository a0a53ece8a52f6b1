"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Photos, or folders of them.")]
Out = Annotated[
    Path | None,
    Option(
        "--out",
        "-o",
        metavar="OUT",
        help="The results folder (default: rootknot-results/<first PATH>), or an .xlsx or "
        ".csv file to write as well.",
    ),
]
Sheet = Annotated[Path | None, Option(metavar="FILE", help="Your list of plants, in Excel or CSV.")]
Check = Annotated[str | None, Option(metavar="CULTIVAR", help="The susceptible check cultivar.")]
Control = Annotated[
    str | None, Option(metavar="TREATMENT", help="The treatment that was not inoculated.")
]
Untreated = Annotated[
    str | None,
    Option(
        metavar="TREATMENT", help="The inoculated, untreated plants to compare treatments with."
    ),
]
Traits = Annotated[
    list[str] | None,
    Option(
        "--trait",
        metavar="HEADER",
        help="Analyse this numeric column of the sheet too. Repeatable.",
    ),
]
Rating = Annotated[
    str | None, Option(metavar="HEADER", help="The sheet's column of your own ratings by eye.")
]
Distinct = Annotated[
    list[str] | None,
    Option(
        metavar="NAME", help="A name that only looks like a misspelling of another. Repeatable."
    ),
]
Replace = Annotated[
    bool,
    Option(
        "--replace", help="Replace the last results even if this run lacks their options or photos."
    ),
]
IdFrom = Annotated[
    Literal["name", "barcode"],
    Option(
        case_sensitive=False, help="barcode reads the tag, or any QR or bar code, in each photo."
    ),
]
ModelName = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="galls, galls-fast, leaves, or a model that you trained."),
]
Overlays = Annotated[bool, Option(help="Draw the boxes on a copy of each photo.")]
Device = Annotated[
    Literal["auto", "cpu", "cuda", "mps"],
    Option(case_sensitive=False, help="auto takes a GPU if there is one."),
]
Several = Annotated[
    Literal["pieces", "views"] | None,
    Option(
        case_sensitive=False,
        help="Several photos of a plant are pieces of it (summed) or views of it (averaged).",
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="ROLE=HEADER",
        help="A sheet column with an unusual name, as in --column cultivar=Sorte. Repeatable.",
    ),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The encoding of a CSV sheet that is not UTF-8: gbk, cp1252, ..."),
]
ScaleFile = Annotated[Path | None, Option(metavar="FILE", help="Your own rating scale, in TOML.")]
WorkingScale = Annotated[
    float | None,
    Option(metavar="FACTOR", help="Resize photos by this, not by the width of their roots."),
]
Labels = Annotated[
    list[str] | None,
    Option(
        "--label",
        metavar="NAME",
        help="The class that is galls, if the labels have several. For leaves, NAME=CLASS.",
    ),
]
LabelFormat = Annotated[
    Literal["voc", "yolo", "coco"],
    Option("--format", case_sensitive=False, help="The format of the labels."),
]


def named_columns(pairs: list[str] | None) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for pair in pairs or []:
        role, equals, header = pair.partition("=")
        if not equals:
            raise BadParameter(f"write ROLE=HEADER, not {pair!r}", param_hint="--column")
        columns.setdefault(role.strip().lower().replace("-", "_").replace(" ", "_"), []).append(
            header
        )
    return columns
