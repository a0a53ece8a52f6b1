"""`rootknot review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def review(
    out: Annotated[Path, Argument(help="A results folder of `count` or `leaves`.")],
    port: Annotated[
        int,
        Option(
            min=0,
            max=65535,
            metavar="N",
            show_default=False,
            help="Default: the last one, if free.",
        ),
    ] = 0,
    blind: Annotated[bool, Option("--blind", help="Start with all names hidden.")] = False,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
) -> None:
    """See and correct what was counted, in your browser."""
    import webbrowser

    from rootknot.cli import terminal

    def ready(address: str) -> None:
        terminal.show(f"Review at {address}")
        terminal.say("Every edit is saved at once. Press Ctrl-C here when you have finished.")
        if browser:
            webbrowser.open(address)

    with terminal.friendly_errors("Your edits are saved. The next review updates the reports."):
        from rootknot.review.server import serve

        terminal.warn(serve(out, port, blind, ready))
    terminal.say(f"The tables, workbook and overlays in {out} have your corrections.", "bold")
