"""Root-knot galls on washed roots."""

from pathlib import Path

import pandas as pd

from rootknot.arrays import Array
from rootknot.assay import Assay, Ranking, Wording
from rootknot.detection.tiled import predict_tiled
from rootknot.models.model_file import GallDesign, Model
from rootknot.simulation.scene import Renderer
from rootknot.training.recipe import Recipe
from rootknot.traits import gall_count, gall_density, real_size, reproduction, root_area
from rootknot.traits.from_sheet import ROOT_WEIGHT
from rootknot.traits.fused import FUSED
from rootknot.traits.galled_area import GALLED_AREA
from rootknot.traits.no_root import NO_ROOT
from rootknot.traits.photo_quality import QUALITY_FLAGS, WORKING_SCALE
from rootknot.traits.root_length import ROOT_LENGTH
from rootknot.traits.unfamiliar import UNFAMILIAR


def _in_controls(plants: pd.DataFrame) -> str:
    return (
        f"They average {plants['galls'].mean():.1f} galls, with at most {plants['galls'].max():g}"
    )


def _recipe() -> Recipe:
    from rootknot.training.gall_recipe import GallRecipe

    return GallRecipe()


def _renderer() -> Renderer:
    from rootknot.simulation.roots import any_plant

    return any_plant


def _heat_map(model: Model, rgb: Array) -> Array:
    from rootknot.detection.heat_maps import tiled_heat

    return tiled_heat(model, rgb)


GALLS = Assay(
    name="galls",
    command="count",
    design=GallDesign,
    classes=["gall"],
    detector=predict_tiled,
    nothing_found=NO_ROOT,
    zero_is_a_count=True,
    traits=[
        gall_count.GALLS,
        gall_count.MODEL_GALLS,
        GALLED_AREA,
        gall_count.MEDIAN_GALL,
        root_area.ROOT_AREA,
        root_area.ROOT_SHARE,
        ROOT_LENGTH,
        gall_density.GALLS_PER_LENGTH,
        *real_size.TRAITS,
        WORKING_SCALE,
        ROOT_WEIGHT,
        gall_density.GALLS_PER_GRAM,
        reproduction.EGG_MASSES,
        reproduction.EGGS,
        reproduction.EGGS_PER_GRAM,
        reproduction.INOCULUM,
        reproduction.REPRODUCTION_FACTOR,
    ],
    flags=[*QUALITY_FLAGS, UNFAMILIAR, FUSED, root_area.SMALL_ROOT, real_size.NO_SCALE],
    rankings=[Ranking("galls", "mean_galls", uncorrected="model_galls")],
    finding="resistance",
    scale=Path(__file__).with_name("gall_index.toml"),
    index="gall_index",
    wording=Wording(
        counted="Galls visible in photographs of the washed roots",
        network="YOLOv5s-CMS",
        caveat="Classes are provisional: this model has not been checked against your own counts "
        "(see `rootknot evaluate`).",
        in_controls=_in_controls,
        amount="{} galls",
        diseased="galled",
    ),
    recipe=_recipe,
    renderer=_renderer,
    heat_map=_heat_map,
)
