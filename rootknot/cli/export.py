"""`rootknot export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rootknot.cli import options


def export(
    results: Annotated[Path, Argument(metavar="OUT", help="A results folder.")],
    folder: Annotated[Path, Option("--out", "-o", metavar="FOLDER", help="A new or empty folder.")],
    label_format: options.LabelFormat = "voc",
    unconfirmed: Annotated[
        bool, Option("--all", help="Also the photos that were not confirmed in review.")
    ] = False,
) -> None:
    """Save confirmed photos and boxes as Pascal VOC, YOLO or COCO."""
    from rootknot.cli import terminal

    with terminal.friendly_errors():
        from rootknot.pipeline import exporting

        with terminal.progress_bar() as progress:
            written, problems = exporting.export(
                results, folder, label_format, unconfirmed, progress
            )
    terminal.warn(problems)
    terminal.say(f"Wrote {written} images with their labels to {folder}.", "bold")
    raise Exit(2 if not written else 1 if problems else 0)
