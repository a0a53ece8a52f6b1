"""Names for a photo that outlast a change of its metadata, and its export."""

import hashlib
from contextlib import suppress
from pathlib import Path

from rootknot.photos.decoding import PhotoError, opened
from rootknot.photos.jpeg import without_metadata

RENDERED = "Rendered by rootknot simulate"
_EXPORTED = "Exported by rootknot from"


def _comment(path: Path) -> str:
    with suppress(PhotoError), opened(path) as image:
        comment = image.info.get("comment", b"")
        return comment.decode(errors="replace") if isinstance(comment, bytes) else str(comment)
    return ""


def is_rendered(path: Path) -> bool:
    return _comment(path).startswith(RENDERED)


def is_exported(path: Path) -> bool:
    return _EXPORTED in _comment(path)


def origins_of(path: Path, digest: str) -> set[str]:
    """The digests of the file, of a JPEG's picture alone, and of what it was exported from."""
    origins = {digest, *_comment(path).partition(_EXPORTED)[2].split()}
    with suppress(PhotoError), opened(path) as image:
        if image.format in ("JPEG", "MPO"):
            origins.add(hashlib.sha256(without_metadata(path.read_bytes())).hexdigest()[:32])
    return origins


def export_comment(path: Path, digest: str) -> str:
    """The JPEG comment by which an exported copy is known as this photo."""
    return " ".join([RENDERED] * is_rendered(path) + [_EXPORTED, *sorted(origins_of(path, digest))])
