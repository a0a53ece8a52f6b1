"""The assays. This is the only package that tells one from another."""

from collections.abc import Collection, Sequence

from rootknot.assay import Assay
from rootknot.assays.galls import GALLS
from rootknot.assays.mildew import MILDEW
from rootknot.errors import RootknotError
from rootknot.models.model_file import Model, load_model
from rootknot.options import AnyPath
from rootknot.traits.leaf_counts import MILDEWS

__all__ = ["ASSAYS", "GALLS", "MILDEW", "assay_for_labels", "assay_of", "model_for"]
ASSAYS = {assay.name: assay for assay in (GALLS, MILDEW)}


def assay_of(model: Model) -> Assay:
    return next(assay for assay in ASSAYS.values() if isinstance(model.info.design, assay.design))


def model_for(assay: Assay, name_or_file: AnyPath | None) -> Model:
    """Loads the named model, or else the assay's own, and refuses one of another assay."""
    model = load_model(str(name_or_file or assay.name))
    if (other := assay_of(model)).name != assay.name:
        raise RootknotError(
            f"{name_or_file} is a model of {other.name}. Use `rootknot {other.command}`."
        )
    if len(assay.classes) > 1 and sorted(model.info.classes) != sorted(assay.classes):
        raise RootknotError(f"{name_or_file} does not have the classes {', '.join(assay.classes)}.")
    return model


def assay_for_labels(names: Collection[str], wanted: Sequence[str]) -> Assay:
    """The assay that labels of these class names are for. `wanted` holds the `--label` options."""
    if wanted:
        of_leaves = "=" in wanted[0]
    else:
        of_leaves = not set(MILDEWS).isdisjoint(names) or set(names) == {"healthy"}
    return ASSAYS[MILDEW.name if of_leaves else GALLS.name]
