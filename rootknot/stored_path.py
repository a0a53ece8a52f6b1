"""A file's place, as a results folder stores it."""

import os
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from rootknot.stored import Record


class StoredPath(Record):
    """Where a file was, in forms that survive moving the project or the output folder alone."""

    relative: str  # to the output folder
    absolute: str

    @staticmethod
    def of(path: Path, out: Path) -> "StoredPath":
        path, out = path.parent.resolve() / path.name, out.resolve()
        relative = Path(os.path.relpath(path, out)) if path.drive == out.drive else path
        # A file name need not be valid text, and JSON must be.
        return StoredPath(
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
