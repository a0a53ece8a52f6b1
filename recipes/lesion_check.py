"""Measure severity as `rootknot leaves` does, on leaves that the lesion network has not seen.

    python recipes/lesion_check.py REAL

REAL holds cucumber_leaves/check/ and cucurbit_leaves/. This needs the `recipes` extra.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from leaf_data import read
from leaf_outlines import outlined
from lesion_data import DOWNY, HEALTHY, cucumbers, plain_leaf, stacked, with_lesions

from rootknot.arrays import Array
from rootknot.assays import MILDEW
from rootknot.detection.boxes import ious
from rootknot.detection.predictor import Predictor
from rootknot.models.model_file import load_model
from rootknot.results.reviewed import ReviewedResult
from rootknot.simulation.leaves import leafy
from rootknot.simulation.scene import Scene
from rootknot.traits.severity import SEVERITY, leaf_severities

MOST_PCT, STREAM = 60, 8_000_000  # no training image comes from that
_predict = Predictor(MILDEW.detector, load_model("leaves"), "cpu")


def _seen(rgb: Array) -> ReviewedResult:
    return MILDEW.reviewed(_predict(np.ascontiguousarray(rgb)), MILDEW.classes)


def _errors(scene: Scene) -> Iterator[float]:
    """Of each leaf, in points; NaN if it was not found."""
    photo = _seen(scene.rgb)
    overlaps, percents = ious(scene.boxes_xyxy, photo.boxes.xyxy), leaf_severities(photo)
    for number, own in enumerate(overlaps, 1):
        true = 100 * scene.leaf_map[scene.leaf_map[..., 0] == number, 1].mean()
        if true <= MOST_PCT:
            yield percents[own.argmax()] - true if own.max(initial=0) > 0.5 else np.nan


def _painted(real: Path) -> Iterator[Scene]:
    rng = np.random.default_rng(STREAM)
    for photo in cucumbers(real, "check"):
        if set(photo[2]) == {HEALTHY} and len((scene := outlined(*photo)).boxes_xyxy):
            for _ in range(3):
                pixels = with_lesions(rng, stacked(scene).rgb, 1)
                box = scene.boxes_xyxy[:1]
                yield Scene(pixels[..., :3], box, box[:0], leaf_map=pixels[..., 3:])


def main(real: Path) -> None:
    rngs = [np.random.default_rng([STREAM, number]) for number in range(40)]
    known = {
        "rendered": (leafy(rng, (1296, 864), leaves=3) for rng in rngs[:30]),
        "painted on real leaves": _painted(real),
        "plain": (plain_leaf(rng, 900) for rng in rngs),
    }
    for name, scenes in known.items():
        errors = np.array([error for scene in scenes for error in _errors(scene)])
        found = errors[np.isfinite(errors)]
        print(
            f"{name}: {len(found)} of {len(errors)} leaves found",
            f"{np.abs(found).mean():.1f} points off, bias {found.mean():+.1f}",
            f"{np.mean(np.abs(found) <= 5):.0%} within 5",
            sep="; ",
        )
    folders = {
        f"cucumber, {MILDEW.classes[own]}": [
            p for p, _, ids in cucumbers(real, "check") if set(ids) == {own}
        ]
        for own in (HEALTHY, DOWNY)
    }
    folders |= {f"cucurbit, {f.name}": sorted(f.iterdir()) for f in real.glob("cucurbit_leaves/*/")}
    for name, paths in folders.items():
        means = np.array([MILDEW.values_of(_seen(read(p)))[SEVERITY.name] for p in paths], float)
        least, median, most = np.nanquantile(means, [0.1, 0.5, 0.9])
        print(
            f"{name}: {np.isfinite(means).sum()} of {len(paths)} photos, median {median:.1f}%, "
            f"four in five from {least:.1f} to {most:.1f}%"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
