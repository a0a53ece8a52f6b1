"""Measure a model on real photos: marked galls found, and false galls on clean roots.

    python benchmarks/real_photos.py REAL [--model NAME] [--overlays FOLDER]

REAL holds galled/marked/, galled/marked_galls.csv, clean/check/ and cucurbit_leaves/.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from rootknot.arrays import Array
from rootknot.detection.boxes import centres
from rootknot.detection.model_file import load_model
from rootknot.detection.resizing import resized
from rootknot.photos.decoding import read_photo
from rootknot.pipeline.measuring import Measurer
from rootknot.pipeline.progress import each, quietly
from rootknot.reports.overlays import draw_overlay


def points_found(points_xy: Array, boxes_xyxy: Array, photo_side: int) -> int:
    """A box fits a point in its middle 80%, if it spans under a fifth of the photo. One each."""
    sides = boxes_xyxy[:, 2:] - boxes_xyxy[:, :2]
    fits = (np.abs(points_xy[:, None] - centres(boxes_xyxy)) <= 0.4 * sides).all(2)
    fits &= sides.max(1) < photo_side / 5
    return int(fits[linear_sum_assignment(fits, maximize=True)].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--model", default="galls")
    parser.add_argument("--overlays", type=Path)
    options = parser.parse_args()
    measure = Measurer(load_model(options.model), "cpu")
    marks = pd.read_csv(options.real / "galled/marked_galls.csv")
    rows = []
    for folder in ("galled/marked", "clean/check", "galled/unmarked"):
        for path in sorted((options.real / folder).iterdir()):
            rgb = read_photo(path)
            result = measure(rgb)
            boxes = result.counted.xyxy
            points = marks.loc[marks["photo"] == path.name, ["x", "y"]].to_numpy()
            row = {"set": folder, "photo": path.name, "galls": len(boxes), "marked": len(points)}
            row["found"] = points_found(points, boxes, max(rgb.shape))
            if len(points):
                enlarged = measure(resized(rgb, 2)).counted.xyxy
                row["found_enlarged"] = points_found(points, enlarged / 2, max(rgb.shape))
            rows.append(row | {"flags": " ".join(result.flags)})
            if options.overlays:
                draw_overlay(
                    options.overlays / f"{path.stem}.jpg",
                    rgb,
                    result.counted,
                    [],
                    str(len(boxes)),
                    "-",
                )
    table = pd.DataFrame(rows)
    print(table.to_string(index=False))
    found, marked = table["found"].sum(), table["marked"].sum()
    print(f"\nMarked galls found: {found} of {marked} ({found / marked:.0%})")
    false = table.loc[table["set"] == "clean/check", "galls"]
    print(f"False galls on {len(false)} clean roots: median {false.median():g}, most {false.max()}")
    leaves = sorted((options.real / "cucurbit_leaves").glob("*/*"))
    results = each(lambda path: measure(read_photo(path)), leaves, "", quietly)
    taken = sum(not result.lacking for result in results)
    print(f"Photos of leaves that were taken for a root: {taken} of {len(leaves)}")


if __name__ == "__main__":
    main()
