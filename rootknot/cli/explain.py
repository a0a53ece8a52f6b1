"""`rootknot explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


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
    model: Annotated[
        str, Option(metavar="NAME|FILE", help="A shipped model, or your own.")
    ] = "galls",
) -> None:
    """Draw a heat map (Grad-CAM) of what a model looked at.

    For a photo of leaves, add --model leaves.
    """
    from rootknot.cli import terminal

    with terminal.friendly_errors():
        from rootknot.commands.explain import explain

        file, found = explain(photo, out, model)
    if not found:
        terminal.warn([f"The model '{model}' detects nothing in this photo, so the map is empty."])
    terminal.say(f"Wrote {file}.", "bold")
