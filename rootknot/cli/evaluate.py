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
    rating: options.Rating = None,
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
    """Compare a model with your own counts, ratings, boxes or review."""
    from rootknot.cli import summaries, terminal

    with terminal.friendly_errors():
        from rootknot.commands.evaluate import evaluate

        with terminal.progress_bar() as progress:
            outcome = evaluate(
                data,
                out,
                counts=counts,
                rating=rating,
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
    summaries.show_scores(
        [evaluation.model], [evaluation.boxes], [evaluation.counts], outcome.compared
    )
    if evaluation.ratings:
        terminal.show(str(evaluation.ratings))
    terminal.warn(outcome.notes + outcome.problems)
    if outcome.validates:
        terminal.say(f"The model passes. Say so in reports with: --validation {outcome.out}")
    elif outcome.shortfall and evaluation.counts:
        terminal.say(f"This is not enough to validate the model: {outcome.shortfall}.")
    terminal.say(f"The table and the plot are in {outcome.out}.", "bold")
    raise Exit(2 if not (evaluation.counts or evaluation.ratings) else 1 if outcome.problems else 0)
