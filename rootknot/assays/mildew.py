"""Downy and powdery mildew on leaves."""

import pandas as pd

from rootknot.arrays import Array
from rootknot.assay import Assay, Ranking, Wording
from rootknot.detection.lesions import predict_leaves
from rootknot.models.model_file import LeafDesign, Model
from rootknot.simulation.scene import Renderer
from rootknot.training.recipe import Recipe
from rootknot.traits import leaf_counts
from rootknot.traits.leaf_counts import LEAF_CLASSES, MILDEWS
from rootknot.traits.severity import SEVERITY, UNMEASURED


def _in_controls(plants: pd.DataFrame) -> str:
    return f"{plants[MILDEWS].sum().sum() / plants['leaves'].sum():.0%} of their leaves show mildew"


def _recipe() -> Recipe:
    from rootknot.training.leaf_recipe import LeafRecipe

    return LeafRecipe()


def _renderer() -> Renderer:
    from rootknot.simulation.leaves import any_leaves

    return any_leaves


def _heat_map(model: Model, rgb: Array) -> Array:
    from rootknot.detection.heat_maps import whole_heat

    return whole_heat(model, rgb)


MILDEW = Assay(
    name="leaves",
    command="leaves",
    design=LeafDesign,
    classes=LEAF_CLASSES,
    detector=predict_leaves,
    nothing_found=leaf_counts.NO_LEAF,
    zero_is_a_count=False,
    traits=[
        SEVERITY,
        *leaf_counts.INCIDENCE,
        leaf_counts.MAIN_FINDING,
        leaf_counts.LEAVES,
        *leaf_counts.BY_CLASS,
        *leaf_counts.UNCORRECTED,
    ],
    flags=[UNMEASURED],
    rankings=[
        Ranking(SEVERITY.name, SEVERITY.name),
        *(Ranking(f"{name}_pct", f"{name}_pct", f"{name}_") for name in MILDEWS),
    ],
    finding="main_finding",
    scale=None,
    index="severity_index",
    wording=Wording(
        counted="Healthy, mildewed and otherwise damaged leaves in photographs",
        network="DM-YOLO",
        caveat="Severity includes any leaf spot, and has not been checked against your own "
        "estimates. Other spots can be taken for mildew: compare cultivars, do not diagnose.",
        measured="Severity was the share of each leaf's area with symptoms, from a U-Net.",
        in_controls=_in_controls,
        amount="{}% severity",
        diseased="diseased",
    ),
    recipe=_recipe,
    renderer=_renderer,
    heat_map=_heat_map,
)
