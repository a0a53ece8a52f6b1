"""`export`: reviewed photos and their boxes, for other tools."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from rootknot.arrays import Array
from rootknot.labels.annotation import Label
from rootknot.labels.writing import Format, write_labelled
from rootknot.photos.decoding import read_photo
from rootknot.pipeline.datasets import reviewed
from rootknot.pipeline.progress import OnProgress, quietly
from rootknot.pipeline.trial_file import load_trial
from rootknot.results.store import Store


def export(
    out: Path,
    folder: Path,
    label_format: Format,
    unconfirmed: bool = False,
    progress: OnProgress = quietly,
) -> tuple[int, list[str]]:
    """Returns how many images it wrote, and the photos that it had to leave out."""
    store = Store(out)
    dataset = reviewed(store, unconfirmed)
    stems = {photo.name: str(PurePosixPath(photo.name).with_suffix("")) for photo in dataset.photos}
    uses = Counter(stem.casefold() for stem in stems.values())

    def images() -> Iterator[tuple[str, Array, list[Label]]]:
        for done, photo in enumerate(dataset.photos, 1):
            rgb = read_photo(photo.path)
            stem = stems[photo.name] if uses[stems[photo.name].casefold()] == 1 else photo.name
            for number, ((x0, y0, x1, y1), labels) in enumerate(photo.parts(rgb.shape), 1):
                name = stem if photo.regions is None else f"{stem}_region{number}"
                yield name, rgb[y0:y1, x0:x1], labels
            progress("Exporting", done, len(dataset.photos))

    written = write_labelled(folder, images(), load_trial(store).classes, label_format)
    return written, dataset.problems
