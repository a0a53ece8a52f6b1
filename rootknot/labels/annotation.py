"""The labels of one photo, whatever file they came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rootknot.errors import RootknotError
from rootknot.files import refuse_over

LIMIT_MB = 20  # of one photo's label file


class LabelError(RootknotError):
    """One photo's labels cannot be used. The others go on."""


def content_of(path: Path, limit_mb: float = LIMIT_MB) -> bytes:
    refuse_over(path, limit_mb)
    return path.read_bytes()


class Label(NamedTuple):
    xyxy: tuple[float, float, float, float]
    name: str
    ignore: bool = False  # VOC's `difficult`, COCO's `iscrowd`


@dataclass(frozen=True)
class Annotation:
    labels: list[Label]
    size_wh: tuple[int, int] | None  # of the image as it was labelled; (1, 1) for shares of it
    maybe_unlabelled: bool = False  # without boxes, from a tool that lists untouched photos too
