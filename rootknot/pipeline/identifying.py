"""Read what each photo says about its plant, and match it, before any detection."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rootknot.files import digest_of
from rootknot.photos.decoding import PhotoError
from rootknot.photos.finding import PhotoFile
from rootknot.photos.identity import barcodes, field_book_id
from rootknot.pipeline.progress import OnProgress, each, load_of
from rootknot.pipeline.trial_file import Entry, Place
from rootknot.results.store import Barcodes, Store
from rootknot.stored import DamagedError
from rootknot.trial.matching import Clues, Roster, match_by_folder, match_to_sheet
from rootknot.trial.sheet import Sheet


def entries_of(photos: Sequence[PhotoFile], out: Path, progress: OnProgress) -> list[Entry]:
    def read(photo: PhotoFile) -> Entry:
        digest = error = None
        try:
            if photo.path.is_file() and photo.path.stat().st_size:
                digest = digest_of(photo.path)
            else:
                error = "the file is empty" if photo.path.is_file() else "the file is missing"
        except OSError as problem:
            error = f"the file cannot be read ({problem.strerror})"
        return Entry(name=photo.name, place=Place.of(photo.path, out), digest=digest, error=error)

    return list(each(read, photos, "Reading", progress))


def _stored_barcodes(store: Store, path: Path, digest: str) -> list[str] | None:
    file = store.barcode_file(digest)
    with suppress(FileNotFoundError, DamagedError):
        return Barcodes.load(file).texts
    try:
        found = Barcodes(texts=barcodes(path))
    except PhotoError:  # detection will report it
        return None
    found.save(file)
    return found.texts


def roster_of(
    entries: Sequence[Entry],
    sheet: Sheet | None,
    by_barcode: bool,
    store: Store,
    progress: OnProgress,
) -> Roster:
    def clues_of(entry: Entry) -> Clues:
        if entry.digest is None:
            return Clues(entry.name)
        path = entry.place.locate(store.out)
        codes = _stored_barcodes(store, path, entry.digest) if by_barcode else None
        return Clues(entry.name, entry.digest, field_book_id(path) if sheet else None, codes)

    def load(entry: Entry) -> float:
        return load_of(entry.place.locate(store.out)) if by_barcode else 0

    clues = list(each(clues_of, entries, "Reading IDs", progress, load))
    return match_to_sheet(sheet.plants, clues, sheet.notes) if sheet else match_by_folder(clues)
