"""The command line. Commands import their steps only when they run, so `--help` is instant."""

from typing import Annotated

import typer

from rootknot.cli.count import count, leaves
from rootknot.cli.evaluate import evaluate
from rootknot.cli.explain import explain
from rootknot.cli.export import export
from rootknot.cli.help import GroupedHelp
from rootknot.cli.review import review
from rootknot.cli.simulate import simulate
from rootknot.cli.tags import tags, template
from rootknot.cli.train import train

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (template, tags, count, leaves, review, evaluate, train, export, explain, simulate):
    app.command(cls=GroupedHelp)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rootknot {version('rootknot')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Count root-knot nematode galls on photos of washed roots, and grade cultivars.

    Start with: rootknot count PHOTOS
    """


def main() -> None:
    app(prog_name="rootknot")
