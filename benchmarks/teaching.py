"""Does `rootknot train` on very few photos help, or at least not hurt?

    python benchmarks/teaching.py LABELLED [--minutes N]

Each labelled photo is left out in turn. Training learns from the others, and tests on it.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import rootknot
from rootknot.labels.splitting import split_by_plant
from rootknot.runs.datasets import Labelled


def main(labelled: Path, minutes: float) -> None:
    photos = Labelled([labelled]).dataset(["gall"]).photos
    held_out = photos.index(split_by_plant(photos)[1][0])  # names alone decide the split
    for turn in range(len(photos)):
        with tempfile.TemporaryDirectory() as scratch:
            for number, named in enumerate(photos):
                photo = photos[(number + turn) % len(photos)]
                for file in photo.path.parent.glob(f"{photo.path.stem}.*"):
                    shutil.copy(file, Path(scratch, named.path.stem + file.suffix))
            trained = rootknot.train(scratch, Path(scratch, "lab.model"), minutes=minutes)
        tested = photos[(held_out + turn) % len(photos)]
        print(f"{tested.name}, {len(tested.labels)} boxes:", flush=True)
        for when, counts, boxes in zip(
            ("before", "after"), trained.counts, trained.boxes, strict=True
        ):
            assert counts is not None and boxes is not None
            print(f"  {when}: {counts.bias:+.0f}, F1 {boxes.f1:.2f}, mAP50 {boxes.map50:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--minutes", type=float, default=2)
    main(**vars(parser.parse_args()))
