"""The length of the root system."""

from rootknot.results.reviewed import ReviewedResult
from rootknot.traits.trait import LOG, Column, Trait


def _length(photo: ReviewedResult) -> float | None:
    if (found := photo.root_map) is None or found.length is None:
        return None
    return float(found.length.sum()) * found.cell_px


ROOT_LENGTH = Trait(
    "root_length_px",
    Column("Root length", "From the model's map of all roots, without the stem", "pixels", 0),
    _length,
    transform=LOG,
)
