"""Turn the class names in a lab's labels into a model's."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from rootknot.errors import RootknotError, abbreviate
from rootknot.labels.annotation import Label
from rootknot.labels.dataset import Dataset


def plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def names_in(dataset: Dataset) -> set[str]:
    return {plain(label.name) for photo in dataset.photos for label in photo.labels}


def _galls(names: Collection[str], wanted: Sequence[str], gall: str) -> dict[str, str]:
    """Labs call galls what they like, so a lone class is taken for galls."""
    chosen = set(map(plain, wanted))
    if chosen.difference(names) or (not chosen and len(names) > 1):
        raise RootknotError(
            f"The labels have the classes: {abbreviate(sorted(names), 30)}. "
            "Say which of them are galls, with --label NAME for each."
        )
    return dict.fromkeys(chosen or names, gall)


def _several(
    names: Collection[str], wanted: Sequence[str], classes: Sequence[str]
) -> dict[str, str]:
    rules = [tuple(map(plain, rule.rpartition("=")[::2])) for rule in wanted]
    meaning = {
        name: next((new for old, new in rules if old == name or fnmatchcase(name, old)), name)
        for name in names
    }
    if unknown := sorted(name for name in names if meaning[name] not in classes):
        raise RootknotError(
            f"The labels have classes that the model lacks: {abbreviate(unknown, 30)}. Say "
            f"what each is with --label NAME=CLASS, where CLASS is one of: "
            f"{', '.join(classes)}."
        )
    return meaning


def with_classes(dataset: Dataset, classes: Sequence[str], wanted: Sequence[str]) -> Dataset:
    """Renames the labels after a model's classes, as the `--label` options in `wanted` say."""
    names = names_in(dataset)
    meaning = (
        _galls(names, wanted, *classes) if len(classes) == 1 else _several(names, wanted, classes)
    )

    def renamed(labels: list[Label]) -> list[Label]:
        return [x._replace(name=meaning[plain(x.name)]) for x in labels if plain(x.name) in meaning]

    photos = [
        replace(
            p, labels=renamed(p.labels), other_reading=p.other_reading and renamed(p.other_reading)
        )
        for p in dataset.photos
    ]
    return replace(dataset, photos=photos)
