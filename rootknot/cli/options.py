"""Options that several commands share. `--help` shows those without a panel first."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

of_trial = partial(Option, rich_help_panel="Other kinds of trial")
_of_sheet = partial(Option, rich_help_panel="If rootknot asks about your sheet")
advanced = partial(Option, rich_help_panel="Seldom needed")

Paths = Annotated[list[Path], Argument(metavar="PATH", help="Photos, or folders of them.")]
Out = Annotated[
    Path | None,
    Option(
        "--out",
        "-o",
        metavar="OUT",
        help="The results folder (default: in rootknot-results), or an .xlsx or .csv file to "
        "write as well.",
    ),
]
Sheet = Annotated[Path | None, Option(metavar="FILE", help="Your list of plants, in Excel or CSV.")]
Check = Annotated[str | None, Option(metavar="CULTIVAR", help="The susceptible check cultivar.")]
IdFrom = Annotated[
    Literal["name", "barcode"],
    Option(
        case_sensitive=False, help="barcode reads the tag, or any QR or bar code, in each photo."
    ),
]
Several = Annotated[
    Literal["pieces", "views"] | None,
    Option(
        case_sensitive=False,
        help="Several photos of a plant are pieces of it (summed) or views of it (averaged).",
    ),
]
LabelFormat = Annotated[
    Literal["voc", "yolo", "coco"],
    Option("--format", case_sensitive=False, help="The format of the labels."),
]

Control = Annotated[
    str | None, of_trial(metavar="TREATMENT", help="The treatment that was not inoculated.")
]
Untreated = Annotated[
    str | None,
    of_trial(
        metavar="TREATMENT", help="The inoculated, untreated plants to compare treatments with."
    ),
]
Traits = Annotated[
    list[str] | None,
    of_trial(
        "--trait",
        metavar="HEADER",
        help="Analyse this numeric column of the sheet too. Repeatable.",
    ),
]
Rating = Annotated[
    str | None, of_trial(metavar="HEADER", help="The sheet's column of your own ratings by eye.")
]
Validation = Annotated[
    Path | None, Option(metavar="FOLDER", help="What `rootknot evaluate` wrote on your own counts.")
]
ScaleFile = Annotated[Path | None, of_trial(metavar="FILE", help="Your own rating scale, in TOML.")]

Columns = Annotated[
    list[str] | None,
    _of_sheet(
        "--column",
        metavar="ROLE=HEADER",
        help="A sheet column with an unusual name, as in --column cultivar=Sorte. Repeatable.",
    ),
]
Distinct = Annotated[
    list[str] | None,
    _of_sheet(
        metavar="NAME", help="A name that only looks like a misspelling of another. Repeatable."
    ),
]
Encoding = Annotated[
    str | None,
    _of_sheet(metavar="NAME", help="The encoding of a CSV sheet that is not UTF-8: gbk, cp1252."),
]

ModelName = Annotated[
    str | None,
    advanced(metavar="NAME|FILE", help="galls, galls-fast, leaves, or a model that you trained."),
]
Device = Annotated[
    Literal["auto", "cpu", "cuda", "mps"],
    advanced(
        metavar="NAME",
        case_sensitive=False,
        help="cpu, cuda or mps. auto takes a GPU if there is one.",
    ),
]
WorkingScale = Annotated[
    float | None,
    advanced(metavar="FACTOR", help="Resize photos by this, not by the width of their roots."),
]
Overlays = Annotated[bool, advanced(help="Draw the boxes on a copy of each photo.")]
Replace = Annotated[
    bool,
    advanced(
        "--replace", help="Replace the last results even if this run lacks their options or photos."
    ),
]
Labels = Annotated[
    list[str] | None,
    advanced(
        "--label",
        metavar="NAME",
        help="The class that is galls, if the labels have several. For leaves, NAME=CLASS.",
    ),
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
