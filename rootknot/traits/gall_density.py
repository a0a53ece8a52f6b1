"""Galls for the amount of root, which is fair to plants of different size."""

from rootknot.traits.trait import LOG, Column, Trait

GALLS_PER_GRAM = Trait(
    "galls_per_gram",
    Column("Galls per gram of root", "Galls over the sheet's root weight", "1/g", 1),
    derive=lambda plants: plants["galls"] / plants["root_weight"],
    of_photos=False,
    transform=LOG,
    of_disease=True,
)
GALLS_PER_LENGTH = Trait(
    "galls_per_10000_px",
    Column("Galls per length of root", "Galls over root length", "1/10,000 pixels", 1),
    derive=lambda table: 10_000 * table["galls"] / table["root_length_px"],
    transform=LOG,
    of_disease=True,
)
