"""All that an output folder knows of its trial, so that reports can be made again from it alone."""

import os
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from pydantic import Field

from rootknot.errors import RootknotError
from rootknot.files import digest_of
from rootknot.photos.decoding import PhotoError
from rootknot.reports.report import About
from rootknot.results.store import Store
from rootknot.stored import DamagedError, Record, Stored
from rootknot.trial.matching import Roster
from rootknot.trial.rules import Rules


class Place(Record):
    """Where a file was, in forms that survive moving the project or the output folder alone."""

    relative: str  # to the output folder
    absolute: str

    @staticmethod
    def of(path: Path, out: Path) -> "Place":
        path, out = path.parent.resolve() / path.name, out.resolve()
        relative = Path(os.path.relpath(path, out)) if path.drive == out.drive else path
        # A file name need not be valid text, and JSON must be.
        return Place(
            **{
                form: quote(os.fsencode(value.as_posix()), safe="/ :")
                for form, value in (("relative", relative), ("absolute", path))
            }
        )

    def paths(self, out: Path) -> list[Path]:
        return [
            Path(os.path.normpath(out.resolve() / os.fsdecode(unquote_to_bytes(form))))
            for form in (self.relative, self.absolute)
        ]

    def locate(self, out: Path) -> Path:
        relative, absolute = self.paths(out)
        return relative if relative.exists() else absolute


class Entry(Record):
    name: str
    place: Place
    digest: str | None = Field(pattern="^[0-9a-f]+$")  # None if the file cannot be read
    error: str | None = None

    def path(self, out: Path) -> Path:
        """The photo's file, if it is still the photo that was counted."""
        for path in self.place.paths(out):
            if path.is_file() and digest_of(path) == self.digest:
                return path
        raise PhotoError(f"{self.name} has moved or changed. Count the photos again.")


class TrialFile(Stored):
    photos: list[Entry]
    sheet: str | None  # its file's name
    roster: Roster
    rules: Rules
    about: About
    classes: list[str]
    trained_on: list[str]  # digests of the photos that the model learned from
    key: str = Field(pattern="^[0-9a-f]+$")  # of the results that the tables come from
    overlays: bool
    also: Place | None  # a further copy of the workbook or the plant table
    notes: list[str]


def load_trial(store: Store) -> TrialFile:
    if not store.trial_file.is_file():
        raise RootknotError(f"{store.out} is not a results folder of `rootknot count` or `leaves`.")
    try:
        return TrialFile.load(store.trial_file)
    except DamagedError as error:
        raise RootknotError(
            f"{error} Delete that file and count the photos again: "
            "detections and corrections are stored apart from it."
        ) from error
