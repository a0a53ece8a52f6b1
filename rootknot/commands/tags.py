"""`tags`: a printable tag for each plant of a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rootknot.errors import RootknotError, abbreviate
from rootknot.files import atomically
from rootknot.options import AnyPath, Columns, TrialOptions, as_texts
from rootknot.parallel import OnProgress, quietly
from rootknot.reports.fonts import fonts_for
from rootknot.sheets.sheet import Wanted, read_sheet
from rootknot.tags.printing import PAPERS_MM, Label, Paper, write_tags

LIMIT_BYTES = 50  # of an ID; a longer one makes its code too fine for a photo of a whole root


@dataclass(frozen=True)
class Printed:
    tags: int
    pages: int


def print_tags(
    sheet: AnyPath,
    out: AnyPath,
    *,
    paper: Paper = "a4",
    columns: Columns | None = None,
    encoding: str | None = None,
    distinct: str | Sequence[str] = (),
    progress: OnProgress = quietly,
) -> Printed:
    """Writes a PDF with a tag for each plant of a sheet, as `rootknot tags` does."""
    file = Path(out)
    if file.suffix.lower() != ".pdf" or paper not in PAPERS_MM:
        raise RootknotError("Tags go to a file that ends in .pdf, on a4 or letter paper.")
    options = TrialOptions(
        sheet=Path(sheet), columns=columns or {}, encoding=encoding, distinct=as_texts(distinct)
    )
    plants = read_sheet(Path(sheet), options, Wanted(dates=True, only_names=True)).plants
    labels = list(dict.fromkeys(Label(plant.id, plant.trial) for plant in plants))
    if long := [label.plant for label in labels if len(label.plant.encode()) > LIMIT_BYTES]:
        raise RootknotError(
            f"A tag holds up to {LIMIT_BYTES} letters, or a third as many in Chinese. "
            f"Shorten: {abbreviate(long)}."
        )
    fonts, lacking = fonts_for("".join(label.plant + (label.trial or "") for label in labels))
    if lacking:
        raise RootknotError(
            f"No font on this computer has these letters: {abbreviate(sorted(lacking))}. "
            "Install one that has, such as Noto Sans CJK."
        )
    with atomically(file) as pdf:
        return Printed(len(labels), write_tags(pdf, labels, paper, fonts, progress))
