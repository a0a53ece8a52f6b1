"""`rootknot evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rootknot.cli import options


def evaluate(
    data: Annotated[
        Path,
        Argument(
            help="A results folder, a folder of photos, or a sheet of counts beside its photos."
        ),
    ],
    counts: Annotated[
        Path | None, Option(metavar="FILE", help="A sheet of your own counts, in place of boxes.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            metavar="FOLDER",
            help="For the table and the plot (default: rootknot-results/<DATA>-evaluation).",
        ),
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="Default: that of a results folder, or a shipped one."),
    ] = None,
    labels: options.Labels = None,
    several: options.Several = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    scale: options.ScaleFile = None,
    device: options.Device = "auto",
    working_scale: options.WorkingScale = None,
) -> None:
    """Compare a model with your own counts, boxes or review."""
    from rootknot.cli import summaries, terminal

    with terminal.friendly_errors():
        from rootknot.pipeline import evaluating

        with terminal.progress_bar() as progress:
            outcome = evaluating.evaluate(
                data,
                out,
                counts=counts,
                model=model,
                labels=labels or [],
                several=several,
                columns=options.named_columns(columns),
                encoding=encoding,
                scale=scale,
                device=device,
                working_scale=working_scale,
                progress=progress,
            )
    evaluation = outcome.evaluation
    terminal.show(f"Measured on {evaluation.data}.")
    summaries.show_scores([evaluation.model], [evaluation.boxes], [evaluation.counts])
    terminal.warn(outcome.notes + outcome.problems)
    if not evaluation.shortfall:
        terminal.say(f"The model passes. Say so in reports with: --validation {outcome.out}")
    elif evaluation.classes:  # leaves have no classes to validate
        terminal.say(f"This is not enough to validate the model: {evaluation.shortfall}.")
    terminal.say(f"The table and the plot are in {outcome.out}.", "bold")
    raise Exit(2 if evaluation.counts is None else 1 if outcome.problems else 0)
