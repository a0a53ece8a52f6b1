"""Write the tables, the workbook, the figures and the overlays of a results folder."""

from functools import partial

from rootknot.parallel import OnProgress, quietly
from rootknot.reports.figures import figure_outputs
from rootknot.reports.overlays import overlay_name
from rootknot.reports.publishing import Output, Published, publish
from rootknot.reports.report import Report
from rootknot.reports.tables import write_csv
from rootknot.reports.workbook import write_workbook
from rootknot.results.store import Store
from rootknot.runs.drawing import update_overlays
from rootknot.runs.manifest import Manifest, load_manifest
from rootknot.runs.tabulating import box_tables, build_report


def _outputs(store: Store, manifest: Manifest, report: Report) -> list[Output]:
    out, columns = store.out, report.tables._asdict()
    names = report.photos.loc[
        ~report.photos["flags"].str.contains("unreadable|not_counted"), "photo"
    ]
    overlays = {name: out / overlay_name(name) for name in names if manifest.overlays}
    workbook = partial(write_workbook, report=report, overlays=overlays)
    tables = {
        name: partial(write_csv, parts=[getattr(report, name)], columns=columns[name])
        for name in ("plants", "cultivars", "photos", "traits", "anova")
    }
    if manifest.assay.has_dates:  # even without any, or an earlier run's would stay
        tables["dates"] = partial(write_csv, parts=[report.dates], columns=columns["plants"])
    tables[manifest.assay.name] = partial(
        write_csv, parts=box_tables(store, manifest), columns=columns["boxes"]
    )
    outputs = [Output(out / f"{name}.csv", write) for name, write in tables.items()]
    outputs.append(Output(out / "report.xlsx", partial(workbook, folder=out)))
    if manifest.extra_output:
        path = manifest.extra_output.paths(out)[0]
        if all(path != output.path.resolve() for output in outputs):
            is_csv = path.suffix.lower() == ".csv"
            outputs.append(
                Output(path, tables["plants"] if is_csv else partial(workbook, folder=path.parent))
            )
    return outputs


def write_reports(
    store: Store, manifest: Manifest, report: Report, stamp: str, progress: OnProgress = quietly
) -> Published:
    """Replaces a folder's results with `report`, all at once. The caller holds the folder.

    `stamp` is that of the corrections, from before the report was built.
    """
    notes: list[str] = []
    outputs = [*_outputs(store, manifest, report), *figure_outputs(report, notes)]
    done = publish(
        store.out, store.ledger_file, outputs, lambda: manifest.save(store.manifest_file)
    )
    notes = done.notes + notes[:1] + update_overlays(store, manifest, report, progress)
    store.note_reported(None if done.held else stamp)
    return done._replace(notes=notes)


def refresh(store: Store) -> Published:
    """Brings the tables, workbook, figures and overlays up to date with the corrections."""
    with store.reporting():
        manifest, stamp = load_manifest(store), store.corrections_stamp()
        return write_reports(store, manifest, build_report(store, manifest), stamp)
