"""JSON files that carry a format version."""

import json
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from rootknot.errors import RootknotError
from rootknot.files import atomically


class DamagedError(RootknotError):
    """A stored file no longer holds what rootknot wrote."""


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")


class Stored(Record):
    """A record in a file of its own. Older formats are migrated as they are read, in memory.

    Raise `VERSION` with any change of fields, and add a step from the older form.
    """

    VERSION: ClassVar[int] = 2

    @classmethod
    def from_version_1(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields

    def dump(self) -> bytes:
        return json.dumps({"format_version": self.VERSION, **self.model_dump(mode="json")}).encode()

    @classmethod
    def parse(cls, content: bytes, source: Path) -> Self:
        try:
            fields = json.loads(content)
            if (version := fields.pop("format_version")) > cls.VERSION:
                raise RootknotError(
                    f"{source} has format version {version}, from a newer rootknot. "
                    "Upgrade rootknot to open it."
                )
            return cls.model_validate(cls.from_version_1(fields) if version == 1 else fields)
        except ValidationError as error:
            raise DamagedError(f"{source} is damaged ({first_problem(error)}).") from error
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise DamagedError(f"{source} is damaged, or was not written by rootknot.") from error

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.parse(path.read_bytes(), path)

    def save(self, path: Path) -> None:
        with atomically(path) as file:
            file.write(self.dump())
