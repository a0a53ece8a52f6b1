"""The folder of stored results and corrections inside an output folder."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from rootknot.detection.prediction import Prediction
from rootknot.errors import RootknotError
from rootknot.files import PARTIAL_PATTERN, exclusively
from rootknot.results.corrections import Correction, Edits
from rootknot.stored import DamagedError, Stored

FOLDER = "rootknot-data"
_REVIEW_WRITES_S = 120  # the reports of 2,000 photos take a tenth of it
_OF_REVIEW = ("corrections", "review")


class StaleError(RootknotError):
    """Someone else has changed what these edits were made on."""


class Barcodes(Stored):
    texts: list[str]


class _Reported(Stored):
    corrections: str | None  # their stamp; None while a result file is older than the others


@dataclass(frozen=True)
class Store:
    """The stored files of a results folder, each named by its photo's content."""

    out: Path

    @property
    def folder(self) -> Path:
        return self.out / FOLDER

    @property
    def manifest_file(self) -> Path:
        return self.folder / "trial.json"

    @property
    def ledger_file(self) -> Path:
        return self.folder / "written.json"

    @property
    def review_file(self) -> Path:
        return self.folder / "review" / "settings.json"

    @property
    def _reported_file(self) -> Path:
        return self.folder / "reported.json"

    def prediction_file(self, digest: str, key: str) -> Path:
        return self.folder / "detections" / key / f"{digest}.json"

    def barcode_file(self, digest: str) -> Path:
        return self.folder / "barcodes" / f"{digest}.json"

    def _correction_file(self, digest: str) -> Path:
        return self.folder / "corrections" / f"{digest}.json"

    def _correction_files(self) -> Iterator[Path]:
        return (self.folder / "corrections").glob("[!.]*.json")  # not the ._ files of macOS

    def prediction(self, digest: str, key: str) -> Prediction | None:
        file = self.prediction_file(digest, key)
        return Prediction.load(file) if file.exists() else None

    def has_prediction(self, digest: str, key: str) -> bool:
        """Whether a prediction is stored. Raises `DamagedError` if any part of it is damaged."""
        if prediction := self.prediction(digest, key):
            prediction.unpack()
        return prediction is not None

    def with_thumbnail(self, digest: str) -> Prediction | None:
        """Any model's prediction of a photo, if it has a thumbnail."""
        for file in self.folder.glob(f"detections/*/{digest}.json"):
            with suppress(DamagedError):
                if (prediction := Prediction.load(file)).thumbnail:
                    return prediction
        return None

    def correction(self, digest: str) -> Correction | None:
        file = self._correction_file(digest)
        try:
            return Correction.load(file) if file.exists() else None
        except DamagedError as error:  # the user's work: never replaced, never passed over
            raise RootknotError(
                f"{error} It holds your corrections to one photo. "
                "Restore it from a backup, or delete it and review that photo again."
            ) from error

    def adopt(self, digest: str, correction: Correction) -> None:
        """Takes over a correction that was made on another file of the same picture."""
        with FileLock(self.folder / "corrections.lock"):
            if (before := self.correction(digest)) != correction:
                revision = max(correction.revision, before.revision + 1 if before else 0)
                correction.model_copy(update={"revision": revision}).save(
                    self._correction_file(digest)
                )

    def corrected(self) -> dict[str, float]:
        """When each corrected photo was last edited, by its digest, the latest first."""
        times = {file.stem: file.stat().st_mtime for file in self._correction_files()}
        return dict(sorted(times.items(), key=lambda item: -item[1]))

    def last_corrected(self) -> float:
        return max(self.corrected().values(), default=0)

    def correction_stamps(self) -> dict[str, str]:
        """For each corrected photo's digest, a text that changes with every save."""
        stats = {file.stem: file.stat() for file in self._correction_files()}
        return {digest: f"{s.st_mtime_ns} {s.st_size} {s.st_ino}" for digest, s in stats.items()}

    def corrections_stamp(self) -> str:
        """Names the present state of all corrections. It is empty where there are none."""
        stamps = sorted(self.correction_stamps().items())
        return hashlib.sha256(repr(stamps).encode()).hexdigest() if stamps else ""

    def reported(self) -> str | None:
        """The stamp of the corrections that all result files show, if they agree."""
        try:
            return _Reported.load(self._reported_file).corrections
        except FileNotFoundError:
            return ""
        except DamagedError:
            return None

    def note_reported(self, stamp: str | None) -> None:
        if stamp != self.reported():
            _Reported(corrections=stamp).save(self._reported_file)

    def correct(
        self,
        digest: str,
        photo: str,
        key: str,
        revision: int,
        edits: Edits,
        copies: Sequence[str] = (),
    ) -> int:
        """Saves `edits` made on `revision`, and returns the new revision.

        `copies` names the trial's files with the same content, which share all but an exclusion.
        """
        with FileLock(self.folder / "corrections.lock"):
            before = self.correction(digest)
            correction = Correction(
                photo=photo, revision=revision + 1, detected_with=key, edits=edits
            ).sparing(copies, before)
            # A save whose answer was lost comes a second time.
            if correction != before and revision != (before.revision if before else 0):
                raise StaleError("This photo was changed in another tab or window.")
            correction.save(self._correction_file(digest))
        return correction.revision

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the output folder for a run, once an open review has written its reports."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with exclusively(self.folder / "run.lock", self._busy), self.reporting(_REVIEW_WRITES_S):
            yield

    @property
    def _busy(self) -> str:
        return f"Another rootknot run is writing to {self.out}."

    @contextmanager
    def reporting(self, wait_s: float = 0) -> Iterator[None]:
        """Hold the output folder for as long as its reports take."""
        with exclusively(self.folder / "reports.lock", self._busy, wait_s):
            for leftover in self.out.rglob(PARTIAL_PATTERN):  # of a run that was killed
                if leftover.parent.name not in _OF_REVIEW:  # which may be saving one now
                    leftover.unlink(missing_ok=True)
            yield
