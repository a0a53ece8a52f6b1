"""The flag for galls that have grown together, so that no one can count them."""

from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import FUSED_GALLS
from rootknot.traits.flags import Flag, Withholds


def _is_fused(photo: ReviewedResult) -> bool:
    """Judges by the model's boxes, so that deleting the boxes on a lump cannot clear the flag."""
    if (found := photo.root_map) is None:
        return False
    limits, boxes, root = FUSED_GALLS, photo.model_boxes.xyxy, found.root.sum()
    galled = found.galled.sum() / root
    per_gall = galled / max(len(boxes), 1)
    if galled > limits.lumpy_share and per_gall > limits.lump_share:
        return True
    heavy = galled > limits.heavy_share or per_gall > limits.very_large_gall_share
    most = limits.max_unboxed_if_heavy if heavy else limits.max_unboxed
    return bool(galled > most and found.galled[~found.cells_under(boxes)].sum() / root > most)


FUSED = Flag(
    "fused",
    "Galls have grown together, so the count understates the disease.",
    Withholds.RESISTANT,
    _is_fused,
    heading="Photos with fused galls, whose counts are lower bounds",
    from_disease=True,
    title="fused galls",
    advice="Go by its galled share. Confirming leaves this flag: nobody can count fused galls.",
)
