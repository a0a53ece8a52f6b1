"""Find the photos below the paths that a user gives."""

import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rootknot.errors import RootknotError

SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp"}
SUFFIXES |= {".heic", ".heif"}
# Camera RAW files, and other pictures that we cannot read but must not pass over in silence.
_UNREAD = {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dng", ".iiq", ".nef", ".nrw", ".orf", ".pef"}
_UNREAD |= {".raf", ".raw", ".rw2", ".sr2", ".srw", ".x3f", ".avif", ".gif", ".jxl", ".jp2", ".psd"}


@dataclass(frozen=True)
class PhotoFile:
    name: str  # the `photo` column of the tables
    path: Path


@dataclass
class Found:
    photos: list[PhotoFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def _as_text(parts: Sequence[str]) -> str:
    """macOS spells accents apart, and a Linux file name need not be UTF-8 at all."""
    text = os.fsencode("/".join(parts)).decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", text)


def _files_below(folder: Path, seen: set[str], is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    if (real := os.path.realpath(folder)) in seen:  # a link back to a folder already read
        return
    seen.add(real)
    # Real folders go before links to them, so that photos keep their real names.
    for path in sorted(folder.iterdir(), key=lambda p: (p.is_symlink(), p.name)):
        if path.name.startswith(".") or path.name in ("__MACOSX", "$RECYCLE.BIN", "@eaDir"):
            continue
        if not path.is_dir():
            yield path
        elif not is_ours(path):
            yield from _files_below(path, seen, is_ours)


def _prefixes(folders: list[Path]) -> list[tuple[str, ...]]:
    """Each folder's name, after as many of its parents' as tell them apart."""
    depth = 1
    while len({folder.parts[-depth:] for folder in folders}) < len(set(folders)):
        depth += 1
    return [folder.parts[1:][-depth:] for folder in folders]


def find_photos(paths: Sequence[Path], is_ours: Callable[[Path], bool] = lambda _: False) -> Found:
    """`is_ours` tells the folders of rootknot's own output, which are left out."""
    for path in paths:
        if not path.exists():
            raise RootknotError(f"There is no file or folder {path}.")
    given = list(dict.fromkeys(Path(os.path.normpath(path.absolute())) for path in paths))
    folders = [path if path.is_dir() else path.parent for path in given]
    prefixes = _prefixes(folders) if len(set(folders)) > 1 else [()] * len(given)
    found, seen, taken = Found(), set[str](), set[Path]()
    for path, folder, prefix in zip(given, folders, prefixes, strict=True):
        for file in _files_below(path, seen, is_ours) if path.is_dir() else [path]:
            name, suffix = _as_text(prefix + file.relative_to(folder).parts), file.suffix.lower()
            if suffix in _UNREAD:
                found.skipped.append(name)
            elif (suffix in SUFFIXES or (len(given) == 1 and file == path)) and file not in taken:
                found.photos.append(PhotoFile(name, file))
                taken.add(file)
    found.photos.sort(key=lambda photo: photo.name)
    if not found.photos:
        raw = f" Save these as JPEG first: {', '.join(found.skipped[:5])}." if found.skipped else ""
        where = ", ".join(map(str, paths))
        raise RootknotError(f"No JPEG, PNG, TIFF, BMP, WebP or HEIC photos in {where}.{raw}")
    return found
