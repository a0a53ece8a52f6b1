"""`rootknot template` and `rootknot tags`: what a trial starts with."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from rootknot.cli import options


def template(
    file: Annotated[Path, Argument(help="The Excel file to make.")] = Path("plants.xlsx"),
) -> None:
    """Make an empty plant list to fill in."""
    from rootknot.cli import terminal

    with terminal.friendly_errors():
        from rootknot.commands.template import template

        template(file)
    terminal.say(f"Fill in {file}, with one row for each plant.", "bold")


def tags(
    sheet: Annotated[Path, Argument(help="Your list of plants, in Excel or CSV.")],
    out: Annotated[
        Path, Option("--out", "-o", metavar="FILE.pdf", help="The file to print.")
    ] = Path("tags.pdf"),
    paper: Annotated[
        Literal["a4", "letter"], Option(case_sensitive=False, help="Its size.")
    ] = "a4",
    columns: options.Columns = None,
    distinct: options.Distinct = None,
    encoding: options.Encoding = None,
) -> None:
    """Make a tag for each plant. In a photo, it gives the plant and the scale."""
    from rootknot.cli import terminal

    with terminal.friendly_errors():
        from rootknot.commands.tags import print_tags

        with terminal.progress_bar() as progress:
            done = print_tags(
                sheet,
                out,
                paper=paper,
                columns=options.named_columns(columns),
                encoding=encoding,
                distinct=distinct or (),
                progress=progress,
            )
    terminal.say(
        f"Wrote {done.tags} tags to {out}. Print it at 100%, and measure the rule on a page.",
        "bold",
    )
