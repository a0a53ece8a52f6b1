"""Read what each photo says about its plant, and match it, before any detection."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from rootknot.analysis.columns import tables_of
from rootknot.assay import Assay
from rootknot.files import digest_of
from rootknot.options import TrialOptions
from rootknot.parallel import OnProgress, load_of, parallel_map
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.photos.finding import PhotoFile
from rootknot.photos.identity import barcodes, field_book_id
from rootknot.photos.likeness import same_scene, thumbnail_of
from rootknot.results.store import Barcodes, Store
from rootknot.runs.manifest import PhotoRecord
from rootknot.sheets.folders import match_by_folder
from rootknot.sheets.headers import DESIGN_ROLES
from rootknot.sheets.matching import match_to_sheet
from rootknot.sheets.photo_dates import with_dates
from rootknot.sheets.photo_names import stem
from rootknot.sheets.roster import Clues, Roster
from rootknot.sheets.series import with_photos_dates, with_series
from rootknot.sheets.sheet import Sheet, Wanted
from rootknot.stored import DamagedError
from rootknot.stored_path import StoredPath


def records_of(photos: Sequence[PhotoFile], out: Path, progress: OnProgress) -> list[PhotoRecord]:
    def read(photo: PhotoFile) -> PhotoRecord:
        digest, error = None, photo.problem
        try:
            if photo.path.is_file() and photo.path.stat().st_size:
                digest = digest_of(photo.path)
            else:
                error = error or (
                    "the file is empty" if photo.path.is_file() else "the file is missing"
                )
        except OSError as problem:
            error = f"the file cannot be read ({problem.strerror})"
        return PhotoRecord(
            name=photo.name, place=StoredPath.of(photo.path, out), digest=digest, error=error
        )

    return list(parallel_map(read, photos, "Reading", progress))


def _top_folder(record: PhotoRecord, out: Path) -> str:
    """The name of the folder that the user gave."""
    above = record.place.paths(out)[1].parts[: -len(PurePosixPath(record.name).parts)]
    return above[-1] if above else ""


def wanted_from_sheet(assay: Assay, records: Sequence[PhotoRecord], out: Path) -> Wanted:
    """What `count` reads from a sheet for this assay and these photos."""
    listed = {trait.in_sheet: trait for trait in assay.traits if trait.in_sheet}
    folders = {part for record in records for part in PurePosixPath(record.name).parent.parts}
    return Wanted(
        numbers=list(listed),
        analysed=[role for role, trait in listed.items() if trait.transform],
        results={*tables_of(assay).plants, "predicted_rating"}
        - {*DESIGN_ROLES, *(r for r, t in listed.items() if not t.derive)},
        folders=folders | {_top_folder(record, out) for record in records[:1]},
        dates=assay.has_dates,
    )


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


def _saved_twice(
    records: Sequence[PhotoRecord], out: Path, progress: OnProgress
) -> dict[str, str | None]:
    """The digest of its twin, for each photo that is another one in a second format."""
    namesakes = defaultdict(list)
    for record in records:
        if record.digest:
            namesakes[stem(record.name).casefold()].append(record)

    def twins(group: list[PhotoRecord]) -> dict[str, str | None]:
        with suppress(PhotoError):
            first, *others = (thumbnail_of(read_photo(r.place.locate(out))) for r in group)
            pairs = zip(group[1:], others, strict=True)
            return {r.name: group[0].digest for r, other in pairs if same_scene(first, other)}
        return {}

    groups = [group for group in namesakes.values() if len(group) > 1]
    found = parallel_map(
        twins, groups, "Comparing", progress, lambda g: load_of(g[0].place.locate(out))
    )
    return {name: digest for own in found for name, digest in own.items()}


def roster_of(
    records: Sequence[PhotoRecord],
    sheet: Sheet | None,
    options: TrialOptions,
    store: Store,
    progress: OnProgress,
    dates: bool = False,
) -> Roster:
    by_barcode, twins = options.id_from == "barcode", _saved_twice(records, store.out, progress)

    def clues_of(record: PhotoRecord) -> Clues:
        clues = Clues(
            record.name,
            twins.get(record.name, record.digest),
            top_folder=_top_folder(record, store.out),
        )
        if record.digest is None:
            return clues
        path = record.place.locate(store.out)
        codes = _stored_barcodes(store, path, record.digest) if by_barcode else None
        return replace(clues, exif_id=field_book_id(path) if sheet else None, barcodes=codes)

    def load(record: PhotoRecord) -> float:
        return load_of(record.place.locate(store.out)) if by_barcode else 0

    clues = list(parallel_map(clues_of, records, "Reading IDs", progress, load))
    if dates:
        clues = with_dates(clues, sheet is not None)
        sheet = sheet and with_photos_dates(sheet, clues)
    roster = match_to_sheet(sheet, clues, options) if sheet else match_by_folder(clues, options)
    return with_series(roster, clues) if dates else roster
