"""What stands for a photo: its stored result, and the user's corrections."""

from dataclasses import dataclass

from rootknot.detection.boxes import Detections
from rootknot.pipeline.trial_file import Entry
from rootknot.results.corrections import Edits, current_edits
from rootknot.results.result import PhotoResult
from rootknot.results.store import Store


@dataclass(frozen=True)
class Standing:
    """One photo's result together with the user's corrections."""

    result: PhotoResult
    edits: Edits | None  # None if it was never reviewed
    revision: int

    @property
    def boxes(self) -> Detections:
        return self.result.counted if self.edits is None else self.edits.detections

    @property
    def state(self) -> str:
        return "" if self.edits is None else self.edits.state

    @property
    def lacking(self) -> str | None:
        """The flag of a photo with nothing in it to count on."""
        if self.result.root is None:
            return None if len(self.boxes) else "no_leaf"
        # Only galls that the user drew and confirmed overrule the model: a keystroke makes no 0.
        return None if self.state == "confirmed" and len(self.boxes) else self.result.lacking

    @property
    def count(self) -> int | None:
        return None if self.lacking or self.state == "excluded" else len(self.boxes)


def standing_of(store: Store, key: str, entry: Entry) -> Standing | None:
    """None for a photo without a result."""
    if entry.digest is None or (result := store.result(entry.digest, key)) is None:
        return None
    if (correction := store.correction(entry.digest)) is None:
        return Standing(result, None, 0)
    return Standing(result, current_edits(correction, result.counted, key), correction.revision)
