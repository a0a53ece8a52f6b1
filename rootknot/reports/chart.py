"""The workbook's native chart of cultivar means."""

from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumRef, StrRef
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.series_factory import SeriesFactory
from openpyxl.worksheet.worksheet import Worksheet

from rootknot.trial.columns import MILDEWS, Subject

_COLOURS = ("5B8C6E", "C9A227")


def means_chart(
    sheet: Worksheet, columns: dict[str, int], rows: range, title: str, subject: Subject
) -> BarChart:
    def cells(name: str) -> Reference:
        return Reference(sheet, columns[name], rows[0], columns[name], rows[-1])

    chart = BarChart()
    if subject == "galls":
        axis, errors_of, chart.legend = "Galls per plant", {"mean_galls": "se"}, None
    else:
        axis, errors_of = "% of leaves", {f"{name}_pct": f"{name}_se" for name in MILDEWS}
    for (mean, error), colour in zip(errors_of.items(), _COLOURS, strict=False):
        series = SeriesFactory(cells(mean), title=mean.removesuffix("_pct").replace("_", " "))
        series.cat = AxDataSource(strRef=StrRef(f=str(cells("cultivar"))))
        series.graphicalProperties.solidFill = colour
        if error in columns:
            bars = NumDataSource(numRef=NumRef(f=str(cells(error))))
            series.errBars = ErrorBars(errBarType="both", errValType="cust", plus=bars, minus=bars)
        chart.series.append(series)
    chart.title = title
    chart.y_axis.title = axis + " (mean ± SE)" * any(e in columns for e in errors_of.values())
    chart.title.overlay = chart.y_axis.title.overlay = False  # type: ignore[union-attr]
    chart.x_axis.delete = chart.y_axis.delete = False  # or Excel hides both axes
    chart.y_axis.scaling.min, chart.y_axis.number_format = 0, "0"
    chart.height, chart.width = 9, min(max(18, len(rows) // 2), 200)
    return chart
