"""The workbook's native chart of cultivar means."""

from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumRef, StrRef
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.series_factory import SeriesFactory
from openpyxl.worksheet.worksheet import Worksheet


def means_chart(sheet: Worksheet, columns: dict[str, int], rows: range, title: str) -> BarChart:
    def cells(name: str) -> Reference:
        return Reference(sheet, columns[name], rows[0], columns[name], rows[-1])

    series = SeriesFactory(cells("mean_galls"), title="Mean galls")
    series.cat = AxDataSource(strRef=StrRef(f=str(cells("cultivar"))))
    series.graphicalProperties.solidFill = "5B8C6E"
    if "se" in columns:
        errors = NumDataSource(numRef=NumRef(f=str(cells("se"))))
        series.errBars = ErrorBars(errBarType="both", errValType="cust", plus=errors, minus=errors)
    chart = BarChart()
    chart.series.append(series)
    chart.title, chart.legend = title, None
    chart.y_axis.title = "Galls per plant (mean ± SE)" if "se" in columns else "Galls per plant"
    chart.title.overlay = chart.y_axis.title.overlay = False  # type: ignore[union-attr]
    chart.x_axis.delete = chart.y_axis.delete = False  # or Excel hides both axes
    chart.y_axis.scaling.min, chart.y_axis.number_format = 0, "0"
    chart.height, chart.width = 9, min(max(18, 0.5 * len(rows)), 200)
    return chart
