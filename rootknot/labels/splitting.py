"""Hold out whole plants, so that no crop of a root is tested after another was trained on."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from rootknot.errors import RootknotError
from rootknot.labels.dataset import LabelledPhoto

HELD_OUT = 0.2
_PART = re.compile(
    r"(_(jpe?g|png)\.rf\.\w+"  # as Roboflow names its copies
    r"|[-_ ](crop|tile|patch|piece|part|view|aug|region)[-_ \dxy]*| ?\(\d+\))+$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?<=\d)([-_ ]([a-z]?\d+|[a-z]))+$", re.IGNORECASE)


def _groups(photos: Sequence[LabelledPhoto], numbered: bool) -> list[str]:
    """A name for each photo's plant. Copies of one file share the first one's."""
    plants, merged = [], dict[str, str]()
    for photo in photos:
        stem = _PART.sub("", PurePosixPath(photo.name).stem)
        plants.append(photo.plant or (_NUMBERED.sub("", stem) if numbered else stem))
    for index, photo in enumerate(photos):
        if (first := merged.setdefault(photo.digest, plants[index])) != (own := plants[index]):
            plants = [first if plant == own else plant for plant in plants]
            merged = {digest: first if plant == own else plant for digest, plant in merged.items()}
    return plants


def split_by_plant(
    photos: Sequence[LabelledPhoto], seen: Sequence[str] = ()
) -> tuple[list[LabelledPhoto], list[LabelledPhoto]]:
    """Photos to train on, and held-out ones. A plant with a digest in `seen` is never held out."""
    # IMG_0012_3 is a crop of IMG_0012, unless that reading leaves hardly any plants.
    plants = _groups(photos, numbered=True)
    if len(set(plants)) < 2:
        plants = _groups(photos, numbered=False)
    known = set(seen)
    used = {plant for plant, photo in zip(plants, photos, strict=True) if photo.digest in known}
    fresh = sorted(set(plants) - used, key=lambda plant: hashlib.sha256(plant.encode()).digest())
    if len(set(plants)) < 2 or not fresh:
        raise RootknotError(
            "Training needs labelled photos of at least 2 plants, one of them new to the starting "
            "model, so that the result can be tested on a plant that it has not seen."
        )
    held = set(fresh[: max(round(HELD_OUT * len(set(plants))), 1)])
    pairs = list(zip(plants, photos, strict=True))
    return [p for plant, p in pairs if plant not in held], [
        p for plant, p in pairs if plant in held
    ]
