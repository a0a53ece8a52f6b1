"""Measure a gall model on real photos.

    python benchmarks/real_photos.py REAL [--model NAME] [--overlays FOLDER]

REAL holds galled/, clean/, lookalikes/, traced/, nodules/ and cucurbit_leaves/: see docs/models.md.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Measurer
from scipy.optimize import linear_sum_assignment

from rootknot.arrays import Array
from rootknot.detection.boxes import centres
from rootknot.parallel import parallel_map, quietly
from rootknot.photos.decoding import read_photo
from rootknot.photos.finding import find_photos
from rootknot.reports.overlays import draw_overlay

SETS = ["galled/marked", "galled/unmarked", "clean/check", "lookalikes", "traced", "nodules"]
PERLITE_UNSEEN_FROM = (
    740  # the column at which the part that recipes/real_roots.py learns from ends
)


def points_found(points_xy: Array, boxes_xyxy: Array, photo_side: int) -> int:
    """A box fits a point in its middle 80%, if it spans under a fifth of the photo. One each."""
    sides = boxes_xyxy[:, 2:] - boxes_xyxy[:, :2]
    fits = (np.abs(points_xy[:, None] - centres(boxes_xyxy)) <= 0.4 * sides).all(2)
    fits &= sides.max(1) < photo_side / 5
    return int(fits[linear_sum_assignment(fits, maximize=True)].sum())


def main(real: Path, model: str, overlays: Path | None) -> None:
    measure, marks = Measurer(model), pd.read_csv(real / "galled/marked_galls.csv")

    def row(listed: tuple[str, Path]) -> dict[str, object]:
        folder, path = listed
        photo, values, flags = measure(rgb := read_photo(path))
        if overlays:
            draw_overlay(overlays / f"{path.stem}.jpg", rgb, photo, [path.name, flags], "-")
        points = marks.loc[marks["photo"] == path.name, ["x", "y"]].to_numpy()
        found = points_found(points, photo.boxes.xyxy, max(rgb.shape))
        shown = {
            name: values[name]
            for name in ("galls", "galled_area_pct", "root_length_px", "working_scale")
        }
        return {"set": folder, "photo": path.name, **shown, "found": found, "flags": flags}

    listed = [
        (folder, photo.path) for folder in SETS for photo in find_photos([real / folder]).photos
    ]
    table = pd.DataFrame(parallel_map(row, listed, "", quietly)).set_index("photo")
    print(table.round(2).to_string())
    print(f"\nMarked galls found: {table['found'].sum()} of {len(marks)}")
    for folder in ("clean/check", "lookalikes", "traced"):
        false = table.loc[table["set"] == folder, "galls"]
        print(f"False galls on {folder}: median {false.median():g}, at most {false.max():g}")
    boxes = measure(read_photo(real / "clean/train/perlite.jpg")).photo.boxes
    print(
        "False galls on the unseen part of the perlite:",
        (boxes.xyxy[:, 0] >= PERLITE_UNSEEN_FROM).sum(),
    )
    print(f"Roots refused as no_root: {table['galls'].isna().sum()} of {len(table)}")
    traced = pd.read_csv(real / "traced/lengths.csv", index_col="photo")["root_length_px"]
    errors = (table["root_length_px"] / traced - 1).dropna()
    print(f"Root length against traces: {errors.abs().mean():.1%} off, bias {errors.mean():+.1%}")
    leaves = sorted((real / "cucurbit_leaves").glob("*/*"))
    taken = sum(
        parallel_map(lambda path: measure(read_photo(path)).photo.model_found, leaves, "", quietly)
    )
    print(f"Photos of leaves that were taken for a root: {taken} of {len(leaves)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--model", default="galls")
    parser.add_argument("--overlays", type=Path)
    main(**vars(parser.parse_args()))
