"""The stored outcome of an evaluation, and whether it lets a report drop 'provisional'."""

from pathlib import Path
from typing import Any

import numpy as np

from rootknot.analysis.ratings import RatingAgreement
from rootknot.assay import Assay
from rootknot.errors import RootknotError
from rootknot.evaluation.boxes import BoxScores
from rootknot.evaluation.counts import CountScores, PlantCount, count_scores
from rootknot.files import refuse_over
from rootknot.stored import Stored
from rootknot.thresholds import VALIDATION as LIMITS
from rootknot.traits.scale import Scale

FILE = "evaluation.json"


class Evaluation(Stored):
    model: str
    key: str  # of the model and its settings
    data: str  # what was measured, in words
    trait: str = "galls"  # what was compared
    rendered: bool
    independent: bool  # the truth did not begin as a model's boxes
    plants: int
    failed: int  # photos that the model could not count
    pairs: list[PlantCount]  # so that the classes can be compared on any scale
    counts: CountScores | None
    boxes: BoxScores | None
    ratings: RatingAgreement | None = None

    def shortfall(self, scale: Scale) -> str | None:
        """Says why this does not validate the model's classes on `scale`, if it does not."""
        if scale.trait != self.trait:
            return f"it checked {self.trait}, and this scale reads {scale.trait}"
        if self.rendered:
            return "its photos are rendered"
        if not self.independent:
            return "its boxes began as the model's own. Count without seeing them, and add --counts"
        grades = [both for plant in self.pairs if (both := plant.grades(scale))]
        if len(grades) < LIMITS.min_plants or not (counts := count_scores(self.pairs, scale)):
            return f"it has counts of {len(grades)} different plants, and needs {LIMITS.min_plants}"
        if self.failed > LIMITS.max_failed_share * self.plants:
            return f"the model failed on {self.failed} photos"
        needed = min(LIMITS.min_classes, len(scale.classes))
        if (spanned := len({true for true, _ in grades})) < needed:
            return f"its plants span {spanned} classes, and need to span {needed}"
        if (agreed := counts.same_class or 0) < LIMITS.min_same_class:
            return f"{agreed:.0%} of classes agree, under {LIMITS.min_same_class:.0%}"
        for resistant in sorted({grade.resistant for grade in scale.classes}):
            side = [true == model for true, model in grades if true.resistant == resistant]
            kind = "resistant" if resistant else "susceptible"
            if len(side) < LIMITS.min_plants_per_side:
                return f"it has {len(side)} {kind} plants, and needs {LIMITS.min_plants_per_side}"
            if np.mean(side) < LIMITS.min_same_class_per_side:
                return f"the class agrees for only {sum(side)} of its {len(side)} {kind} plants"
        if (concordance := counts.concordance or 0) < LIMITS.min_concordance:
            return f"the concordance is {concordance:.2f}, under {LIMITS.min_concordance}"
        return None

    @classmethod
    def from_version_1(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if counts := fields["counts"]:
            counts["mae"], counts["mae_pct"] = (
                counts.pop("mean_error"),
                counts.pop("mean_error_pct"),
            )
        del fields["classes"]
        return fields | {"independent": "the counts in" in fields["data"], "pairs": []}


def validation_sentence(path: Path, key: str, scale: Scale, assay: Assay) -> str:
    """Words a passed evaluation for a report. `path` is its folder, or the file in it."""
    file = path / FILE if path.is_dir() else path
    refuse_over(file, 10)
    evaluation = Evaluation.load(file)
    if evaluation.key != key:
        raise RootknotError(
            f"{file} was made with another model, working scale or release. Count without "
            "--validation, adding --replace, and run `rootknot evaluate` again."
        )
    if (shortfall := evaluation.shortfall(scale)) or not (
        counts := count_scores(evaluation.pairs, scale)
    ):
        raise RootknotError(f"{file} does not validate the model: {shortfall}.")
    theirs = "counts" if assay.graded.name == assay.name else "estimates"
    error = assay.wording.amount.format(f"{counts.mae:.1f}")
    return (
        f"The model was checked against the lab's own {theirs} of {evaluation.plants} plants: the "
        f"class agreed for {counts.same_class:.0%}, the mean error was {error}, and the bias "
        f"{counts.bias:+.1f}."
    )
