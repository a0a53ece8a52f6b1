"""`evaluate`: a model against labelled boxes, a review, or a lab's own counts or ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from rootknot.analysis.rules import rating_scale
from rootknot.assays import ASSAYS
from rootknot.errors import RootknotError
from rootknot.evaluation.counts import count_scores
from rootknot.evaluation.plot import plot_counts
from rootknot.evaluation.validation import FILE, Evaluation
from rootknot.options import AnyPath, Columns, PhotoAggregation, TrialOptions, as_path, as_texts
from rootknot.parallel import OnProgress, quietly
from rootknot.photos.origins import is_rendered
from rootknot.reports.publishing import Output, publish
from rootknot.reports.tables import write_csv
from rootknot.results.store import Store
from rootknot.runs.datasets import Labelled
from rootknot.runs.outputs import RESULTS
from rootknot.runs.own_boxes import compare_boxes
from rootknot.runs.own_counts import compare_counts
from rootknot.runs.tested import as_stored, from_file
from rootknot.sheets.cells import is_workbook
from rootknot.traits.scale import Scale

_TABLE, _PLOT, _LEDGER = "agreement.csv", "agreement.png", ".written.json"


@dataclass(frozen=True)
class Evaluated:
    """What `evaluate` found."""

    out: Path
    evaluation: Evaluation
    compared: str  # "count" or "severity"
    plants: pd.DataFrame  # the rows of agreement.csv
    validates: bool  # whether `--validation` will take it
    shortfall: str | None  # why not, where there are classes to validate
    notes: list[str]
    problems: list[str]  # photos that were left out for a fault


def _write(
    out: Path, evaluation: Evaluation, plants: pd.DataFrame, scale: Scale | None, compared: str
) -> list[str]:
    outputs = [Output(out / _TABLE, lambda file: write_csv(file, [plants], {}))]
    if evaluation.pairs:
        title = f"{evaluation.model}\n{evaluation.data}"
        outputs.append(
            Output(
                out / _PLOT, lambda file: plot_counts(file, plants.dropna(), scale, title, compared)
            )
        )
    return publish(out, out / _LEDGER, outputs, lambda: evaluation.save(out / FILE)).notes


def evaluate(
    data: AnyPath,
    out: AnyPath | None = None,
    *,
    counts: AnyPath | None = None,
    rating: str | None = None,
    model: AnyPath | None = None,
    labels: str | Sequence[str] = (),
    several: PhotoAggregation | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
    scale: AnyPath | None = None,
    device: str = "auto",
    working_scale: float | None = None,
    progress: OnProgress = quietly,
) -> Evaluated:
    """Compares a model with a lab's own counts, ratings or boxes, as `rootknot evaluate` does.

    `data` is a results folder, a folder of photos, or a sheet of counts beside its photos.
    The table, the plot and the evaluation are written to `out`.
    """
    source, sheet = Path(data), as_path(counts)
    if (
        sheet is None
        and source.is_file()
        and (is_workbook(source) or source.suffix.lower() in (".csv", ".tsv"))
    ):
        source, sheet = source.parent, source
    if rating and not sheet:
        raise RootknotError("--rating names a column of a sheet. Give the sheet with --counts.")
    folder, store = as_path(out) or RESULTS / f"{source.resolve().stem}-evaluation", Store(source)
    if not (folder / FILE).exists() and any((folder / name).exists() for name in (_TABLE, _PLOT)):
        raise RootknotError(
            f"{folder} has files of yours in the way. Choose another folder with -o."
        )
    labelled, counted = Labelled([source], as_texts(labels)), store.manifest_file.exists()
    if counted and model is None and working_scale is None:
        tested = as_stored(store)
    else:
        usual = next(iter(ASSAYS)) if (sheet or model) and not counted else labelled.assay.name
        tested = from_file(model or usual, device, working_scale)
    assay = tested.assay
    graded, own_scale = assay.graded, rating_scale(assay, as_path(scale))
    if own_scale and own_scale.trait != graded.name:
        raise RootknotError(f"Plants can only be compared on a scale that reads {graded.name}.")
    # With a scale, the lab's truth is of what that grades, which need not be a count of boxes.
    trait = graded if own_scale else assay.trait_named[assay.name]
    if trait.name != assay.name and not sheet:
        raise RootknotError(f"Boxes do not give {graded.name}. Add your own with --counts FILE.")

    problems: list[str] = []
    if sheet:
        options = TrialOptions(
            sheet=sheet, columns=columns or {}, encoding=encoding, rating=rating, several=several
        )
        found, truth = (
            compare_counts(store, tested, trait, options, progress),
            f"the sheet {sheet.name}",
        )
    else:
        found, problems = compare_boxes(labelled, tested, progress)
        truth = f"the boxes in {source.resolve().name}"
    judged, rendered = found.judgement, any(map(is_rendered, found.paths))
    evaluation = Evaluation(
        model=tested.name,
        key=tested.key,
        data=f"{len(found.paths)} {'rendered ' * rendered}photos, against {truth}",
        trait=trait.name,
        rendered=rendered,
        independent=found.independent,
        plants=judged.plants.dropna()["plant"].nunique(),
        failed=len(judged.failures),
        pairs=judged.counts,
        counts=count_scores(judged.counts, own_scale),
        boxes=judged.boxes,
        ratings=found.ratings,
    )
    compared = "count" if trait.name == assay.name else trait.column.title.lower()
    notes = found.notes + _write(folder, evaluation, judged.plants, own_scale, compared)
    shortfall = evaluation.shortfall(own_scale) if own_scale else None
    validates = own_scale is not None and shortfall is None
    return Evaluated(
        folder,
        evaluation,
        compared,
        judged.plants,
        validates,
        shortfall,
        notes,
        problems + judged.failures,
    )
