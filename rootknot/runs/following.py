"""Make corrections follow their picture: into a changed file, or into a new results folder."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rootknot.errors import RootknotError, abbreviate
from rootknot.photos.likeness import turn_between
from rootknot.photos.orientation import swaps_axes
from rootknot.results.corrections import Correction, turned
from rootknot.results.store import Store
from rootknot.runs.manifest import Manifest, load_manifest
from rootknot.runs.outputs import RESULTS


def _neighbours(store: Store, paths: Sequence[Path], classes: list[str]) -> list[Store]:
    """The reviewed results folders near the photos or the output, the latest first."""
    homes = {Path(), store.out.parent, *(p if p.is_dir() else p.parent for p in paths)}
    homes |= {path.resolve().parent for path in paths}
    found = set()
    for folder in (folder for home in homes for folder in (home, home / RESULTS)):
        with suppress(OSError):
            found |= {
                child.resolve() for child in folder.iterdir() if not child.suffix or child.is_dir()
            }
    stores = []
    for other in map(Store, found - {store.out.resolve()}):
        with suppress(RootknotError, OSError):  # another trial's damage is not this run's concern
            if other.last_corrected() and load_manifest(other).classes == classes:
                stores.append(other)
    return sorted(stores, key=Store.last_corrected, reverse=True)


def _successors(
    source: Store, store: Store, manifest: Manifest, wanted: set[str]
) -> Iterator[tuple[str, Correction]]:
    """The corrections in `source`, the latest first, each with the wanted photo that it is of."""
    present = {record.digest for record in manifest.photos}
    corrected = source.corrected()
    seen = {}
    if not present.issuperset(corrected):
        predictions = {digest: store.prediction(digest, manifest.key) for digest in sorted(wanted)}
        seen = {
            d: (p.thumbnail.array(), (p.width, p.height))
            for d, p in predictions.items()
            if p and p.thumbnail
        }
    for digest in corrected:
        if digest in wanted and (correction := source.correction(digest)):
            yield digest, correction
        elif (
            digest not in present and (before := source.with_thumbnail(digest)) and before.thumbnail
        ):
            old, size = before.thumbnail.array(), (before.width, before.height)
            for new, (thumbnail, size_wh) in seen.items():
                turn = sorted(size) == sorted(size_wh) and turn_between(old, thumbnail)
                fits = turn and size_wh == (size[::-1] if swaps_axes(turn) else size)
                if fits and (correction := source.correction(digest)):
                    yield new, turned(correction, turn or 1, size_wh)


def follow_corrections(
    store: Store, manifest: Manifest, earlier: Manifest | None, paths: Sequence[Path]
) -> list[str]:
    """Gives the photos that are new to this folder their corrections. Returns notes on it."""
    before = {record.name: record.digest for record in earlier.photos} if earlier else {}
    wanted = {record.digest for record in manifest.photos if record.digest} - set(before.values())
    notes = []
    for source in [store, *_neighbours(store, paths, manifest.classes)] if wanted else []:
        found = dict(reversed(list(_successors(source, store, manifest, wanted))))
        for digest, correction in found.items():
            store.adopt(digest, correction)
        if found and source is not store:
            notes.append(f"Your corrections to {len(found)} photos were copied from {source.out}.")
        wanted -= found.keys()
    changed = [
        record.name
        for record in manifest.photos
        if record.digest in wanted and (old := before.get(record.name)) and store.correction(old)
    ]
    if changed:
        notes.append(
            "These photos show another picture than the one that you corrected or excluded. "
            f"Review them again: {abbreviate(changed)}."
        )
    return notes
