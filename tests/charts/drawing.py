import datetime as dt

import pyarrow as pa

from hushtable.charts.data import draw
from hushtable.charts.spec import Chart, ChartSpec

EVERY_MARK = (
    ChartSpec("bar", "Region", "Sales", "sum"),
    ChartSpec("bar", "Product", "Sales", "sum"),
    ChartSpec("bar", "Region", "Sales", "sum", "Channel"),
    ChartSpec("bar", "Date", "Sales", "sum", "Category", period="quarter", stacked=True),
    ChartSpec("line", "Date", "Sales", "sum", "Channel", period="month"),
    ChartSpec("area", "Date", "Units", "sum", "Category", period="month", stacked=True),
    ChartSpec("scatter", "Units", "Sales", trend=True),
    ChartSpec("histogram", "Sales", None, "count"),
    ChartSpec("box", "Category", "Sales"),
    ChartSpec("heatmap", "Region", "Rating", "mean", "Category"),
    ChartSpec("pie", "Category", "Sales", "sum"),
    ChartSpec("line", "Date", "Sales", "sum", facet="Region", period="quarter"),
    ChartSpec("combo", "Date", "Sales", "sum", period="month", line="Rating"),
)
WATERFALL = Chart(
    ChartSpec("waterfall", "Step", "Profit"),
    "From budget to actual profit",
    pa.table({
        "Step": ["Budget", "Price", "Volume", "Wages", "Rent", "Actual"],
        "Profit": [42_000, 6_500, 11_200, -9_800, -2_400, 47_500],
    }),
    "",
    y_unit="$",
)  # fmt: skip
BAND = Chart(
    ChartSpec("band", "Month", "Sales", period="month"),
    "Sales, with a forecast",
    pa.table({
        "Month": [dt.datetime(2025, month, 1) for month in range(1, 11)],
        "actual": [410, 455, 430, 498, 520, 505, 560, None, None, None],
        "forecast": [None] * 6 + [560, 575, 596, 618],
        "low": [None] * 6 + [560, 530, 532, 538],
        "high": [None] * 6 + [560, 620, 660, 698],
    }),
    "",
)  # fmt: skip


def drawn(workspace, spec):
    table = workspace.tables[0]
    return draw(
        spec,
        table.name,
        {column.name: column for column in table.profile.columns},
        workspace.kernel.run,
    )
