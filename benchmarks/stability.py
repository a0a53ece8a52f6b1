"""How much a count changes with its photo's orientation and size, and with the processor.

python benchmarks/stability.py PHOTOS... [--model NAME]
"""

import argparse
from pathlib import Path

import pandas as pd
from measuring import Measurer

from rootknot.evaluation.counts import RELATIVE_ABOVE
from rootknot.parallel import parallel_map, quietly
from rootknot.photos.decoding import read_photo
from rootknot.photos.finding import PhotoFile, find_photos
from rootknot.photos.orientation import oriented
from rootknot.photos.resizing import resized


def main(photos: list[Path], model: str) -> None:
    usual, in_float32 = Measurer(model), Measurer(model, bfloat16=False)

    def row(photo: PhotoFile) -> dict[str, object]:
        rgb = read_photo(photo.path)
        counts = pd.Series([usual(oriented(rgb, turn)).values["galls"] for turn in range(1, 9)])
        return {
            "photo": photo.name,
            "galls": counts[0],
            "turned": counts.std() / max(counts.mean(), 1),
            "enlarged": abs(usual(resized(rgb, 2)).values["galls"] / max(counts[0], 1) - 1),
            "float32": abs(in_float32(rgb).values["galls"] / max(counts[0], 1) - 1),
        }

    table = pd.DataFrame(parallel_map(row, find_photos(photos).photos, "", quietly, lambda _: 0.5))
    print(table.round(3).to_string(index=False))
    many = table[table["galls"] > RELATIVE_ABOVE]
    changes = {
        "turned": "SD over 8 orientations",
        "enlarged": "Enlarged twice",
        "float32": "In float32",
    }
    for name, words in changes.items():
        print(f"{words}, of {len(many)}: mean {many[name].mean():.1%}, most {many[name].max():.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--model", default="galls")
    main(**vars(parser.parse_args()))
