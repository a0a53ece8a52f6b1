"""The workbook's native chart of cultivar means."""

from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumRef, StrRef
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.series_factory import SeriesFactory
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.reports.paper_table import heading
from rootknot.reports.report import Report

_COLOURS = ("5B8C6E", "C9A227", "8A97A8")


def means_chart(
    sheet: Worksheet, report: Report, columns: dict[str, int], rows: range, title: str
) -> BarChart:
    """Charts `rows` of the cultivar table. `columns` also says which holds the bars' `names`."""

    def cells(name: str) -> Reference:
        return Reference(sheet, columns[name], rows[0], columns[name], rows[-1])

    chart = BarChart()
    traits, prefixes = report.ranked_traits, {r.trait: r.prefix for r in report.assay.rankings}
    errors = [prefixes.get(trait.name, "") + "se" for trait in traits]
    mean_columns = {ranking.trait: ranking.mean_column for ranking in report.assay.rankings}
    axis = traits[0].column.unit
    if len(traits) == 1:
        axis, chart.legend = heading(traits[0]), None
    for trait, error, colour in zip(traits, errors, _COLOURS, strict=False):
        mean = mean_columns.get(trait.name, trait.name)
        series = SeriesFactory(cells(mean), title=trait.column.title)
        series.cat = AxDataSource(strRef=StrRef(f=str(cells("names"))))
        series.graphicalProperties.solidFill = colour
        if error in columns:
            bars = NumDataSource(numRef=NumRef(f=str(cells(error))))
            series.errBars = ErrorBars(errBarType="both", errValType="cust", plus=bars, minus=bars)
        chart.series.append(series)
    chart.title = title
    chart.y_axis.title = axis + " (mean ± SE)" * any(e in columns for e in errors)
    chart.title.overlay = chart.y_axis.title.overlay = False  # type: ignore[union-attr]
    chart.x_axis.delete = chart.y_axis.delete = False  # or Excel hides both axes
    chart.y_axis.scaling.min, chart.y_axis.number_format = 0, "0"
    chart.height, chart.width = 9, min(max(18, len(rows) // 2), 200)
    return chart
