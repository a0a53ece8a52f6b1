"""How much a count changes when its photo is resized, turned or flipped.

python benchmarks/stability.py PHOTOS... [--model NAME]
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from rootknot.detection.model_file import load_model
from rootknot.detection.resizing import resized
from rootknot.evaluation.counts import RELATIVE_ABOVE
from rootknot.photos.decoding import read_photo
from rootknot.photos.finding import find_photos
from rootknot.pipeline.measuring import Measurer

CHANGES = {
    "enlarged": lambda rgb: resized(rgb, 2),
    "shrunk": lambda rgb: resized(rgb, 0.75),
    "turned": lambda rgb: cv2.rotate(rgb, cv2.ROTATE_90_CLOCKWISE),
    "flipped": lambda rgb: cv2.flip(rgb, 1),
}


def main(photos: list[Path], model: str) -> None:
    measure, rows = Measurer(load_model(model), "cpu"), {}
    for photo in find_photos(photos).photos:
        rgb = read_photo(photo.path)
        rows[photo.name] = {"as_taken": len(measure(rgb).counted)}
        for name, change in CHANGES.items():
            if name == "enlarged" or rgb.shape[:2] == (1728, 2592):
                rows[photo.name][name] = len(measure(change(rgb)).counted)
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.to_string())
    counts = table.pop("as_taken")
    change, many = table.sub(counts, axis=0).abs(), counts > RELATIVE_ABOVE
    shares = 100 * change[many].div(counts[many], axis=0).to_numpy()
    print(f"Above {RELATIVE_ABOVE} galls ({many.sum()} photos), the change in %:", end=" ")
    print(f"mean {np.nanmean(shares):.1f}, most {np.nanmax(shares):.1f}")
    print(f"On the other {(~many).sum()}, the largest change: {change[~many].max(axis=None)} galls")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--model", default="galls")
    main(**vars(parser.parse_args()))
