"""`simulate`: rendered photos with their labels and true counts."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.files import atomically
from rootknot.labels.annotation import Label
from rootknot.labels.writing import Format, write_labelled
from rootknot.photos.decoding import PhotoError, opened
from rootknot.pipeline.progress import HEAVY, OnProgress, each, quietly
from rootknot.reports.tables import write_csv
from rootknot.simulation.grounds import GROUNDS
from rootknot.simulation.leaves import CLASSES, leafy
from rootknot.simulation.noise import log_uniform
from rootknot.simulation.roots import PHOTO_WH, whole_plant
from rootknot.simulation.scene import Scene

RENDERED = "Rendered by rootknot simulate"
GALL = ["gall"]


def is_rendered(path: Path) -> bool:
    with suppress(PhotoError), opened(path) as image:
        return image.info.get("comment") == RENDERED.encode()
    return False


def labels_of(scene: Scene) -> list[Label]:
    classes = GALL if scene.class_ids is None else CLASSES
    ids = [0] * len(scene.boxes_xyxy) if scene.class_ids is None else scene.class_ids
    pairs = zip(scene.boxes_xyxy.tolist(), ids, strict=True)
    sure = [Label(tuple(box), classes[class_id]) for box, class_id in pairs]
    return sure + [Label(tuple(box), classes[0], True) for box in scene.doubtful_xyxy.tolist()]


def counts_of(scene: Scene) -> dict[str, int]:
    if scene.class_ids is None:
        return {"galls": len(scene.boxes_xyxy)}
    return {name: int((scene.class_ids == n).sum()) for n, name in enumerate(CLASSES)}


def simulate(
    out: Path,
    photos: int = 12,
    *,
    seed: int = 0,
    galls: int | None = None,
    ground: str | None = None,
    tangle: float | None = None,
    leaves: bool = False,
    size_wh: tuple[int, int] = PHOTO_WH,
    label_format: Format = "voc",
    progress: OnProgress = quietly,
) -> None:
    """Also writes the true counts, to `counts.csv`."""
    if ground is not None and ground not in GROUNDS:
        raise RootknotError(f"There is no ground '{ground}'. Choose from: {', '.join(GROUNDS)}.")
    if min(size_wh) < 640 or max(size_wh) > 6000:
        raise RootknotError("The width and height must be from 640 to 6000 pixels.")
    if leaves and (galls, ground, tangle) != (None, None, None):
        raise RootknotError("--galls, --ground and --tangle apply only to roots.")
    rows = []

    def render(number: int) -> Scene:
        rng = np.random.default_rng([seed, number])
        if leaves:
            return leafy(rng, size_wh)
        drawn = 0 if rng.random() < 0.1 else int(log_uniform(rng, 1, 1300))
        return whole_plant(rng, drawn if galls is None else galls, size_wh, tangle, ground)

    def labelled() -> Iterator[tuple[str, Array, list[Label]]]:
        scenes = each(render, range(1, photos + 1), "Rendering", progress, lambda _: 2 * HEAVY)
        for number, scene in enumerate(scenes, 1):
            stem = f"plant_{number:03}"
            rows.append({"photo": f"{stem}.jpg", **counts_of(scene)})
            yield stem, scene.rgb, labels_of(scene)

    write_labelled(out, labelled(), CLASSES if leaves else GALL, label_format, RENDERED)
    with atomically(out / "counts.csv") as file:
        write_csv(file, [pd.DataFrame(rows)], {})
