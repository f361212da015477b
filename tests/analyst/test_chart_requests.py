"""The model's spec is drawn. What it leaves open is settled by the columns."""

import pytest

from tests.support import answer_to, workspace_with

PUMPS = """Maker,Year,Valves,Price,RPM
Ace,2018,2,1950.5,900.5
Ace,2019,2,100.5,800.5
Bay,2020,4,200.5,700.5
Bay,2021,4,300.5,600.5
Bay,2022,2,400.5,500.5
"""


@pytest.fixture(scope="module")
def _pumps(tmp_path_factory):
    with workspace_with(tmp_path_factory.mktemp("pumps"), pumps=PUMPS) as workspace:
        yield workspace


@pytest.fixture
def pumps(_pumps):
    _pumps.answers = []
    return _pumps


@pytest.mark.parametrize(("arguments", "mark", "fields", "aggregate"), [
    ("'bar', x='Maker'", "bar", ["Maker"], "count"),
    ("'bar', x='RPM'", "histogram", ["RPM"], "count"),
    ("'histogram', x='Maker'", "bar", ["Maker"], "count"),
    ("'bar', x='Maker', y='RPM'", "bar", ["Maker", "RPM"], "mean"),
    ("'bar', x='Maker', y='RPM', aggregate='max', color='Maker'", "bar", ["Maker", "RPM"], "max"),
    ("'pie', x='RPM', color='Maker'", "pie", ["Maker", "RPM"], "sum"),
    ("'scatter', x='Price', y='RPM', facet='Maker'", "scatter", ["Price", "RPM", "Maker"], None),
])  # fmt: skip
def test_a_spec_is_completed_and_drawn(pumps, arguments, mark, fields, aggregate):
    spec = answer_to(pumps, "Draw it", f"chart(df, {arguments})").chart.spec
    assert (spec.mark, spec.fields, spec.aggregate) == (mark, fields, aggregate)


def test_a_limit_picks_the_rows_and_is_said_in_the_title(pumps):
    reply = "chart(df, 'bar', x='Maker', where=df['Year'] > 2019)"
    answer = answer_to(pumps, "chart the pumps by maker after 2019", reply)
    assert (answer.status, answer.chart.data["count"].to_pylist()) == ("answered", [3])
    assert answer.chart.title.endswith("(Year is above 2019)")


def test_another_mark_keeps_the_rest_of_the_last_chart(pumps):
    first = "chart(df, 'bar', x='Maker', y='RPM', aggregate='max', top=1, where=df['Valves'] > 2)"
    answer_to(pumps, "Draw it", first)
    chart = answer_to(pumps, "As a pie", "chart(df, 'pie', x='Maker', y='RPM')").chart
    assert (chart.spec.mark, chart.data.to_pylist()) == ("pie", [{"Maker": "Bay", "RPM": 700.5}])
    assert answer_to(pumps, "Now count", "chart(df, 'bar', x='Maker')").chart.data.num_rows == 2


def test_a_limit_that_is_not_applied_is_doubted(pumps):
    answer = answer_to(
        pumps, "chart the pumps by maker over 3 tonnes", "chart(df, 'bar', x='Maker')"
    )
    assert answer.doubt == "I did not use the number 3."


def test_a_column_that_code_adds_can_be_drawn(pumps):
    reply = "df['Each'] = df['Price'] / df['Valves']\nchart(df, 'bar', x='Maker', y='Each', aggregate='max')"
    assert answer_to(pumps, "Draw it", reply).chart.data["Each"].to_pylist() == [975.25, 200.25]


def test_a_chart_that_cannot_be_drawn_goes_back_to_the_model(pumps):
    answer = answer_to(
        pumps, "Draw it", "chart(df, 'bar', x='Brand')", "chart(df, 'bar', x='Maker')"
    )
    assert answer.chart and "no column called Brand" in pumps.model.prompts[1]


def test_a_period_adds_up_though_each_day_has_one_row(shop):
    reply = "chart(df, 'line', x='Date', y='Units', period='month')"
    assert answer_to(shop, "By month", reply).chart.data["Units"].to_pylist() == [3, 5, 11, 5]
