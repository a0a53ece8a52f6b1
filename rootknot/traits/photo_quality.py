"""Flags for a poor photo of a root, and the factor by which it was resized."""

from collections.abc import Callable

from rootknot.detection.prediction import Prediction, RootEvidence
from rootknot.results.reviewed import ReviewedResult
from rootknot.thresholds import PHOTO_QUALITY as LIMITS
from rootknot.traits.flags import Flag, Withholds
from rootknot.traits.trait import Column, Trait


def _flag(
    name: str,
    title: str,
    meaning: str,
    retake: str,
    withholds: Withholds,
    rule: Callable[[RootEvidence, Prediction], bool],
) -> Flag:
    def on_photo(photo: ReviewedResult) -> bool:
        root = photo.prediction.root
        return photo.model_found and root is not None and rule(root, photo.prediction)

    # Where the count may be off either way, the model is in doubt. Else galls are out of sight.
    doubts_model = withholds is Withholds.ANY
    hidden = "Confirming leaves this flag: nobody can count the galls that are out of sight."
    return Flag(
        name,
        meaning,
        withholds,
        on_photo,
        heading=f"Photos flagged '{title}'",
        title=title,
        until_confirmed=doubts_model,
        advice=f"Take the photo again {retake}"
        + (", or correct and confirm it in review." if doubts_model else f". {hidden}"),
    )


QUALITY_FLAGS = [
    _flag(
        "blurred",
        "blurred",
        "The root is out of focus or shaken.",
        "from a stand",
        Withholds.ANY,
        lambda root, _: root.quality.sharpness < LIMITS.min_sharpness,
    ),
    _flag(
        "underexposed",
        "too dark",
        "The root is too dark to judge.",
        "with more light",
        Withholds.ANY,
        lambda root, _: root.quality.brightness < LIMITS.min_brightness,
    ),
    _flag(
        "overexposed",
        "too bright",
        "Much of the root is burnt out to white.",
        "with less light",
        Withholds.ANY,
        lambda root, _: root.quality.burnt > LIMITS.max_burnt,
    ),
    _flag(
        "too_small",
        "too few pixels",
        "The roots are too few pixels wide to show small galls.",
        "from nearer",
        Withholds.ANY,
        lambda root, photo: (
            root.width_px < LIMITS.min_root_width_px
            or photo.width * photo.height < LIMITS.min_megapixels * 1e6
        ),
    ),
    _flag(
        "tangled",
        "tangled",
        "Much of the root is matted, and hides galls.",
        "with the roots spread out",
        Withholds.RESISTANT,
        lambda root, _: root.quality.matted > LIMITS.max_matted,
    ),
    _flag(
        "cut_off",
        "cut off",
        "The root runs out of the frame.",
        "with the whole root in it",
        Withholds.RESISTANT,
        lambda root, _: root.quality.at_border > LIMITS.max_at_border,
    ),
]
WORKING_SCALE = Trait(
    "working_scale",
    Column("Working scale", "The factor by which the photo was resized", "×", 3),
    lambda photo: photo.prediction.resize_factor,
    of_plants=False,
)
