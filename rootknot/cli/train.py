"""`rootknot train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rootknot.cli import options
from rootknot.errors import abbreviate


def train(
    data: Annotated[
        list[Path],
        Argument(
            metavar="DATA...",
            help="Reviewed results folders, or folders of photos with VOC, YOLO or COCO labels.",
        ),
    ],
    out: Annotated[
        Path, Option("--out", "-o", metavar="MODEL", help="The new file, such as my-lab.model.")
    ],
    start: Annotated[
        str | None,
        Option(
            "--from",
            metavar="NAME|FILE",
            help="The model to fine-tune (default: galls or leaves, by the labels), or "
            "'scratch' for the paper's recipe.",
        ),
    ] = None,
    minutes: Annotated[
        float | None,
        Option(metavar="N", help="How long to train (default: 10, or 300 epochs from scratch)."),
    ] = None,
    labels: options.Labels = None,
    device: options.Device = "auto",
    attention: Annotated[
        bool, options.advanced(help="Galls, from scratch: CBAM and coordinate attention.")
    ] = True,
    kmeans: Annotated[
        bool, options.advanced(help="Galls, from scratch: K-means++ anchors.")
    ] = True,
    siou: Annotated[bool, options.advanced(help="Galls: the SIoU box loss, or else CIoU.")] = True,
) -> None:
    """Teach a model your own photos, and test it on some of them."""
    from rootknot.cli import summaries, terminal

    with terminal.friendly_errors("Run the same command to carry on."):
        from rootknot.commands.train import train

        with terminal.progress_bar() as progress:
            trained = train(
                data,
                out,
                start=start,
                minutes=minutes,
                labels=labels or [],
                attention=attention,
                kmeans=kmeans,
                siou=siou,
                device=device,
                progress=progress,
                warn=terminal.warn,
            )
    held_out = trained.held_out
    terminal.show(
        f"Trained on {trained.trained_on} photos. "
        f"Tested on {len(held_out)} held-out photos: {abbreviate(held_out)}."
    )
    names = [f"Before ({trained.names[0]})", f"After ({trained.names[1]})"]
    summaries.show_scores(names, trained.boxes, trained.counts)
    if not trained.improved:
        terminal.warn(["The new model counts no better. Keep the old one, or label more photos."])
    advice = f" Use it by adding --model {out}" if trained.improved else ""
    terminal.say(f"Saved {out}.{advice}", "bold")
    raise Exit(1 if trained.problems else 0)
