"""The model file: a zip of `model.json` and an ONNX graph with unfused fp16 weights.

The graph counts without torch, and its weights keep their torch names, so it also trains on.
"""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field

from rootknot.errors import RootknotError
from rootknot.files import atomically, digest_of, refuse_over
from rootknot.stored import Record, Stored

SUFFIX = ".model"
LIMIT_MB = 200
_INFO, _GRAPH = "model.json", "graph.onnx"
GALL_SIDE = 640
_PACKAGE = Path(__file__).parents[1]
# The wheel carries the folder inside the package, and a checkout beside it.
_SHIPPED = (_PACKAGE if (_PACKAGE / "weights").is_dir() else _PACKAGE.parent) / "weights"
LESIONS = _SHIPPED / "lesions.onnx"


class GallDesign(Record):
    """The arguments that build YOLOv5s-CMS."""

    anchors_wh: list[tuple[float, float]] = Field(min_length=9, max_length=9)
    width: float = Field(default=1.0, gt=0, le=2)
    cbam: bool = True
    coordinate: bool = True
    maps: Literal[3, 5] = 3  # channels of its root map; three give no root length
    helpers: ClassVar[tuple[Path, ...]] = ()  # shipped networks that run beside it

    @property
    def side(self) -> int:
        return GALL_SIDE


class LeafDesign(Record):
    """The arguments that build DM-YOLO, and the side of the square that it looks at."""

    side: int = Field(ge=64, le=1280, multiple_of=32)
    size: Literal["n", "s"] = "n"
    multicat: bool = True
    c2fe: bool = True
    ad_c2f: bool = True
    helpers: ClassVar[tuple[Path, ...]] = (LESIONS,)


class ModelInfo(Stored):
    design: GallDesign | LeafDesign
    classes: list[str] = Field(min_length=1, max_length=100)
    threshold: float = Field(gt=0, lt=1)
    class_weights: dict[str, float] = {}  # on the vote for a box's class; 1 where not given
    provenance: list[str]  # what it learned from, a line for each round of training
    trained_on: list[str] = []  # digests of a lab's photos, which evaluation leaves out

    @property
    def side(self) -> int:
        """The side of the square that the network takes."""
        return self.design.side


@dataclass(frozen=True)
class Model:
    path: Path
    digest: str
    info: ModelInfo
    graph: bytes

    @property
    def name(self) -> str:
        return f"{self.path.stem} [{self.digest[:8]}]"


def shipped_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_SHIPPED.glob(f"*{SUFFIX}"))}


def load_model(name_or_file: str | Path) -> Model:
    shipped = shipped_models()
    path = shipped.get(str(name_or_file), Path(name_or_file))
    if not path.is_file():
        raise RootknotError(
            f"There is no model '{name_or_file}'. Give a file, or one of: {', '.join(shipped)}."
        )
    refuse_over(path, LIMIT_MB)
    content = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(content) as archive:  # reading checks each member's CRC
            if sum(member.file_size for member in archive.infolist()) > LIMIT_MB * 1e6:
                raise RootknotError(f"{path} unpacks to more than the limit of {LIMIT_MB} MB.")
            info, graph = archive.read(_INFO), archive.read(_GRAPH)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError) as error:
        raise RootknotError(f"{path} is damaged, or is not a rootknot model file.") from error
    model = Model(path, digest_of(path), ModelInfo.parse(info, path), graph)
    if path not in shipped.values():
        from rootknot.models.graph_check import is_self_contained  # onnx is slow to import

        if not is_self_contained(graph):
            raise RootknotError(
                f"The network in {path} cannot be run: it is damaged, or names other files."
            )
    return model


def save_model(path: Path, info: ModelInfo, graph: bytes) -> None:
    with atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_INFO), info.dump())
        archive.writestr(zipfile.ZipInfo(_GRAPH), graph)
