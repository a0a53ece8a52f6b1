"""Keep the overlays in step with the results, drawing only those that changed."""

import hashlib
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rootknot.arrays import Array
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.pipeline.progress import OnProgress, each, load_of, quietly
from rootknot.pipeline.standing import Standing, standing_of
from rootknot.pipeline.trial_file import Entry, TrialFile
from rootknot.reports import overlays
from rootknot.results.store import Store


def _caption(standing: Standing, subject: str) -> str:
    count = "no count" if standing.count is None else f"{subject}: {standing.count}"
    return ", ".join(filter(None, [count, standing.state, *standing.result.flags]))


def update_overlay(
    store: Store,
    trial: TrialFile,
    entry: Entry,
    standing: Standing | None,
    rgb: Array | None = None,
) -> None:
    """An overlay that is out of date and cannot be drawn again is removed, lest it mislead."""
    path = store.out / overlays.overlay_name(entry.name)
    old = overlays.stamp_of(path)
    if old is None and path.exists():  # the user's own file
        return
    if standing is not None:
        boxes, caption = standing.boxes, _caption(standing, trial.rules.subject)
        content = f"{entry.digest} {caption} {boxes.class_id.tolist()}".encode()
        stamp = hashlib.sha256(content + boxes.xyxy.tobytes()).hexdigest()
        if stamp == old:
            return
        if trial.overlays:
            with suppress(PhotoError):
                rgb = read_photo(entry.path(store.out)) if rgb is None else rgb
                overlays.draw_overlay(path, rgb, boxes, trial.classes, caption, stamp)
                return
    path.unlink(missing_ok=True)


def update_overlays(
    store: Store, trial: TrialFile, entries: Sequence[Entry], progress: OnProgress = quietly
) -> None:
    def update(entry: Entry) -> None:
        update_overlay(store, trial, entry, standing_of(store, trial.key, entry))

    def load(entry: Entry) -> float:
        return load_of(entry.place.locate(store.out)) if trial.overlays else 0

    list(each(update, entries, "Checking stored results", progress, load))


def remove_orphans(store: Store, trial: TrialFile) -> None:
    """Remove our overlays of photos that have left the trial."""
    wanted = {_fold(store.out / overlays.overlay_name(entry.name)) for entry in trial.photos}
    for path in list((store.out / overlays.FOLDER).rglob("*.[jJ][pP][gG]")):
        if _fold(path) not in wanted and overlays.stamp_of(path):
            path.unlink()


def _fold(path: Path) -> str:
    """File systems may hand a name back in another case or Unicode form."""
    return unicodedata.normalize("NFC", str(path)).casefold()
