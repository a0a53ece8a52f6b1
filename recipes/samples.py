"""Render sample_images/ and sample_leaves/: two small trials with their true counts.

python recipes/samples.py NEW_FOLDER
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.styles import Font

from rootknot.arrays import Array
from rootknot.assays import GALLS as ROOTS
from rootknot.assays import MILDEW
from rootknot.commands.simulate import counts_of, labels_of
from rootknot.labels.annotation import Label
from rootknot.labels.writing import write_labelled
from rootknot.photos.origins import RENDERED
from rootknot.simulation.leaves import CLASSES, leafy
from rootknot.simulation.roots import whole_plant

STREAM = 9_000_000  # no training image comes from it
GALLS = {"Line-07": (4, 7, 6), "Line-12": (17, 27, 21), "Line-31": (52, 78, 64)}
GALLS |= {"Marketmore": (170, 240, 205)}
LEAF_SHARES = {"Line-07": (0.85, 0.05, 0.05, 0.05), "Line-12": (0.4, 0.15, 0.45, 0)}
LEAF_SHARES |= {"Marketmore": (0.1, 0.7, 0.2, 0)}
HEADER = ("Plant ID", "Cultivar", "Block", "Treatment", "Root weight (g)", "Notes")


def roots(folder: Path) -> None:
    plants = [
        (cultivar, cultivar, block, "M. incognita", galls)
        for cultivar, counts in GALLS.items()
        for block, galls in enumerate(counts, 1)
    ]
    plants.append(("Uninoculated", "Marketmore", 1, "mock", 0))
    rows, counts = [], []

    def render() -> Iterator[tuple[str, Array, list[Label]]]:
        for number, (subfolder, cultivar, block, treatment, galls) in enumerate(plants, 1):
            rng = np.random.default_rng([STREAM, number])
            scene = whole_plant(rng, galls, tangle=rng.uniform(0.25, 0.55), background="cloth")
            plant, weight = f"{number:03}", round(float(scene.root_map[..., 0].mean()) * 60, 1)
            rows.append((plant, cultivar, block, treatment, weight, None))
            counts.append({"photo": f"{subfolder}/{plant}.jpg", **counts_of(scene, ROOTS)})
            yield f"{subfolder}/{plant}", scene.rgb, labels_of(scene, ROOTS)

    write_labelled(folder, render(), ["gall"], "coco", lambda _: RENDERED, quality=85)
    pd.DataFrame(counts).to_csv(folder / "true_counts.csv", index=False)
    book = Workbook()
    sheet = book.worksheets[0]
    dead = (f"{len(rows) + 1:03}", "Marketmore", 2, "mock", None, "Died; no photo")
    for row in [("A made-up trial, with rendered photos",), (), HEADER, *rows, dead]:
        sheet.append(row)
    for letter, cell in zip("ABCDEF", sheet[3], strict=True):
        cell.font = Font(bold=True)
        sheet.column_dimensions[letter].width = 16
    sheet.column_dimensions["A"].number_format = "@"
    book.save(folder / "trial.xlsx")


def leaves(folder: Path) -> None:
    counts = []

    def render() -> Iterator[tuple[str, Array, list[Label]]]:
        for number, cultivar in enumerate(sorted([*LEAF_SHARES] * 2), 101):
            rng = np.random.default_rng([STREAM, number])
            scene = leafy(rng, (1296, 864), shares=LEAF_SHARES[cultivar], leaves=6)
            counts.append({"photo": f"{cultivar}/{number}.jpg", **counts_of(scene, MILDEW)})
            yield f"{cultivar}/{number}", scene.rgb, labels_of(scene, MILDEW)

    write_labelled(folder, render(), CLASSES, "coco", lambda _: RENDERED, quality=85)
    pd.DataFrame(counts).to_csv(folder / "true_counts.csv", index=False)


if __name__ == "__main__":
    roots(Path(sys.argv[1], "sample_images"))
    leaves(Path(sys.argv[1], "sample_leaves"))
