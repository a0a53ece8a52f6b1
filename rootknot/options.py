"""The user's choices for a command, as they travel from the front ends to the steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypedDict

from rootknot.errors import RootknotError

AnyPath = str | PathLike[str]
Columns = Mapping[str, str | Sequence[str]]  # the header, or headers, of each role
PhotoAggregation = Literal["pieces", "views"]
IdSource = Literal["name", "barcode"]
OnNotes = Callable[[list[str]], None]


def unheard(notes: list[str]) -> None:
    """Drops the notes."""


def as_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def as_paths(paths: AnyPath | Sequence[AnyPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(p) for p in paths]


def as_texts(texts: str | Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


@dataclass(frozen=True, kw_only=True)
class TrialOptions:
    """How to tell who is on each photo, and what the trial's design is."""

    sheet: Path | None = None
    columns: Columns = field(default_factory=dict)
    encoding: str | None = None
    distinct: Sequence[str] = ()  # names that only look like another's spelling
    traits: Sequence[str] = ()  # headers
    rating: str | None = None  # a header
    check: str | None = None
    control: str | None = None
    untreated: str | None = None
    several: PhotoAggregation | None = None
    id_from: IdSource = "name"
    pixels_per_mm: float | None = None

    def __post_init__(self) -> None:
        if self.pixels_per_mm is not None and not 0.1 <= self.pixels_per_mm <= 10_000:
            raise RootknotError("--pixels-per-mm must be from 0.1 to 10,000.")
        if self.id_from not in ("name", "barcode") or self.several not in (None, "pieces", "views"):
            raise RootknotError("id_from is name or barcode, and several is pieces or views.")
        if self.sheet is None and (self.columns or self.encoding or self.traits or self.rating):
            raise RootknotError(
                "--column, --encoding, --trait and --rating describe a sheet. "
                "Give one with --sheet."
            )


class CountKeywords(TypedDict, total=False):
    """The options of `count` and `leaves`, as a program gives them."""

    sheet: AnyPath | None
    columns: Columns | None
    encoding: str | None
    distinct: str | Sequence[str] | None
    traits: str | Sequence[str] | None
    rating: str | None
    check: str | None
    control: str | None
    untreated: str | None
    several: PhotoAggregation | None
    id_from: IdSource
    pixels_per_mm: float | None
    scale: AnyPath | None
    validation: AnyPath | None
    model: AnyPath | None
    device: str
    working_scale: float | None
    overlays: bool
    replace: bool


@dataclass(frozen=True, kw_only=True)
class CountOptions(TrialOptions):
    paths: Sequence[Path]
    out: Path | None = None
    scale: Path | None = None
    validation: Path | None = None
    model: AnyPath | None = None
    device: str = "auto"
    working_scale: float | None = None
    overlays: bool = True
    replace: bool = False

    @classmethod
    def of(
        cls, paths: AnyPath | Sequence[AnyPath], out: AnyPath | None, keywords: CountKeywords
    ) -> Self:
        given: dict[str, Any] = {name: v for name, v in keywords.items() if v is not None}
        given |= {n: Path(given[n]) for n in given.keys() & {"sheet", "scale", "validation"}}
        given |= {n: as_texts(given[n]) for n in given.keys() & {"distinct", "traits"}}
        if not (photos := as_paths(paths)):
            raise RootknotError("Give photos, or a folder of them.")
        return cls(paths=photos, out=as_path(out), **given)

    def decisive(self) -> dict[str, list[str]]:
        """The options that were given and that shape the results, as they are typed."""
        roles = [f"{r}={h}" for r, headers in self.columns.items() for h in as_texts(headers)]
        repeated = {"column": roles, "trait": self.traits, "distinct": self.distinct}
        single = {
            "sheet": self.sheet,
            "encoding": self.encoding,
            "rating": self.rating,
            "check": self.check,
            "control": self.control,
            "untreated": self.untreated,
            "several": self.several,
            "id-from": self.id_from if self.id_from != "name" else None,
            "pixels-per-mm": self.pixels_per_mm,
            "scale": self.scale,
            "validation": self.validation,
            "model": self.model,
            "working-scale": self.working_scale,
        }
        given = {name: [str(value)] for name, value in single.items() if value is not None}
        return given | {name: list(values) for name, values in repeated.items() if values}
