"""Find the photos below the paths that a user gives."""

import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rootknot.errors import RootknotError, abbreviate

SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp"}
SUFFIXES |= {".heic", ".heif", ".hif", ".mpo"}
# Camera RAW files, and other pictures that we cannot read but must not pass over in silence.
_UNREAD = {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dng", ".iiq", ".nef", ".nrw", ".orf", ".pef"}
_UNREAD |= {".raf", ".raw", ".rw2", ".sr2", ".srw", ".x3f", ".avif", ".gif", ".jxl", ".jp2", ".psd"}
_PICTURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei|mif|avi)", re.S
)
_IN_ICLOUD = re.compile(r"\.(.+)\.icloud")
_SYSTEM_FOLDERS = ("__MACOSX", "$RECYCLE.BIN", "@eaDir", "System Volume Information")


@dataclass(frozen=True)
class PhotoFile:
    name: str  # the `photo` column of the tables
    path: Path
    problem: str | None = None  # why it cannot be read, where its name tells


@dataclass
class Found:
    photos: list[PhotoFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what looks like a photo, and is not counted

    @property
    def notes(self) -> list[str]:
        note = (
            "These look like photos, but are hidden, camera RAW or of another unread type, and are "
            f"not counted: {abbreviate(self.skipped, 20)}. Save them as JPEG to count them."
        )
        return [note] if self.skipped else []


def as_text(parts: Sequence[str]) -> str:
    """Joins a path as text. macOS spells accents apart, and on Linux it need not be UTF-8."""
    text = os.fsencode("/".join(parts)).decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", text)


def _files_below(folder: Path, seen: set[str], is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    if (real := os.path.realpath(folder)) in seen:  # a link back to a folder already read
        return
    seen.add(real)
    # Real folders go before links to them, so that photos keep their real names.
    for path in sorted(folder.iterdir(), key=lambda p: (p.is_symlink(), p.name)):
        if path.name.startswith(("._", ".rootknot-")) or path.name in _SYSTEM_FOLDERS:
            continue
        if not path.is_dir():
            yield path
        elif not path.name.startswith(".") and not is_ours(path):
            yield from _files_below(path, seen, is_ours)


def _looks_like_a_photo(file: Path) -> bool:
    if file.suffix.lower() in SUFFIXES | _UNREAD:
        return True
    with suppress(OSError), file.open("rb") if file.is_file() else io.BytesIO() as opened:
        return bool(_PICTURE.match(opened.read(16)))
    return False


def _prefixes(folders: list[Path]) -> list[tuple[str, ...]]:
    """Each folder's name, after as many of its parents' as tell them apart."""
    depth = 1
    while len({folder.parts[-depth:] for folder in folders}) < len(set(folders)):
        depth += 1
    return [folder.parts[1:][-depth:] for folder in folders]


def find_photos(paths: Sequence[Path], is_ours: Callable[[Path], bool] = lambda _: False) -> Found:
    """Finds the photos at any depth, but for those in folders that `is_ours` tells."""
    for path in paths:
        if not path.exists():
            raise RootknotError(f"There is no file or folder {path}.")
    given = list(dict.fromkeys(Path(os.path.normpath(path.absolute())) for path in paths))
    folders = [path if path.is_dir() else path.parent for path in given]
    prefixes = _prefixes(folders) if len(set(folders)) > 1 else [()] * len(given)
    found, seen, taken = Found(), set[str](), set[Path]()
    for path, folder, prefix in zip(given, folders, prefixes, strict=True):
        for file in _files_below(path, seen, is_ours) if path.is_dir() else [path]:
            problem, alone = None, len(given) == 1 and file == path
            if away := _IN_ICLOUD.fullmatch(file.name):
                file = file.with_name(away[1])
                problem = "iCloud has not downloaded it. Choose Download Now in the Finder"
            name, suffix = as_text(prefix + file.relative_to(folder).parts), file.suffix.lower()
            if (suffix in SUFFIXES and not file.name.startswith(".")) or (
                alone and suffix not in _UNREAD
            ):
                if file not in taken:
                    found.photos.append(PhotoFile(name, file, problem))
                taken.add(file)
            elif _looks_like_a_photo(file):
                found.skipped.append(name)
    found.photos.sort(key=lambda photo: photo.name)
    if not found.photos:
        raw = f" Save these as JPEG first: {', '.join(found.skipped[:5])}." if found.skipped else ""
        where = ", ".join(map(str, paths))
        raise RootknotError(f"No JPEG, PNG, TIFF, BMP, WebP or HEIC photos in {where}.{raw}")
    return found
