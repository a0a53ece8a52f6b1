"""`rootknot simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rootknot.cli import options


def simulate(
    out: Annotated[Path, Argument(help="A new or empty folder.")],
    photos: Annotated[int, Option("--photos", "-n", min=1, help="How many.")] = 12,
    seed: Annotated[int, Option(min=0, max=999_999, help="The same seed, the same photos.")] = 0,
    galls: Annotated[
        int | None,
        Option(min=0, max=10_000, help="Galls per plant, hidden ones too (default: varied)."),
    ] = None,
    background: Annotated[
        str | None,
        Option(
            "--ground",
            help="cloth, paper, tray, bench, foliage, mesh, water, agar or backlit.",
        ),
    ] = None,
    tangle: Annotated[
        float | None, Option(min=0, max=1.2, help="0 is sparse, 1 is matted (default: varied).")
    ] = None,
    leaves: Annotated[bool, Option("--leaves", help="Mildewed leaves in place of roots.")] = False,
    size: Annotated[tuple[int, int], Option(metavar="WIDTH HEIGHT")] = (2592, 1728),
    label_format: options.LabelFormat = "voc",
) -> None:
    """Render photos of galled roots or of leaves, with exact labels."""
    from rootknot.cli import terminal

    with terminal.friendly_errors():
        from rootknot.assays import GALLS, MILDEW
        from rootknot.commands.simulate import simulate
        from rootknot.simulation.scene import SceneOptions

        with terminal.progress_bar() as progress:
            assay, scene = (
                MILDEW if leaves else GALLS,
                SceneOptions(size, galls, background, tangle),
            )
            simulate(out, assay, scene, photos, seed, label_format, progress)
    terminal.say(f"Rendered {photos} photos in {out}, with their labels and counts.csv.", "bold")
