"""A rating scale: classes with inclusive upper bounds on one trait."""

import tomllib
from itertools import pairwise
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError, model_validator

from rootknot.errors import RootknotError
from rootknot.files import refuse_over
from rootknot.stored import Record, first_problem
from rootknot.traits.trait import Trait

LIMIT_MB = 1
PERCENT_OF_CHECK = "percent_of_check"


class Grade(Record):
    index: int = Field(ge=0)
    name: str = Field(min_length=1)
    up_to: float | None = None
    resistant: bool  # such a class is withheld where the count may be too low


class Scale(Record):
    name: str
    source: str
    trait: str  # one that its assay compares cultivars by, or PERCENT_OF_CHECK
    # The susceptible check must have more galls than the first, or more severity than the second.
    failed_inoculation_galls: float = 30
    failed_inoculation_pct: float = 10
    # Above the first, a resistant class is flagged. Above both, it is withheld.
    max_reproduction_factor: float = 1
    max_eggs_percent_of_check: float = 25
    classes: list[Grade] = Field(min_length=2)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        bounds = [grade.up_to for grade in self.classes[:-1] if grade.up_to is not None]
        if len(bounds) < len(self.classes) - 1 or self.classes[-1].up_to is not None:
            raise ValueError("every class but the last needs an `up_to`, and the last has none")
        for values in (bounds, [float(grade.index) for grade in self.classes]):
            if any(a >= b for a, b in pairwise(values)):
                raise ValueError("`index` and `up_to` must rise from each class to the next")
        return self

    def failed_inoculation(self, graded: Trait) -> float:
        in_percent = graded.column.unit == "%"
        return self.failed_inoculation_pct if in_percent else self.failed_inoculation_galls

    def grade(self, value: float) -> Grade:
        # The allowance is for arithmetic alone: 100 * 0.07 is a little over 7.
        return next(g for g in self.classes if g.up_to is None or value <= g.up_to + 1e-9)


def load_scale(path: Path) -> Scale:
    refuse_over(path, LIMIT_MB)
    try:
        return Scale.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise RootknotError(f"The scale {path} is not valid: {first_problem(error)}.") from error
    except (ValueError, RecursionError) as error:
        raise RootknotError(f"The scale {path} is not a UTF-8 TOML file: {error}.") from error
