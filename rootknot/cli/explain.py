"""`rootknot explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rootknot.cli import options


def explain(
    photo: Annotated[Path, Argument(help="One photo.")],
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            metavar="FILE",
            help="A .jpg or .png (default: rootknot-results/<PHOTO>-explained.jpg).",
        ),
    ] = None,
    model: options.ModelName = "galls",
) -> None:
    """Draw a heat map (Grad-CAM) of what a model looked at.

    For a photo of leaves, add --model leaves.
    """
    from rootknot.cli import terminal

    with terminal.friendly_errors():
        from rootknot.pipeline import explaining

        file, found = explaining.explain(photo, out, model)
    if not found:
        terminal.warn([f"The model '{model}' detects nothing in this photo, so the map is empty."])
    terminal.say(f"Wrote {file}.", "bold")
