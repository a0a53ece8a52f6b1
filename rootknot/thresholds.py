"""Every threshold that decides a count, a flag or a class, with its reason.

`DETECTION` and `TAGS` shape what is stored, so a change to them detects every photo again. The
others are applied to stored predictions each time that a report is made.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Detection:
    # Fainter boxes are too many to store, and too rarely real to offer in review.
    min_confidence: float = 0.1
    # Two boxes that overlap this much are one object. Galls in a chain overlap less.
    same_iou: float = 0.4
    # Leaves lie over each other more than galls do.
    same_leaf_iou: float = 0.45
    # Photos are resized so that the typical root is this many pixels wide, as in training.
    root_width_px: float = 5.0
    # Thinner roots hide small galls, so they earn more pixels than a usual photo has.
    thinnest_root_px: float = 2.6
    # A root that is so far swollen has no thin parts left, and shrinking it by its width would
    # leave its galls as specks. It may stay that wide, in a photo of up to that side.
    swollen_share: float = 0.25
    swollen_width_px: float = 12
    swollen_side_px: int = 1400
    # A cell holds root where that is likelier than not.
    min_presence: float = 0.5
    sure_presence: float = 0.9
    # Lower shares of a cell are the network's noise on bare background and on healthy root.
    min_root_share: float = 0.15
    min_gall_share: float = 0.25


@dataclass(frozen=True)
class RootPresence:
    """When a map shows a root. Lengths are in root widths."""

    # A seedling has more root that the model is sure of. Creases and most leaves have less.
    min_sure_length: float = 50
    # In a photo this green, stalks and veins give more, amid much that the model is unsure of.
    leafy_share: float = 0.2
    min_sure_length_among_leaves: float = 500
    min_sure_share_among_leaves: float = 1 / 3
    # Veins are also thin. A root is surer than they are, or fills its cells better.
    min_sure_or_full_among_leaves: float = 0.7

    # A model of three maps says nothing of how sure it is, so its longest piece is judged.
    # Threads, creases and cracks give shorter scraps.
    min_length: float = 300
    # A close-up shows little length, but fills its cells as no scrap does.
    solid_share: float = 0.75
    min_length_if_solid: float = 60
    # Veins give a long but faint net.
    min_length_among_leaves: float = 1000
    min_share_among_leaves: float = 0.6


@dataclass(frozen=True)
class PhotoQuality:
    # Fine over coarse detail. Below it, a blur has wiped out small galls.
    min_sharpness: float = 0.62
    # The root's highlights, of 255. Below it, sensor noise drowns the shading of a gall.
    min_brightness: float = 50
    # The share of the root that is pure white. Glints alone stay well under it.
    max_burnt: float = 0.35
    # On thinner roots, or in smaller photos, a small gall is a pixel or two.
    min_root_width_px: float = 2
    min_megapixels: float = 0.5
    # The share of the root that lies in mats, where galls hide under other roots.
    max_matted: float = 0.45
    # How many root widths touch the frame. A stem and a few tips may.
    max_at_border: float = 22


@dataclass(frozen=True)
class Unfamiliar:
    """When the model hesitates so much that its count says little."""

    # A box this near the threshold could as well be on its other side.
    margin: float = 0.15
    # On well counted renders, such boxes are mostly under half as many as the counted ones.
    max_per_counted: float = 0.8
    # Any large root has a few, on kinks and crossings.
    min_boxes: int = 10
    # Review lifts the flag once so few are left. With more, many classes were still wrong.
    max_unjudged: int = 5


@dataclass(frozen=True)
class FusedGalls:
    """When swelling is more than the boxes account for. Shares are of the root's area."""

    # The necks and faint galls of a countable root stay under this share outside the boxes.
    max_unboxed: float = 0.07
    # Less is allowed where the root is heavily galled, or its galls are very large.
    max_unboxed_if_heavy: float = 0.035
    heavy_share: float = 0.2
    very_large_gall_share: float = 0.01
    # A few boxes that hold much of the root are lumps of many galls.
    lumpy_share: float = 0.15
    lump_share: float = 0.0035


@dataclass(frozen=True)
class Severity:
    # A box that overlaps a measured one this much is that leaf, though the user resized it.
    same_leaf_iou: float = 0.5
    # A leaf fills about two thirds of its box. Under this share, no leaf was outlined in it.
    min_leaf_in_box: float = 0.1


@dataclass(frozen=True)
class Tags:
    # How far a scale may differ by direction or place. Its middle is then within 2% of both ends.
    max_uneven: float = 0.04


@dataclass(frozen=True)
class Analysis:
    # Of its treatment's median area. So stunted a root has few galls for want of root.
    small_root_share: float = 1 / 3
    # The usual level of tests, and of intervals.
    alpha: float = 0.05
    # Past this many cultivars, letters stop helping a reader.
    max_entries_for_letters: int = 36
    # Trials whose residual variances differ by more than this factor combine poorly.
    max_variance_ratio: float = 4


@dataclass(frozen=True)
class Ratings:
    """When a lab's ratings by eye are enough to predict those of other plants."""

    # With fewer plants or steps, agreement on held-out plants is mostly chance.
    min_plants: int = 15
    min_steps: int = 3
    # Of Spearman's correlation and weighted kappa. Two careful raters reach more.
    min_agreement: float = 0.7


@dataclass(frozen=True)
class Validation:
    """What a lab's own counts must show before a report drops 'provisional'."""

    # Fewer plants, or fewer classes, cannot show that the classes can be told apart.
    min_plants: int = 20
    min_classes: int = 3
    min_same_class: float = 0.8
    # Clean roots are easy, so resistant and susceptible plants must each agree by themselves.
    min_plants_per_side: int = 3
    min_same_class_per_side: float = 2 / 3
    # Wide classes can agree while the counts do not.
    min_concordance: float = 0.8
    # With more failed photos, those that could be counted flatter the model.
    max_failed_share: float = 0.1


@dataclass(frozen=True)
class UnclearLabels:
    """When a model's boxes settle what a label file leaves open."""

    # A label is on an object if a candidate overlaps it this much. Misplaced ones seldom are.
    min_iou: float = 0.3
    # The right way up has so many times the hits of the other, on at least this share of labels.
    min_lead: float = 2
    min_share: float = 0.2
    # A root with more detections is past the resistant classes, which false galls rarely reach.
    max_on_clean: int = 10


@dataclass(frozen=True)
class Review:
    # Candidates this far under the model's threshold are shown, to be accepted with a click.
    faint_margin: float = 0.25
    # A candidate's odds of being a gall are even at this much above the threshold, and grow
    # e-fold with each such step. Fitted on rendered plants with up to 30 galls.
    even_odds_above: float = 0.06
    odds_step: float = 0.075
    # A photo's look, such as its crumbs, moves the log odds of all its boxes: by about so much.
    odds_spread: float = 0.8
    # A class is settled once the boxes that nobody has judged change it less often than this.
    max_risk: float = 0.05


DETECTION = Detection()
ROOT_PRESENCE = RootPresence()
PHOTO_QUALITY = PhotoQuality()
UNFAMILIAR = Unfamiliar()
FUSED_GALLS = FusedGalls()
SEVERITY = Severity()
TAGS = Tags()
ANALYSIS = Analysis()
RATINGS = Ratings()
VALIDATION = Validation()
UNCLEAR_LABELS = UnclearLabels()
REVIEW = Review()
