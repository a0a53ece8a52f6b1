"""The stored outcome of an evaluation, and whether it lets a report drop 'provisional'."""

from pathlib import Path

from rootknot.errors import RootknotError
from rootknot.evaluation.boxes import BoxScores
from rootknot.evaluation.counts import CountScores
from rootknot.files import refuse_over
from rootknot.stored import Stored

FILE = "evaluation.json"
_FEWEST_PLANTS, _LEAST_AGREEMENT, _FEWEST_CLASSES = 20, 0.8, 3


class Evaluation(Stored):
    model: str
    key: str  # of the model and its settings
    data: str  # what was measured, in words
    rendered: bool
    plants: int
    classes: int  # how many classes of the scale the true counts span
    failed: int  # photos that the model could not count
    counts: CountScores | None
    boxes: BoxScores | None

    @property
    def shortfall(self) -> str | None:
        """Why this does not validate the model, if it does not."""
        if self.rendered:
            return "its photos are rendered"
        if self.counts is None or self.plants < _FEWEST_PLANTS:
            return f"it has {self.plants} plants, and needs {_FEWEST_PLANTS}"
        if self.failed > self.plants / 10:  # the plants that it could count would flatter it
            return f"the model failed on {self.failed} photos"
        if self.classes < _FEWEST_CLASSES:
            return f"its plants span {self.classes} classes, and need to span {_FEWEST_CLASSES}"
        if (agreed := self.counts.same_class or 0) < _LEAST_AGREEMENT:
            return f"{agreed:.0%} of classes agree, under {_LEAST_AGREEMENT:.0%}"
        return None


def validation_sentence(path: Path, key: str) -> str:
    """For the report. `path` is the folder that `rootknot evaluate` wrote, or the file in it."""
    file = path / FILE if path.is_dir() else path
    refuse_over(file, 1)
    evaluation = Evaluation.load(file)
    if evaluation.key != key:
        raise RootknotError(f"{file} was made with another model, working scale or release.")
    if (shortfall := evaluation.shortfall) or not (counts := evaluation.counts):
        raise RootknotError(f"{file} does not validate the model: {shortfall}.")
    return (
        f"The model was checked against the lab's own counts of {evaluation.plants} plants: the "
        f"class agreed for {counts.same_class:.0%}, the mean error was {counts.mean_error:.1f} "
        f"galls, and the bias {counts.bias:+.1f}."
    )
