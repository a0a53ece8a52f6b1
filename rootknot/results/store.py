"""The folder of stored results and corrections inside an output folder."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from rootknot.errors import RootknotError
from rootknot.files import PARTIAL_PATTERN, exclusively
from rootknot.results.corrections import Correction, Edits
from rootknot.results.result import PhotoResult
from rootknot.stored import DamagedError, Stored

FOLDER = "rootknot-data"


class StaleError(RootknotError):
    """Someone else has changed what these edits were made on."""


class Barcodes(Stored):
    texts: list[str]


@dataclass(frozen=True)
class Store:
    """Files are named by the photo's content, so they outlive renames and moves."""

    out: Path

    @property
    def folder(self) -> Path:
        return self.out / FOLDER

    @property
    def trial_file(self) -> Path:
        return self.folder / "trial.json"

    def result_file(self, digest: str, key: str) -> Path:
        return self.folder / "detections" / key / f"{digest}.json"

    def barcode_file(self, digest: str) -> Path:
        return self.folder / "barcodes" / f"{digest}.json"

    def _correction_file(self, digest: str) -> Path:
        return self.folder / "corrections" / f"{digest}.json"

    def result(self, digest: str, key: str) -> PhotoResult | None:
        file = self.result_file(digest, key)
        return PhotoResult.load(file) if file.exists() else None

    def correction(self, digest: str) -> Correction | None:
        file = self._correction_file(digest)
        try:
            return Correction.load(file) if file.exists() else None
        except DamagedError as error:  # the user's work: never replaced, never passed over
            raise RootknotError(
                f"{error} It holds your corrections to one photo. "
                "Restore it from a backup, or delete it and review that photo again."
            ) from error

    def adopt(self, other: "Store", digests: Iterable[str]) -> int:
        """Copy the corrections that `other` has of these photos and we lack. Returns how many."""
        adopted = 0
        for digest in digests:
            if not self.correction(digest) and (correction := other.correction(digest)):
                correction.save(self._correction_file(digest))
                adopted += 1
        return adopted

    def last_corrected(self) -> float:
        """As a timestamp, or 0."""
        files = (self.folder / "corrections").glob("*.json")
        return max((file.stat().st_mtime for file in files), default=0)

    def correct(self, digest: str, photo: str, key: str, revision: int, edits: Edits) -> int:
        """Save `edits` made on `revision`, and return the new revision."""
        with FileLock(self.folder / "corrections.lock"):
            before = self.correction(digest)
            if revision != (before.revision if before else 0):
                raise StaleError("This photo was changed in another tab or window.")
            correction = Correction(
                photo=photo, revision=revision + 1, detected_with=key, edits=edits
            )
            correction.save(self._correction_file(digest))
        return correction.revision

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the output folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with exclusively(
            self.folder / "run.lock", f"Another rootknot run is writing to {self.out}."
        ):
            for leftover in self.out.rglob(PARTIAL_PATTERN):  # of a run that was killed
                if leftover.parent.name != "corrections":  # a review may be saving one now
                    leftover.unlink(missing_ok=True)
            yield
