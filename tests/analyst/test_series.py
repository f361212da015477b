"""The scripted model writes only the plain figures; the step is the program's."""

import pytest

from hushtable.sources.databases.address import Address
from tests.support import answer_to, open_files, workspace_with

# Nothing was sold in March.
ORDERS = """Date,Town,Sales,Rating
2025-02-03,York,30,4
2025-01-05,Hull,10,5
2025-01-20,York,10,3
2025-04-07,Hull,60,2
2025-05-01,Hull,30,3
"""
BY_MONTH = "answer = df.groupby('month')['Sales'].sum()"


@pytest.fixture(scope="module")
def _orders(tmp_path_factory):
    with workspace_with(tmp_path_factory.mktemp("orders"), orders=ORDERS) as workspace:
        yield workspace


@pytest.fixture
def orders(_orders):
    _orders.answers = []
    return _orders


def figures(answer):
    return answer.value.rows.columns[-1].to_pylist()


@pytest.mark.parametrize(("question", "reading", "expected"), [
    ("Show a running total of sales by month", "Running total", [20, 50, 50, 110, 140]),
    ("Plot cumulative monthly sales", "Running total", [20, 50, 50, 110, 140]),
    ("2-month moving average of sales", "2-period moving average", [None, 25, 15, 30, 45]),
    ("Month-on-month change in sales", "Change in", [None, 10, -30, 60, -30]),
])  # fmt: skip
def test_a_step_passes_through_every_period(orders, question, reading, expected):
    answer = answer_to(orders, question, BY_MONTH)
    assert (answer.status, figures(answer)) == ("answered", expected)
    assert answer.reading.startswith(reading) and answer.chart.spec.mark == "line"


def test_growth_from_nothing_is_doubted(orders):
    answer = answer_to(orders, "Monthly sales growth", BY_MONTH)
    assert figures(answer)[:3] == [None, 50, -100] and "nought" in answer.doubt
    assert answer.chart.title == "Percentage change by month"


def test_the_greatest_rise_is_not_the_greatest_figure(orders):
    written = "answer = df.groupby('month').size()"
    assert (
        answer_to(orders, "Which month had the biggest increase in orders?", written).value
        == "2025-04"
    )


def test_each_town_has_a_running_total_of_its_own(orders):
    written = "answer = df.groupby(['Town', 'month'])['Sales'].sum()"
    answer = answer_to(orders, "Running total of sales by month for each town", written)
    assert answer.value.rows["York"].to_pylist() == [10, 40, 40, 40, 40]
    assert (answer.chart.spec.mark, answer.chart.title) == (
        "line",
        "Running total of Sales by month",
    )


def test_a_follow_up_keeps_the_step(orders):
    answer_to(orders, "Running total of sales by month", BY_MONTH)
    answer = answer_to(orders, "Only Hull", BY_MONTH.replace("df", "df[hull]"))
    assert figures(answer) == [10, 10, 10, 70, 100]


def test_a_period_without_rows_is_no_average_of_nought(orders):
    written = "answer = df.groupby('month')['Rating'].mean()"
    answer = answer_to(orders, "Change in rating by month", written)
    assert figures(answer) == [None, 0, -2, 1]


def test_a_tables_own_months_keep_their_order(workspace, tmp_path):
    (tmp_path / "rain.csv").write_text("Month,Rain\nJan,5\nFeb,3\nMar,4\nApr,1\n")
    workspace.set_tables(open_files(tmp_path / "rain.csv"))
    written = "answer = df.groupby('Month')['Rain'].sum()"
    assert figures(answer_to(workspace, "Cumulative rain by month", written)) == [5, 8, 12, 13]


@pytest.mark.parametrize("question", [
    "What is the average monthly growth in sales?",
    "What was the month-on-month change in sales in May 2025?",
    "What are the cumulative sales?",
    "How many changes per month?",
])  # fmt: skip
def test_one_figure_is_no_series(orders, question):
    assert answer_to(orders, question, "answer = df['Sales'].sum()").context.brief.series is None


def test_a_word_of_the_table_is_no_step(workspace, tmp_path):
    (tmp_path / "jobs.csv").write_text("Date,Job\n2025-01-02,Oil change\n2025-02-03,Brakes\n")
    workspace.set_tables(open_files(tmp_path / "jobs.csv"))
    written = "answer = df[oil_changes].groupby('month').size()"
    assert figures(answer_to(workspace, "Oil changes by month", written)) == [1]


def test_a_database_gives_the_same_series(workspace, orders, postgres):
    frame = orders.tables[0].rows.arrow.to_pandas()
    workspace.set_tables(open_files(Address(postgres.holding("series", {"orders": frame}))))
    answer = answer_to(workspace, "Running total of sales by month", BY_MONTH)
    assert figures(answer) == [20, 50, 50, 110, 140] and "GROUP BY" in answer.code
