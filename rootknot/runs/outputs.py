"""Where results go, and which folders must be left alone."""

from pathlib import Path

from rootknot.assays import ASSAYS
from rootknot.errors import RootknotError
from rootknot.evaluation.validation import FILE as EVALUATION_FILE
from rootknot.reports import figures, overlays
from rootknot.results.store import FOLDER

RESULTS = Path("rootknot-results")
_TABLES = ("plants", "cultivars", "photos", "traits", "anova", "dates", *ASSAYS)
FILES = (*(f"{name}.csv" for name in _TABLES), "report.xlsx")


def is_ours(folder: Path) -> bool:
    """Whether a folder holds rootknot's output, and so no photos to count."""
    drawn = folder.name in (overlays.FOLDER, figures.FOLDER) and (folder.parent / FOLDER).is_dir()
    return drawn or (folder / EVALUATION_FILE).is_file() or folder.name in (FOLDER, RESULTS.name)


def destination(first: Path, out: Path | None, sheet: Path | None) -> tuple[Path, Path | None]:
    """The output folder, and the further file that `-o x.xlsx` or `-o x.csv` asks for."""
    first = first.resolve()
    default = RESULTS / ((first.name if first.is_dir() else first.stem) or "photos")
    extra = out if out and out.suffix.lower() in (".xlsx", ".csv") and not out.is_dir() else None
    folder = default if extra or out is None else out
    if folder.exists() and not folder.is_dir():
        raise RootknotError(f"{folder} is a file. Give -o a folder, an .xlsx file or a .csv file.")
    for target in [*(folder / name for name in FILES), *filter(None, [extra])]:
        if sheet and sheet.exists() and target.exists() and target.samefile(sheet):
            raise RootknotError(f"The results would replace your sheet {sheet}. Choose another -o.")
    if not (folder / FOLDER).is_dir():
        for name in (*FILES, overlays.FOLDER):
            if (folder / name).exists():
                raise RootknotError(
                    f"{folder / name} was not written by rootknot, and is in the way. "
                    "Move it, or choose another folder with -o."
                )
    return folder, extra
