"""Keep the overlays in step with the results, drawing only those that changed."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from rootknot.errors import abbreviate
from rootknot.parallel import OnProgress, load_of, parallel_map
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.reports import overlays
from rootknot.reports.report import Report
from rootknot.results.reviewed import ReviewedResult
from rootknot.results.store import Store
from rootknot.runs.manifest import Manifest, PhotoRecord

_GONE = "These photos have moved or changed, so their overlays are marked as out of date:"
_HELD = "Another program holds the overlays of these photos, so they are out of date:"


def _captions(manifest: Manifest, report: Report) -> Iterator[list[str]]:
    """For each photo: its plant, count and class, and then the flags of both."""
    assay, keys = manifest.assay, (plant.key for plant in manifest.roster.plants)
    visits = report.dates if len(report.dates) else report.plants
    columns, graded = [report.rules.finding(assay), "flags"], assay.graded.name
    plants = dict(zip(keys, visits[columns].to_numpy().tolist(), strict=True))
    for row in report.photos.to_dict("records"):
        name, count, state, flags = (row[c] for c in ("photo", assay.name, "reviewed", "flags"))
        before = row.get(f"model_{assay.name}", count)
        state += f" (model: {before:.0f})" if abs(before - count) > 0 else ""
        key = manifest.roster.matches[name].plant
        finding, plant_flags = plants.get(key or "", (None, ""))
        facts = [
            "".join(filter(str.isprintable, key or "no plant"))[-60:],
            "no count" if pd.isna(count) else f"{assay.name}: {count:.0f}",
            assay.wording.amount.format(f"{row[graded]:.0f}")
            * (graded != assay.name and pd.notna(row[graded])),
            "no class" if pd.isna(finding) else finding,
            state,
        ]
        yield [
            "  |  ".join(filter(None, facts)),
            assay.in_words(";".join(filter(None, [flags, plant_flags]))),
        ]


def _stamp(
    manifest: Manifest, record: PhotoRecord, photo: ReviewedResult, caption: list[str]
) -> str:
    content = (
        f"{record.digest} {manifest.key} {caption} {photo.edits and photo.edits.model_dump_json()}"
    )
    return hashlib.sha256(content.encode()).hexdigest()


def _fold(path: Path) -> str:
    """File systems may hand a name back in another case or Unicode form."""
    return unicodedata.normalize("NFC", str(path)).casefold()


def _remove_orphans(store: Store, manifest: Manifest) -> None:
    """Removes our overlays of photos that have left the trial."""
    wanted = {_fold(store.out / overlays.overlay_name(record.name)) for record in manifest.photos}
    for path in list((store.out / overlays.FOLDER).rglob("*.[jJ][pP][gG]")):
        if _fold(path) not in wanted and overlays.stamp_of(path):
            path.unlink()


def update_overlays(
    store: Store, manifest: Manifest, report: Report, progress: OnProgress
) -> list[str]:
    """Draws the overlays that are out of date. Returns notes on those that it cannot draw."""
    _remove_orphans(store, manifest)

    def draw(record: PhotoRecord, caption: list[str]) -> str | None:
        path = store.out / overlays.overlay_name(record.name)
        old = overlays.stamp_of(path)
        if old is None and (path.exists() or not manifest.overlays):  # the user's file, or none
            return None
        if photo := manifest.reviewed(store, record):
            if (stamp := _stamp(manifest, record, photo, caption)) == old:
                return None
            if manifest.overlays:
                try:
                    rgb = read_photo(record.path(store.out))
                except PhotoError:
                    overlays.mark_outdated(path)
                    return _GONE
                overlays.draw_overlay(path, rgb, photo, caption, stamp)
                return None
        path.unlink(missing_ok=True)
        return None

    def update(captioned: tuple[PhotoRecord, list[str]]) -> str | None:
        try:
            return draw(*captioned)
        except PermissionError:
            return _HELD

    def load(captioned: tuple[PhotoRecord, list[str]]) -> float:
        return load_of(captioned[0].place.locate(store.out)) if manifest.overlays else 0

    captioned = list(zip(manifest.photos, _captions(manifest, report), strict=True))
    troubled = defaultdict(list)
    troubles = parallel_map(update, captioned, "Drawing overlays", progress, load)
    for record, trouble in zip(manifest.photos, troubles, strict=True):
        troubled[trouble].append(record.name)
    return [f"{trouble} {abbreviate(names)}." for trouble, names in troubled.items() if trouble]
