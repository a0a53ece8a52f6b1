"""How far the nematode multiplied, from the eggs that a lab counts by hand."""

from functools import partial

from rootknot.traits.trait import LOG, Column, Trait

_if_given = partial(Trait, of_photos=False, optional=True, transform=LOG)

EGGS = _if_given("eggs", Column("Eggs", "From the sheet", "count", 0), in_sheet="eggs", main=True)
EGG_MASSES = _if_given(
    "egg_masses",
    Column("Egg masses", "From the sheet", "count", 1),
    in_sheet="egg_masses",
    main=True,
)
INOCULUM = _if_given(
    "inoculum",
    Column("Inoculum, Pi", "From the sheet", "count", 0),
    in_sheet="inoculum",
    transform=None,
)
EGGS_PER_GRAM = _if_given(
    "eggs_per_gram",
    Column("Eggs per gram of root", "Eggs over the sheet's root weight", "1/g", 1),
    derive=lambda plants: plants["eggs"] / plants["root_weight"],
    main=True,
)
REPRODUCTION_FACTOR = _if_given(
    "reproduction_factor",
    Column("Reproduction factor", "Eggs over inoculum; above 1 the nematode multiplies", "", 3),
    derive=lambda plants: plants["reproduction_factor"].fillna(plants["eggs"] / plants["inoculum"]),
    in_sheet="reproduction_factor",
    main=True,
)
