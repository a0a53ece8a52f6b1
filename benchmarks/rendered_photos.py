"""Measure a gall model on rendered whole plants, against the renderer's own labels and maps.

    python benchmarks/rendered_photos.py FOLDER [--model NAME] [--seed N]

FOLDER keeps the renders. No training image comes from these seeds.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Measurer
from numpy.random import Generator
from PIL import Image

from rootknot.assays import GALLS
from rootknot.evaluation.boxes import Matched, box_scores, match
from rootknot.evaluation.counts import RELATIVE_ABOVE
from rootknot.parallel import parallel_map, quietly
from rootknot.photos.decoding import read_photo
from rootknot.simulation.noise import log_uniform
from rootknot.simulation.roots import PHOTO_WH, any_plant, whole_plant
from rootknot.simulation.scene import Scene, SceneOptions
from rootknot.traits.flags import split
from rootknot.traits.scale import load_scale

BADLY, BADLY_GALLS = 0.2, 3  # a bad count is off by more than both this share and this number


def _swollen(rng: Generator) -> Scene:
    if rng.random() < 0.5:
        return whole_plant(
            rng, int(log_uniform(rng, 100, 2000)), tangle=rng.uniform(0, 0.4), knotted=True
        )
    return whole_plant(rng, 20, tangle=rng.uniform(0, 0.4), fused=rng.uniform(0.3, 1.2))


KINDS: dict[str, tuple[int, Callable[[Generator], Scene]]] = {
    "plants": (40, lambda rng: any_plant(rng, SceneOptions(PHOTO_WH))),
    "scans": (
        12,
        lambda rng: whole_plant(rng, int(log_uniform(rng, 12, 500)), background="backlit"),
    ),
    "swollen": (12, _swollen),
    "field": (20, lambda rng: whole_plant(rng, int(log_uniform(rng, 5, 500)), from_field=True)),
}


def _rendered(stem: Path, kind: str, seed: int, number: int) -> None:
    scene = KINDS[kind][1](np.random.default_rng([seed, list(KINDS).index(kind), number]))
    stem.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(scene.rgb).save(stem.with_suffix(".jpg"), quality=93)
    totals = scene.root_map.sum((0, 1), float)
    np.savez(stem, boxes=scene.boxes_xyxy, ignore=scene.ignore_xyxy, totals=totals)


def main(folder: Path, model: str, seed: int) -> None:
    assert GALLS.scale is not None
    measure, scale = Measurer(model), load_scale(GALLS.scale)

    def row(listed: tuple[str, int]) -> tuple[dict[str, object], Matched]:
        stem = folder / str(seed) / "{}-{:02}".format(*listed)
        if not stem.with_suffix(".npz").exists():
            _rendered(stem, listed[0], seed, listed[1])
        true = np.load(stem.with_suffix(".npz"))
        photo, values, flags = measure(read_photo(stem.with_suffix(".jpg")))
        root, galled, _, length = true["totals"]
        return {
            "kind": listed[0],
            "true": len(true["boxes"]),
            "galls": values["galls"],
            "true_share": 100 * galled / root,
            "share_error": values["galled_area_pct"] - 100 * galled / root,
            "length_error": values["root_length_px"] / length - 1,
            "flags": flags,
        }, match(photo.prediction.candidates, true["boxes"], true["ignore"])

    listed = [(kind, number) for kind, (count, _) in KINDS.items() for number in range(count)]
    rows, matched = zip(*parallel_map(row, listed, "", quietly, lambda _: 0.5), strict=True)
    table = pd.DataFrame(rows)
    print(table.round(2).to_string())
    table["error"] = (table["galls"] - table["true"]).abs()
    for kind, own in table.groupby("kind"):
        many = own[own["true"] > RELATIVE_ABOVE]
        same = own["true"].map(scale.grade) == own["galls"].map(scale.grade, "ignore")
        error, unflagged = many["error"] / many["true"], many["flags"] == ""
        share, length = own["share_error"], own["length_error"]
        print(
            f"{kind!s}: mAP50 {box_scores([[matched[i] for i in own.index]], 0.5).map50:.3f}",
            f"count error above {RELATIVE_ABOVE}: {error.mean():.1%} of {len(error)}",
            f"without a flag {error[unflagged].mean():.1%} of {unflagged.sum()}",
            f"same index {same.mean():.0%}",
            f"galled share {share.abs().mean():.1f} points off, bias {share.mean():+.1f}",
            f"length {length.abs().mean():.1%} off, bias {length.mean():+.1%}",
            sep="; ",
        )
    for kind, own in table[table["kind"] != "swollen"].groupby("kind"):
        bad = ~(own["error"] <= np.maximum(BADLY * own["true"], BADLY_GALLS))
        flagged = own["flags"] != ""
        unfamiliar = own["flags"].map(lambda flags: "unfamiliar" in split(flags))
        print(
            f"{kind!s}: badly counted, with some flag: {flagged[bad].sum()} of {bad.sum()}",
            f"well counted, yet unfamiliar: {unfamiliar[~bad].sum()} of {(~bad).sum()}",
            sep="; ",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="galls")
    parser.add_argument("--seed", type=int, default=2027)
    main(**vars(parser.parse_args()))
