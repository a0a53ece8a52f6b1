"""Hold out whole plants, so that no crop of a root is tested after another was trained on."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from rootknot.errors import RootknotError
from rootknot.labels.dataset import LabelledPhoto
from rootknot.photos.origins import origins_of

HELD_OUT = 0.2
_PART = re.compile(
    r"(_[a-z]+\.rf\.\w+"  # as Roboflow names its copies
    r"|[-_ ](crop|tile|patch|piece|part|view|aug|region)[-_ \dxy]*)+$",
    re.IGNORECASE,
)
# IMG_0012_3 and IMG_0012 (3) come from IMG_0012. The six digits of a time are no such number.
_NUMBERED = re.compile(r"((?<=\d)[-_ ]([a-z]?\d{1,4}|[a-z])| ?\(\d+\))+$", re.IGNORECASE)


def cropped_from(name: str) -> str:
    """The photo's name, without an ending that plainly marks a part of another photo."""
    stem = name.removesuffix(PurePosixPath(name).suffix)
    return whole if (whole := _PART.sub("", stem)) != stem else name


def _readings(names: Sequence[str]) -> Iterator[list[str]]:
    """Ways to tell each photo's plant from its name, the most cautious first."""
    paths = [PurePosixPath(name) for name in names]
    stems = [_PART.sub("", path.stem) for path in paths]
    if len({path.name for path in paths}) <= len(paths) / 2:  # plant1/0.jpg, plant2/0.jpg
        yield [str(path.parent) for path in paths]
    yield [_NUMBERED.sub("", stem) for stem in stems]
    yield stems


def _plants(photos: Sequence[LabelledPhoto]) -> list[str]:
    """Copies of one file are of one plant, whatever their names."""
    for reading in _readings([photo.name for photo in photos]):
        plants = [photo.plant or guess for photo, guess in zip(photos, reading, strict=True)]
        if len(set(plants)) > 1:
            break
    copies = defaultdict(list)
    for index, photo in enumerate(photos):
        for origin in origins_of(photo.path, photo.digest):
            copies[origin].append(index)
    for indices in copies.values():
        if len(same := {plants[index] for index in indices}) > 1:
            plants = [min(same) if plant in same else plant for plant in plants]
    return plants


def split_by_plant(
    photos: Sequence[LabelledPhoto], seen: Sequence[str] = ()
) -> tuple[list[LabelledPhoto], list[LabelledPhoto]]:
    """Photos to train on, and held-out ones. A plant with a digest in `seen` is never held out."""
    pairs, known = list(zip(_plants(photos), photos, strict=True)), set(seen)
    sizes = Counter(plant for plant, _ in pairs)
    fresh = sorted(
        sizes.keys()
        - {
            plant
            for plant, photo in pairs
            if not known.isdisjoint(origins_of(photo.path, photo.digest))
        },
        # A plant with most of the photos is needed for training.
        key=lambda plant: (sizes[plant] > len(photos) / 2, hashlib.sha256(plant.encode()).digest()),
    )
    if len(sizes) < 2 or not fresh:
        raise RootknotError(
            "Training needs labelled photos of at least 2 plants, one of them new to the starting "
            "model, so that the result can be tested on a plant that it has not seen."
        )
    held = set(fresh[: max(round(HELD_OUT * len(sizes)), 1)])
    training = [photo for plant, photo in pairs if plant not in held]
    return training, [photo for plant, photo in pairs if plant in held]
