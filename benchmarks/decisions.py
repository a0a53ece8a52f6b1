"""How many classes are right after each page of uncertain galls, with the renderer answering.

    python benchmarks/decisions.py FOLDER [--model NAME] [--seed N] [--spread]

FOLDER keeps the renders: plants with 0 to 30 galls. No training image comes from these seeds.
With --spread they lie spread out on cloth, as the manual asks. Else they are of any kind.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import rootknot
from rootknot.arrays import Array
from rootknot.detection.boxes import as_boxes, centres, contains, ious
from rootknot.parallel import parallel_map, quietly
from rootknot.results.corrections import Box, Edits
from rootknot.review.backend import Review, Save
from rootknot.review.questions import Asking, questions
from rootknot.simulation.roots import PHOTO_WH, any_plant
from rootknot.simulation.scene import SceneOptions

PLANTS, MOST_GALLS, DECISIONS = 100, 30, 300


def _render(stem: Path, seed: int, number: int, spread: bool) -> None:
    if not stem.with_suffix(".npy").exists():
        rng = np.random.default_rng([seed, MOST_GALLS, number])
        galls = int(rng.integers(MOST_GALLS + 1))
        layout = ("cloth", rng.uniform(0, 0.35)) if spread else (None, None)
        scene = any_plant(rng, SceneOptions(PHOTO_WH, galls, *layout))
        Image.fromarray(scene.rgb).save(stem.with_suffix(".jpg"), quality=93)
        np.save(stem, scene.boxes_xyxy)


def _gall_in(xyxy: Array, true_xyxy: Array) -> Array:
    """For each box, the gall that an eye would take it to frame, or -1."""
    fit = ious(xyxy, true_xyxy)
    fit *= (fit > 0.3) | (contains(true_xyxy, centres(xyxy)) & (fit > 0.1))
    return np.asarray(np.column_stack([np.full(len(xyxy), 1e-9), fit]).argmax(1) - 1)


def _answer(review: Review, question: dict[str, Any], true_xyxy: Array) -> None:
    """Says "gall" if the box frames one that has no other box, which the crop would show."""
    photo, asked = review.photo(question["id"]), Box(**question["box"])
    edits = Edits(**photo["edits"])
    others = [box for box in edits.boxes if box.xyxy != asked.xyxy]
    gall, *taken = _gall_in(as_boxes([box.xyxy for box in [asked, *others]]), true_xyxy)
    if gall >= 0 and gall not in taken:
        edits = Edits(
            boxes=[*others, asked.model_copy(update={"mine": True})], removed=edits.removed
        )
    else:
        edits = Edits(boxes=others, removed=[*edits.removed, asked.xyxy])
    review.save(question["id"], Save(key=photo["key"], revision=photo["revision"], edits=edits))


def _report(review: Review, true: dict[str, Array], decisions: int) -> None:
    standing = review.trial.standing()
    plants, scale = standing.plants, standing.photos.manifest.rules.scale
    assert scale is not None
    right = plants["grade"] == [scale.grade(len(true[plant])).index for plant in plants["plant"]]
    given, is_open = plants["resistance"].notna(), standing.settling.open_plants
    print(
        f"{decisions} decisions: {(right & given).sum()} of {len(plants)} have the right class",
        f"{(~right & given).sum()} a wrong one",
        f"{(~right & given & ~is_open).sum()} wrong and yet settled",
        f"{(~given).sum()} none, {(right & ~given).sum()} of them with the right count's index",
        f"{is_open.sum()} open",
        sep="; ",
    )


def judge(out: Path, true: dict[str, Array]) -> None:
    review, made = Review(out), 0
    _report(review, true, made)
    while page := questions(review.trial.standing(), Asking())[: DECISIONS - made]:
        for question in page:
            _answer(review, question, true[Path(review.record(question["id"]).name).stem])
        if (made := made + len(page)) % 60 == 0:
            _report(review, true, made)
    _report(review, true, made)


def main(folder: Path, model: str, seed: int, spread: bool) -> None:
    (photos := folder / f"decisions-{seed}{'-spread' * spread}").mkdir(parents=True, exist_ok=True)
    stems = [photos / f"{number:03}" for number in range(PLANTS)]
    list(
        parallel_map(
            lambda n: _render(stems[n], seed, n, spread), range(PLANTS), "", quietly, lambda _: 0.5
        )
    )
    with tempfile.TemporaryDirectory() as scratch:
        files = [stem.with_suffix(".jpg") for stem in stems]
        out = rootknot.count(files, Path(scratch, "out"), model=model, overlays=False).out
        judge(out, {stem.name: np.load(stem.with_suffix(".npy")) for stem in stems})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="galls")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--spread", action="store_true")
    main(**vars(parser.parse_args()))
