from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from hushtable.charts.arranging import arrange, labels_of_row
from hushtable.charts.data import MAX_BARS, OTHER, rows_behind
from hushtable.charts.spec import Chart, ChartError, ChartSpec
from hushtable.charts.thinning import density, peaks, with_gaps
from hushtable.samples import SAMPLE
from hushtable.sources.display import plain_rows
from tests.charts.drawing import drawn
from tests.support import open_files


def test_figures_are_those_that_pandas_gives(workspace):
    workspace.set_tables(open_files(SAMPLE))
    frame = workspace.tables[0].rows.arrow.to_pandas()
    chart = drawn(workspace, ChartSpec("line", "Date", "Sales", "mean", "Region", period="quarter"))
    direct = frame.groupby([frame["Date"].dt.to_period("Q"), "Region"])["Sales"].mean()
    assert chart.data["Sales"].to_pylist() == pytest.approx(direct.tolist())


def test_many_categories_fold_into_other_and_nothing_is_lost(workspace):
    workspace.set_tables(open_files(SAMPLE))
    chart = drawn(workspace, ChartSpec("bar", "Order No", "Units", "sum"))
    assert chart.data.num_rows == MAX_BARS and arrange(chart).categories[-1] == OTHER
    assert sum(chart.data["Units"].to_pylist()) == sum(
        workspace.tables[0].rows.arrow["Units"].to_pylist()
    )
    assert OTHER in chart.notes[0]


@pytest.mark.parametrize("spec", [
    ChartSpec("bar", "Town", None, "count", "Item"),
    ChartSpec("line", "Date", None, "count", period="month"),
    ChartSpec("histogram", "Price", None, "count"),
])  # fmt: skip
def test_each_marks_rows_are_those_it_counts(shop, stop, spec):
    chart = drawn(shop, spec)
    found = [
        shop.rows(rows_behind(chart, labels_of_row(chart, row)), stop).row_count
        for row in range(chart.data.num_rows)
    ]
    assert found == chart.data["count"].to_pylist()


def test_an_answers_chart_shows_the_answers_figures(shop, stop):
    answer = shop.run("df.groupby('Town')['Units'].sum()", stop)
    assert plain_rows(answer.chart.data) == plain_rows(answer.value.rows)


def test_a_chart_that_makes_no_sense_says_why(shop):
    with pytest.raises(ChartError, match="Item does not hold numbers"):
        drawn(shop, ChartSpec("bar", "Town", "Item", "sum"))


def test_suggestions_need_no_model_and_never_measure_an_id(workspace, stop):
    workspace.set_tables(open_files(SAMPLE))
    charts = workspace.suggest(workspace.tables[0], 6, stop)
    assert len(charts) == 6 and len({chart.spec.mark for chart in charts}) >= 3
    assert all(chart.why and "Order No" not in chart.spec.fields for chart in charts)


def test_a_repeated_or_mostly_empty_column_is_not_suggested(workspace, stop, tmp_path):
    rows = [f"{'ABC'[n % 3]},{'ABC'[n % 3]},{'XY'[n % 2] * (n < 9)},{n * 1.5}" for n in range(60)]
    (file := tmp_path / "rooms.csv").write_text("\n".join(["Wing,Wing name,Flag,Fee", *rows]))
    workspace.set_tables(open_files(file))
    charts = workspace.suggest(workspace.tables[0], 20, stop)
    assert {name for chart in charts for name in chart.spec.fields} == {"Wing", "Fee"}


@pytest.mark.parametrize(
    "ordered",
    [
        ["Jan", "Feb", "Mar"], ["Monday", "Friday", "Sunday"], ["<18", "18-64", "65+"],
        ["Nov 2024", "Dec 2024", "Jan 2025"], ["Q4 2024", "Q1 2025", "Q2 2025"],
        ["Week 2", "Week 10", "Week 11"], ["(-9, -5]", "(-5, 0]", "(0, 5]"],
        ["Never", "Sometimes", "Always"], ["Low", "High", "Don't know"], ["Poor", "Fair", "Good"],
        ["Very dissatisfied", "Neither satisfied nor dissatisfied", "Somewhat satisfied"],
    ],
)  # fmt: skip
def test_categories_with_an_order_keep_it(ordered):
    data = pa.table({"x": ordered[::-1], "count": [5, 9, 1]})
    assert arrange(Chart(ChartSpec("bar", "x", None, "count"), "", data, "")).categories == ordered


def test_thinning_keeps_a_spike_and_every_point():
    x, y = np.arange(100_000.0), np.zeros(100_000)
    y[54_321] = 7
    assert peaks(x, y, (0, 1e5))[1].max() == 7
    assert density(x, y, (-1, 1e5), (-1, 8)).sum() == 100_000


def test_a_missing_period_breaks_the_line():
    x = np.array([1.0, 2, 3, 4, 7, 8])
    assert np.isnan(with_gaps(x, x, 0)[1]).tolist() == [False] * 4 + [True, False, False]


@pytest.mark.parametrize(("spec", "title"), [
    (ChartSpec("bar", "shop_name", "unit_price", "mean"), "Average unit price by shop name"),
    (ChartSpec("bar", "ShopID", "unitPrice", "max", top=3), "Top 3 Shop ID by highest unit price"),
    (ChartSpec("bar", "Town", "total_cost", "sum", "pay_type"), "Total cost by Town and pay type"),
    (ChartSpec("scatter", "kWh", "pH"), "pH against kWh"),
    (ChartSpec("scatter", "_", "net_cost"), "Net cost against _"),
])  # fmt: skip
def test_a_title_writes_names_as_people_do(spec, title):
    assert spec.title == title


def test_a_redrawn_chart_still_says_which_rows_it_shows(shop, stop):
    chart = replace(drawn(shop, ChartSpec("bar", "Town", "Units", "sum")), title="Older (in 2025)")
    again = shop.redraw(chart, replace(chart.spec, x="Item"), stop)
    assert again.title == "Total Units by Item (in 2025)"
