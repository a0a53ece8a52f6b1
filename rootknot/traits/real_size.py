"""Sizes in real units, for photos whose scale a tag or the user gives."""

from rootknot.results.reviewed import ReviewedResult
from rootknot.traits.flags import Flag
from rootknot.traits.gall_count import MEDIAN_GALL
from rootknot.traits.root_length import ROOT_LENGTH
from rootknot.traits.trait import LOG, Column, Trait


def _in_units(photo: ReviewedResult, in_pixels: Trait, millimetres: float) -> float | None:
    assert in_pixels.measure is not None
    pixels, scale = in_pixels.measure(photo), photo.prediction.pixels_per_mm
    return pixels / scale / millimetres if pixels is not None and scale else None


TRAITS = [
    Trait(
        "root_length_cm",
        Column("Root length", "The length in pixels, by the photo's scale", "cm", 1),
        lambda photo: _in_units(photo, ROOT_LENGTH, 10),
        transform=LOG,
        optional=True,
    ),
    Trait(
        "galls_per_metre",
        Column("Galls per metre of root", "Galls over root length", "1/m", 1),
        derive=lambda table: 100 * table["galls"] / table["root_length_cm"],
        transform=LOG,
        of_disease=True,
        optional=True,
    ),
    Trait(
        "median_gall_mm",
        Column("Gall size", "The size in pixels, by the photo's scale", "mm", 2),
        lambda photo: _in_units(photo, MEDIAN_GALL, 1),
        weighted_by="galls",
        transform=LOG,
        optional=True,
    ),
    Trait(
        "pixels_per_mm",
        Column("The photo's scale", "From its tag, or else --pixels-per-mm", "pixels/mm", 2),
        lambda photo: photo.prediction.pixels_per_mm,
        weighted_by="root_area_px",
        optional=True,
    ),
]
NO_SCALE = Flag(
    "no_scale",
    "Its tag is tilted or partly hidden, so it has no sizes in millimetres.",
    on_photo=lambda photo: photo.prediction.tagged and photo.prediction.pixels_per_mm is None,
    heading="Photos whose tag gives no scale",
    advice="Take the photo again from straight above, with the whole tag flat beside the root.",
)
