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
        from rootknot.commands.export import export

        with terminal.progress_bar() as progress:
            done = export(
                results, folder, format=label_format, unconfirmed=unconfirmed, progress=progress
            )
    terminal.warn(done.problems)
    terminal.say(f"Wrote {done.images} images with their labels to {folder}.", "bold")
    raise Exit(2 if not done.images else 1 if done.problems else 0)
