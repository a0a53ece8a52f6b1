"""`rootknot count` and `rootknot leaves`."""

from typing import Annotated, Any

from typer import Exit

from rootknot.cli import options


def _run(command: str, arguments: dict[str, Any]) -> None:
    from rootknot.cli import summaries, terminal

    with terminal.friendly_errors("Run the same command to carry on."):
        import rootknot

        arguments["columns"] = options.named_columns(arguments["columns"])
        said: list[str] = []

        def warn(notes: list[str]) -> None:
            terminal.say(notes[0])
            terminal.warn(notes[1:])
            said.extend(notes)

        with terminal.progress_bar() as progress:
            report = getattr(rootknot, command)(**arguments, progress=progress, warn=warn)
        summaries.show_report(report, said)
    failed = report.photos["error"].notna()
    raise Exit(2 if failed.all() else 1 if failed.any() else 0)


def count(
    paths: options.Paths,
    out: options.Out = None,
    sheet: options.Sheet = None,
    check: options.Check = None,
    id_from: options.IdFrom = "name",
    several: options.Several = None,
    control: options.Control = None,
    untreated: options.Untreated = None,
    traits: options.Traits = None,
    rating: options.Rating = None,
    columns: options.Columns = None,
    distinct: options.Distinct = None,
    encoding: options.Encoding = None,
    pixels_per_mm: Annotated[
        float | None,
        options.advanced(metavar="N", help="The photos' scale, where no tag gives it."),
    ] = None,
    scale: options.ScaleFile = None,
    validation: options.Validation = None,
    model: options.ModelName = None,
    device: options.Device = "auto",
    working_scale: options.WorkingScale = None,
    overlays: options.Overlays = True,
    replace: options.Replace = False,
) -> None:
    """Count galls, and grade plants and cultivars.

    Without a sheet, each photo is a plant and its subfolder is the cultivar.
    """
    _run("count", dict(locals()))


def leaves(
    paths: options.Paths,
    out: options.Out = None,
    sheet: options.Sheet = None,
    check: options.Check = None,
    id_from: options.IdFrom = "name",
    several: options.Several = None,
    control: options.Control = None,
    untreated: options.Untreated = None,
    traits: options.Traits = None,
    rating: options.Rating = None,
    columns: options.Columns = None,
    distinct: options.Distinct = None,
    encoding: options.Encoding = None,
    scale: options.ScaleFile = None,
    validation: options.Validation = None,
    model: options.ModelName = None,
    device: options.Device = "auto",
    overlays: options.Overlays = True,
    replace: options.Replace = False,
) -> None:
    """Measure mildew on leaves, and rank cultivars.

    Without a sheet, each photo is a plant and its subfolder is the cultivar.
    """
    _run("leaves", dict(locals()))
