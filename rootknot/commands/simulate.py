"""`simulate`: rendered photos with their labels and true counts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from rootknot.arrays import Array
from rootknot.assay import Assay
from rootknot.errors import RootknotError
from rootknot.files import atomically
from rootknot.labels.annotation import Label
from rootknot.labels.writing import Format, write_labelled
from rootknot.parallel import HEAVY, OnProgress, parallel_map, quietly
from rootknot.photos.origins import RENDERED
from rootknot.reports.tables import write_csv
from rootknot.simulation.scene import Scene, SceneOptions


def labels_of(scene: Scene, assay: Assay) -> list[Label]:
    ids = [0] * len(scene.boxes_xyxy) if scene.class_ids is None else scene.class_ids
    pairs = zip(scene.boxes_xyxy.tolist(), ids, strict=True)
    sure = [Label(tuple(box), assay.classes[class_id]) for box, class_id in pairs]
    return sure + [Label(tuple(box), assay.classes[0], True) for box in scene.ignore_xyxy.tolist()]


def counts_of(scene: Scene, assay: Assay) -> dict[str, int]:
    if scene.class_ids is None:
        return {assay.name: len(scene.boxes_xyxy)}
    return {name: int((scene.class_ids == n).sum()) for n, name in enumerate(assay.classes)}


def simulate(
    out: Path,
    assay: Assay,
    options: SceneOptions,
    photos: int = 12,
    seed: int = 0,
    label_format: Format = "voc",
    progress: OnProgress = quietly,
) -> None:
    """Renders labelled photos into `out`, and writes their true counts to `counts.csv`."""
    if min(options.size_wh) < 640 or max(options.size_wh) > 6000:
        raise RootknotError("The width and height must be from 640 to 6000 pixels.")
    rows, renderer = [], assay.renderer()

    def render(number: int) -> Scene:
        return renderer(np.random.default_rng([seed, number]), options)

    def labelled() -> Iterator[tuple[str, Array, list[Label]]]:
        scenes = parallel_map(
            render, range(1, photos + 1), "Rendering", progress, lambda _: 2 * HEAVY
        )
        for number, scene in enumerate(scenes, 1):
            stem = f"plant_{number:03}"
            rows.append({"photo": f"{stem}.jpg", **counts_of(scene, assay)})
            yield stem, scene.rgb, labels_of(scene, assay)

    write_labelled(out, labelled(), assay.classes, label_format, lambda _: RENDERED)
    with atomically(out / "counts.csv") as file:
        write_csv(file, [pd.DataFrame(rows)], {})
