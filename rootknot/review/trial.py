"""A results folder as review sees it: scored again after each edit, from what has changed."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rootknot.analysis.scoring import graded_plants
from rootknot.analysis.settling import Settling, settle
from rootknot.analysis.uncertain import Uncertain, uncertain_boxes
from rootknot.results.store import Store
from rootknot.runs.manifest import Manifest, PhotoRecord, load_manifest
from rootknot.runs.tabulating import Measured, measure, photo_table
from rootknot.traits.flags import split


@dataclass(frozen=True)
class Photos:
    """The photos of one run, each under an ID that says nothing of its name."""

    manifest: Manifest

    @cached_property
    def copies(self) -> dict[str | None, list[str]]:
        """The names of the files with each content, the original first."""
        names = defaultdict(list)
        for record in sorted(self.manifest.photos, key=lambda record: len(record.name)):
            names[record.digest].append(record.name)
        return names

    @cached_property
    def by_id(self) -> dict[str, PhotoRecord]:
        turns = {name: n for names in self.copies.values() for n, name in enumerate(names)}
        return {
            f"{record.digest or 'unread'}-{turns[record.name]}".removesuffix("-0"): record
            for record in self.manifest.photos
        }


@dataclass(frozen=True)
class Seen:
    """One photo, with its corrections."""

    revision: int
    measured: Measured | None = None
    uncertain: Uncertain | None = None


@dataclass(frozen=True)
class Standing:
    """The whole trial at one moment."""

    photos: Photos
    seen: dict[str, Seen]  # by ID, in the order of `table`
    table: pd.DataFrame
    plants: pd.DataFrame

    @cached_property
    def ids_of_plants(self) -> list[list[str]]:
        """The photos that make up each plant's count."""
        ids, matches = defaultdict(list), self.photos.manifest.roster.matches
        rows = zip(self.seen.items(), self.table["photo"], self.table["flags"], strict=True)
        for (photo_id, seen), name, flags in rows:
            if seen.uncertain and "copy" not in split(flags):
                ids[matches[name].plant].append(photo_id)
        return [ids[key] for key in self.plants["key"]]

    @cached_property
    def uncertain(self) -> list[list[Uncertain]]:
        return [[u for i in ids if (u := self.seen[i].uncertain)] for ids in self.ids_of_plants]

    @cached_property
    def settling(self) -> Settling:
        manifest = self.photos.manifest
        return settle(self.plants, self.uncertain, manifest.rules, manifest.assay)


class Trial:
    def __init__(self, store: Store) -> None:
        self._store, self._scoring = store, threading.Lock()
        self._photos = self._run(), Photos(load_manifest(store))
        self._standing: tuple[str, Standing] | None = None
        self._seen: dict[tuple[str, str, str, str | None], Seen] = {}

    def _run(self) -> int:
        file = self._store.manifest_file
        return file.stat().st_mtime_ns if file.exists() else 0

    def photos(self) -> Photos:
        """Reads the manifest again whenever a `count` has replaced it."""
        if (run := self._run()) != self._photos[0]:
            manifest, old = load_manifest(self._store), self._photos[1]
            self._photos = run, old if manifest == old.manifest else Photos(manifest)
        return self._photos[1]

    def version(self) -> str:
        """A text that changes whenever the results do."""
        return f"{self._run()} {self._store.corrections_stamp()}"

    def _see(self, manifest: Manifest, record: PhotoRecord) -> Seen:
        correction = self._store.correction(record.digest or "")
        photo = manifest.reviewed(self._store, record)
        by_boxes = manifest.rules.scale and manifest.assay.graded.name == manifest.assay.name
        uncertain = uncertain_boxes(photo) if photo and by_boxes else None
        return Seen(
            correction.revision if correction else 0, measure(photo, manifest.assay), uncertain
        )

    def _scored(self) -> Standing:
        photos, stamps = self.photos(), self._store.correction_stamps()
        manifest, kept, seen = photos.manifest, {}, {}
        for photo_id, record in photos.by_id.items():
            key = manifest.key, photo_id, record.name, stamps.get(record.digest or "")
            seen[photo_id] = self._seen.get(key) or self._see(manifest, record)
            if seen[photo_id].measured:  # or a running count may yet reach it
                kept[key] = seen[photo_id]
        self._seen = kept
        measured = [(record, seen[i].measured) for i, record in photos.by_id.items()]
        table = photo_table(measured, manifest.roster, manifest.assay)
        plants = graded_plants(table, manifest.roster, manifest.rules, manifest.assay, [])
        return Standing(photos, seen, table, plants)

    def standing(self) -> Standing:
        with self._scoring:
            version = self.version()
            if not (
                self._standing and self._standing[0] == version and self.photos().manifest.finished
            ):
                self._standing = version, self._scored()
            return self._standing[1]
