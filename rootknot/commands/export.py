"""`export`: reviewed photos and their boxes, for other tools."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from rootknot.arrays import Array
from rootknot.errors import RootknotError
from rootknot.labels.annotation import Label
from rootknot.labels.writing import Format, write_labelled
from rootknot.options import AnyPath
from rootknot.parallel import OnProgress, quietly
from rootknot.photos.decoding import read_photo
from rootknot.photos.origins import export_comment
from rootknot.results.store import Store
from rootknot.runs.datasets import reviewed
from rootknot.runs.manifest import load_manifest
from rootknot.sheets.photo_names import stem


@dataclass(frozen=True)
class Exported:
    images: int  # how many were written
    problems: list[str]  # photos that had to be left out


def export(
    results: AnyPath,
    out: AnyPath,
    *,
    format: Format = "voc",
    unconfirmed: bool = False,
    progress: OnProgress = quietly,
) -> Exported:
    """Saves the confirmed photos and regions of a results folder, with their labels, in `out`.

    With `unconfirmed`, it saves every counted photo as it stands.
    """
    if format not in get_args(Format):
        raise RootknotError(f"The format must be one of: {', '.join(get_args(Format))}.")
    store = Store(Path(results))
    dataset, comments = reviewed(store, unconfirmed), dict[str, str]()
    uses = Counter(stem(photo.name).casefold() for photo in dataset.photos)

    def images() -> Iterator[tuple[str, Array, list[Label]]]:
        for done, photo in enumerate(dataset.photos, 1):
            rgb, comment = read_photo(photo.path), export_comment(photo.path, photo.digest)
            own = stem(photo.name) if uses[stem(photo.name).casefold()] == 1 else photo.name
            for number, ((x0, y0, x1, y1), labels) in enumerate(photo.parts(rgb.shape), 1):
                name = own if photo.regions is None else f"{own}_region{number}"
                comments[name] = comment
                yield name, rgb[y0:y1, x0:x1], labels
            progress("Exporting", done, len(dataset.photos))

    classes = load_manifest(store).classes
    return Exported(
        write_labelled(Path(out), images(), classes, format, comments.__getitem__), dataset.problems
    )
