"""What an assay is: all that differs between counting galls and scoring mildew."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from rootknot.arrays import Array
from rootknot.detection.prediction import Prediction
from rootknot.detection.predictor import Detector
from rootknot.models.model_file import GallDesign, LeafDesign, Model
from rootknot.results.corrections import Edits
from rootknot.results.reviewed import ReviewedResult
from rootknot.simulation.scene import Renderer
from rootknot.training.recipe import Recipe
from rootknot.traits.flags import CULTIVAR_FLAGS, IDENTITY_FLAGS, TRIAL_FLAGS, Flag, split
from rootknot.traits.trait import Trait


@dataclass(frozen=True)
class Ranking:
    """A trait whose full statistics stand in the cultivar table, and their column names."""

    trait: str
    mean_column: str
    prefix: str = ""
    uncorrected: str | None = None  # the trait that it was before review


@dataclass(frozen=True)
class Wording:
    counted: str  # what was counted, as a methods paragraph begins
    network: str
    caveat: str  # what every report says until a lab has validated the model
    in_controls: Callable[[pd.DataFrame], str]  # what uninoculated plants show
    amount: str  # of the graded trait, with {} for its number
    diseased: str
    measured: str = ""  # a further sentence for the methods


@dataclass(frozen=True)
class Assay:
    name: str  # also that of its shipped model, its count, and its table of boxes
    command: str
    design: type[GallDesign | LeafDesign]
    classes: Sequence[str]
    detector: Detector
    nothing_found: Flag  # raised on a photo with nothing in it to count on
    zero_is_a_count: bool  # a clean root has no gall, but a photo without a leaf has nothing
    traits: Sequence[Trait]  # in the order of their columns
    flags: Sequence[Flag]
    rankings: Sequence[Ranking]  # the first is of the graded trait
    finding: str  # the plant column that sums a plant up in a word, where it has no class
    scale: Path | None  # the default rating scale; without this or the user's there are no classes
    index: str  # the column of a class's number
    wording: Wording
    # These import torch or the renderer, so only when they are called.
    recipe: Callable[[], Recipe]
    renderer: Callable[[], Renderer]
    heat_map: Callable[[Model, Array], Array]

    @cached_property
    def trait_named(self) -> dict[str, Trait]:
        return {trait.name: trait for trait in self.traits}

    @property
    def graded(self) -> Trait:
        """What cultivars are ranked by, and an inoculation is judged by."""
        return self.trait_named[self.rankings[0].trait]

    @cached_property
    def flag_named(self) -> dict[str, Flag]:
        """Every flag that a photo or plant can carry, in the order in which they are listed."""
        listed = [self.nothing_found, *IDENTITY_FLAGS, *self.flags, *TRIAL_FLAGS]
        return {flag.name: flag for flag in listed}

    @property
    def has_dates(self) -> bool:
        """Whether a plant survives its scoring, and can be scored again."""
        return any(trait.audpc for trait in self.traits if not trait.in_sheet)

    def joined(self, flags: Iterable[str]) -> str:
        """Spells flags for a table. One that the assay does not list is an error."""
        return ";".join(sorted(set(flags), key=list(self.flag_named).index))

    def flags_in(self, cell: str) -> list[Flag]:
        """The flags that a cell of any table spells, each once."""
        known = {flag.name: flag for flag in CULTIVAR_FLAGS} | self.flag_named
        return [known[name] for name in dict.fromkeys(split(cell))]

    def in_words(self, cell: str) -> str:
        return ", ".join(flag.label for flag in self.flags_in(cell))

    def with_traits(self, more: Sequence[Trait]) -> "Assay":
        return replace(self, traits=[*self.traits, *more])

    def reviewed(
        self, prediction: Prediction, classes: Sequence[str], edits: Edits | None = None
    ) -> ReviewedResult:
        """Settles whether the model, and then the user, found anything to count on."""
        is_empty = self.nothing_found.on_photo
        assert is_empty is not None
        found = not is_empty(ReviewedResult(prediction, classes))
        photo = ReviewedResult(prediction, classes, edits, model_found=found)
        return replace(photo, empty=is_empty(photo) if edits else not found)

    def flags_of(self, photo: ReviewedResult) -> set[str]:
        raised = {flag.name for flag in self.flags if flag.on_photo and flag.on_photo(photo)}
        if verdicts := photo.prediction.verdicts:
            raised |= set(verdicts.flags) - {self.nothing_found.name}
        if photo.state == "confirmed":
            raised = {name for name in raised if not self.flag_named[name].until_confirmed}
        if photo.state == "excluded":
            return raised | {"excluded"}
        return raised | {self.nothing_found.name} if photo.empty else raised

    def values_of(self, photo: ReviewedResult) -> dict[str, Any]:
        """The measured traits of a photo, with None for the unknown ones."""
        values = {trait.name: trait.measure(photo) for trait in self.traits if trait.measure}
        verdicts = photo.prediction.verdicts
        return values | verdicts.values if verdicts and photo.model_found else values

    def with_derived(self, table: pd.DataFrame, of_plants: bool) -> pd.DataFrame:
        """Adds the derived traits to a table of photos or plants. x / 0 is unknown."""
        for trait in self.traits:
            if trait.derive and (trait.of_plants if of_plants else trait.of_photos):
                table[trait.name] = trait.derive(table).replace(float("inf"), float("nan"))
        return table
