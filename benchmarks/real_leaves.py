"""Measure a leaf model on real photos: the main finding on cucurbits, and boxes on PlantDoc.

python benchmarks/real_leaves.py REAL [--model NAME] [-o FOLDER]

REAL holds cucurbit_leaves/{downy,powdery,healthy}/ and plantdoc/test/. See docs/models.md.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

import rootknot

FINDINGS = {"downy": "downy_mildew", "powdery": "powdery_mildew", "healthy": "healthy"}


def main(real: Path, model: str, out: Path) -> None:
    plants = rootknot.leaves(real / "cucurbit_leaves", out / "cucurbits", model=model).plants
    findings = plants["main_finding"].fillna("no leaf")
    print(pd.crosstab(plants["cultivar"].rename("label"), findings).to_string())
    right = plants["main_finding"] == plants["cultivar"].map(FINDINGS)
    for label, own in right.groupby(plants["cultivar"]):
        print(f"{label}: {own.sum()} of {len(own)} right ({own.mean():.0%})")
    outcome = rootknot.evaluate(
        real / "plantdoc/test", out / "plantdoc", model=model, labels=["*=healthy"]
    )
    scores = outcome.evaluation
    assert scores.boxes is not None
    print(
        f"PlantDoc, {scores.plants} photos: mAP50 {scores.boxes.map50_any_class:.3f} for any leaf"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--model", default="leaves")
    parser.add_argument("-o", "--out", type=Path, help="keep the tables and overlays here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.real, options.model, options.out or Path(scratch))
