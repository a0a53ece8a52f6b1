"""Refuse a run that would replace a folder's results with poorer ones by mistake."""

import re
from collections.abc import Sequence
from contextlib import suppress

from rootknot.assay import Assay
from rootknot.errors import RootknotError, abbreviate, listed
from rootknot.options import CountOptions
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.photos.likeness import thumbnail_of, turn_between
from rootknot.reports.report import Report
from rootknot.results.store import Store
from rootknot.runs.manifest import Manifest, PhotoRecord
from rootknot.runs.tabulating import stored_photo_table

# Forgetting one of these ends in an error of its own, and never in other results.
_HARMLESS_TO_DROP = {"encoding", "several", "distinct"}
_CHANGED_FILES_TRIED = 5


def _refusal(store: Store, earlier: Manifest, problem: str) -> RootknotError:
    options = [
        word for name, own in earlier.options.items() for v in own for word in (f"--{name}", v)
    ]
    words = [*earlier.paths, "-o", str(store.out), *options]
    command = " ".join(
        word if re.fullmatch(r"[\w./\\:=+-]+", word) else f'"{word}"' for word in words
    )
    return RootknotError(
        f"{problem} The results in {store.out} are unchanged. They came from: rootknot "
        f"{earlier.assay.command} {command} — Choose another folder with -o, or add --replace to "
        "replace them."
    )


def _lost(store: Store, earlier: Manifest, records: Sequence[PhotoRecord]) -> list[PhotoRecord]:
    """The earlier photos that this run lacks. One that was only rated or turned is still there."""
    digests, by_name = {r.digest for r in records}, {r.name: r for r in records}
    lost, misses = [], 0
    for record in (r for r in earlier.photos if not r.error and r.digest not in digests):
        now, before = by_name.get(record.name), store.with_thumbnail(str(record.digest))
        if now and before and before.thumbnail and misses < _CHANGED_FILES_TRIED:
            with suppress(PhotoError):
                if turn_between(
                    before.thumbnail.array(), thumbnail_of(read_photo(now.place.locate(store.out)))
                ):
                    misses = 0
                    continue
            misses += 1
        lost.append(record)
    return lost


def refuse_if_poorer(
    store: Store,
    earlier: Manifest,
    assay: Assay,
    options: CountOptions,
    records: Sequence[PhotoRecord],
) -> None:
    """Refuses, before any counting, a run that drops options or photos of the last one."""
    if earlier.assay_name != assay.name:
        raise RootknotError(
            f"{store.out} holds the results of another trial, of {earlier.assay_name}. "
            "Choose another folder with -o."
        )
    if options.replace:
        return
    lost, before = _lost(store, earlier, records), sum(not r.error for r in earlier.photos)
    if before and len(lost) == before:
        raise _refusal(store, earlier, "This is another trial, with no photo in common.")
    left_out = []
    for record in lost:  # a photo that the user took away is no mistake
        with suppress(PhotoError):
            left_out.append(record.path(store.out))
    if left_out or 2 * len(lost) > before:
        names = abbreviate([record.name for record in lost])
        raise _refusal(
            store,
            earlier,
            f"This run lacks {len(lost)} of the last one's {before} photos: {names}.",
        )
    if dropped := [
        n for n in earlier.options if n not in {*options.decisive(), *_HARMLESS_TO_DROP}
    ]:
        names = listed([f"--{name}" for name in dropped])
        raise _refusal(store, earlier, f"This run lacks {names}, which the last one had.")


def refuse_if_failed(store: Store, earlier: Manifest, report: Report) -> None:
    """Refuses to replace counts with a run in which most of them fail."""
    failed = report.photos.dropna(subset="error")
    if 2 * len(failed) <= len(report.photos):
        return
    counted = stored_photo_table(store, earlier)["error"].isna().sum()
    if 2 * (len(report.photos) - len(failed)) < counted:
        problem = (
            f"{len(failed)} of {len(report.photos)} photos failed: {failed['error'].mode()[0]}."
        )
        raise _refusal(store, earlier, problem)
