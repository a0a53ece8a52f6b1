"""Keep only the plants that are a fair test of a model: new to it, and each there once."""

from collections.abc import Collection, Mapping, Sequence

from rootknot.arrays import Array
from rootknot.detection.prediction import Prediction
from rootknot.errors import abbreviate
from rootknot.evaluation.judging import Photo
from rootknot.photos.likeness import same_picture
from rootknot.photos.origins import origins_of


def unseen(
    plants: Mapping[str, Sequence[Photo]], trained_on: Collection[str], notes: list[str]
) -> set[str]:
    """The plants with no photo that the model learned from, be it a copy or an export."""
    known = set(trained_on)
    fair = {
        plant
        for plant, photos in plants.items()
        if not known
        or all(known.isdisjoint(origins_of(path, digest)) for _, path, digest in photos)
    }
    if len(fair) < len(plants):
        notes.append(f"{len(plants) - len(fair)} plants are left out: the model trained on them.")
    return fair


def distinct(
    plants: Mapping[str, Sequence[tuple[str, Prediction | None]]], notes: list[str]
) -> set[str]:
    """The plants that repeat no earlier one's picture, from their digests and predictions."""
    digests, thumbnails, repeats = set[str](), list[Array](), []
    for plant, photos in plants.items():
        own = [found.thumbnail.array() for _, found in photos if found and found.thumbnail]
        copied = any(same_picture(thumbnail, other) for thumbnail in own for other in thumbnails)
        if copied or any(digest in digests for digest, _ in photos):
            repeats.append(plant)
        else:
            digests.update(digest for digest, _ in photos if digest)
            thumbnails += own
    if repeats:
        notes.append(f"Plants left out as copies ({len(repeats)}): {abbreviate(repeats)}.")
    return plants.keys() - set(repeats)
