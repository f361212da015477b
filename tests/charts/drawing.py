from hushtable.charts.data import draw
from hushtable.charts.spec import ChartSpec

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
)


def drawn(workspace, spec):
    table = workspace.tables[0]
    return draw(
        spec,
        table.name,
        {column.name: column for column in table.profile.columns},
        workspace.kernel.run,
    )
