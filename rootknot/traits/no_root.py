"""The flag for a photo without a root, which must never pass for a root without galls."""

from rootknot.detection.prediction import RootEvidence
from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import ROOT_PRESENCE
from rootknot.traits.flags import Flag


def _shows_a_root(root: RootEvidence) -> bool:
    limits, seen, sure = ROOT_PRESENCE, root.quality, root.sureness
    if sure and seen.green > limits.leafy_share:
        clear = sure.share >= limits.min_sure_share_among_leaves
        clear &= max(sure.share, seen.fullest) >= limits.min_sure_or_full_among_leaves
        return clear and sure.length >= limits.min_sure_length_among_leaves
    if sure:
        return sure.length >= limits.min_sure_length
    if seen.fullest > limits.solid_share:
        return seen.longest_piece >= limits.min_length_if_solid
    if seen.green > limits.leafy_share:
        stout = seen.fullest >= limits.min_share_among_leaves
        return stout and seen.longest_piece >= limits.min_length_among_leaves
    return seen.longest_piece >= limits.min_length


def _is_rootless(photo: ReviewedResult) -> bool:
    # Only galls that the user drew and confirmed overrule the model: a keystroke makes no 0.
    if photo.state == "confirmed" and len(photo.boxes):
        return False
    if verdicts := photo.prediction.verdicts:
        return NO_ROOT.name in verdicts.flags
    return photo.prediction.root is None or not _shows_a_root(photo.prediction.root)


NO_ROOT = Flag(
    "no_root",
    "No root was found in the photo.",
    on_photo=_is_rootless,
    heading="Photos with no root in them, and no count",
    advice="Take the photo again. If it does show a root, box its galls in review and confirm it.",
)
