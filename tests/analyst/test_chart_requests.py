"""The model's spec is drawn. What it leaves open is settled by the columns."""

import pytest

from hushtable_models.requests import Completion
from tests.support import answer_to, opened, workspace_with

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
    ("'bar', x='Maker', y='Count', aggregate='sum'", "bar", ["Maker"], "count"),
    ("'histogram', x='Valves'", "bar", ["Valves"], "count"),
    ("'histogram', x='RPM'", "histogram", ["RPM"], "count"),
    ("'bar', x='Valves', y='Maker', aggregate='count'", "bar", ["Valves"], "count"),
    ("'bar', x='Valves', y='Maker', aggregate='count', stacked=True", "bar", ["Valves", "Maker"], "count"),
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
    pie = "chart(df, 'pie', x='Maker', y='RPM', where=df['Valves'] > 2)"
    chart = answer_to(pumps, "As a pie", pie).chart
    assert (chart.spec.mark, chart.data.to_pylist()) == ("pie", [{"Maker": "Bay", "RPM": 700.5}])
    assert answer_to(pumps, "Now count", "chart(df, 'bar', x='Maker')").chart.data.num_rows == 2


def test_a_condition_that_another_mark_drops_is_not_put_back_but_said(pumps):
    answer_to(pumps, "Draw it", "chart(df, 'bar', x='Maker', where=df['Valves'] > 2)")
    answer = answer_to(pumps, "A pie of them all", "chart(df, 'pie', x='Maker')")
    assert "Valves" not in answer.chart.selection and "no longer went by Valves" in answer.doubt


def test_rows_that_cannot_be_picked_are_told_without_pythons_words(pumps):
    answer = answer_to(pumps, "Draw it", "chart(df, 'bar', x='Maker', where='big ones')")
    assert "SyntaxError" in pumps.model.prompts[1]
    assert answer.status == "failed" and answer.text.startswith("I could not tell which rows")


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


def test_the_same_columns_keep_their_aggregate(pumps):
    answer_to(pumps, "Top speed by maker", "answer = df.groupby('Maker')['RPM'].max()")
    chart = answer_to(pumps, "As bars", "chart(df, 'bar', x='Maker', y='RPM')").chart
    assert chart.data["RPM"].to_pylist() == [900.5, 700.5]


def test_a_split_by_a_measure_is_left_out_and_said(pumps):
    answer = answer_to(pumps, "Draw it", "chart(df, 'bar', x='Maker', color='RPM')")
    assert (answer.chart.spec.fields, answer.steps) == (["Maker"], 1)
    assert answer.doubt == "I could not split the chart by RPM."


def test_a_split_that_is_no_column_is_offered_those_that_are(pumps):
    wish = "chart(df, 'scatter', x='Price', y='RPM', color='{}')".format
    mended = answer_to(pumps, "Draw it", wish("Brand"), wish("Maker"))
    assert "no column called Brand. There is 'Maker', 'Year', 'Valves'." in pumps.model.prompts[1]
    assert (mended.status, mended.chart.spec.color) == ("answered", "Maker")
    insisted = answer_to(pumps, "Draw it", wish("Brand"))
    assert insisted.chart.spec.color is None
    assert insisted.doubt == "I could not split the chart by Brand."


def test_an_unlikely_chart_is_a_best_guess(pumps):
    reply = "chart(df, 'bar', x='Maker')"
    statuses = [answer_to(pumps, "Draw it", Completion(reply, (p,))).status for p in (-9, -11)]
    assert statuses == ["answered", "unsure"]


@pytest.mark.parametrize("where", [
    "'On hold'",
    """'Job state == "On hold"'""",
    """'`Job state` != "Job state" and Job state == "On hold"'""",
    "df['Job state'] == 'On hold' & df['Hours'] > 0",
])  # fmt: skip
def test_a_slip_in_a_charts_rows_is_mended(workspace, where):
    jobs = {"Job state": ["On hold", "Done", "On hold"], "Crew": list("AAB"), "Hours": [1, 2, 4]}
    opened(workspace, jobs=jobs)
    reply = f"chart(df, 'bar', x='Crew', y='Hours', aggregate='sum', where={where})"
    answer = answer_to(workspace, "Hours of jobs on hold, by crew", reply)
    assert (answer.steps, answer.chart.data["Hours"].to_pylist()) == (1, [4, 1])
