"""What a request for a chart says is drawn, or else doubted. The scripted model chooses nothing."""

import pytest

from tests.support import answer_to, open_files, workspace_with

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


@pytest.mark.parametrize(("question", "fields", "aggregate"), [
    ("plot maker", ["Maker"], "count"),
    ("histogram of valves coloured by maker", ["Valves", "Maker"], "count"),
    ("chart revolutions per minute averaged by maker", ["Maker", "RPM"], "mean"),
])  # fmt: skip
def test_only_what_is_named_is_drawn(pumps, question, fields, aggregate):
    spec = answer_to(pumps, question, " y='Price', aggregate='max'").chart.spec
    assert (spec.fields, spec.aggregate) == (fields, aggregate)


@pytest.mark.parametrize(("rows", "count"), [
    ("from 2019 to 2021", 3),
    ("2019-2020", 2),
    ("after 2019", 3),
    ("since 2019", 4),
    ("before the year 2019", 1),
    ("with year after 2020", 2),
    ("after 2018 and before 2021", 2),
    ("in 2019 and 2020", 2),
    ("with price over 250", 3),
    ("with price between 250 and 1000", 2),
    ("with price over 250 and under 1000", 2),
])  # fmt: skip
def test_a_limit_picks_the_rows_that_are_drawn(pumps, rows, count):
    answer = answer_to(pumps, f"chart the number of pumps by maker {rows}", "")
    assert (answer.status, sum(answer.chart.data["count"].to_pylist())) == ("answered", count)


def test_a_limit_that_is_not_applied_is_doubted(pumps):
    answer = answer_to(pumps, "chart the number of pumps by maker over 3 tonnes", "")
    assert answer.doubt == "“over 3” was not taken into account."


def test_a_range_that_is_not_applied_is_doubted(pumps):
    answer = answer_to(pumps, "chart the number of pumps by maker between 3 and 5", "")
    assert answer.doubt == "“between 3 and 5” was not taken into account."


def test_a_range_of_prices_is_no_span_of_years(pumps):
    written = "answer = len(df[df['Price'].between(1900, 2000)])"
    assert (
        answer_to(pumps, "How many pumps have a price between 1900 and 2000?", written).value == 1
    )


@pytest.mark.parametrize(
    "question", ["Scatter X=Cost Y=Gain", "Scatter the Delivery Gain and Cost"]
)
def test_a_capital_letter_alone_picks_no_rows(workspace, tmp_path, question):
    kinds = ("X frame", "Delivery van", "Plain box")
    rows = "".join(f"{kinds[n % 3]} {n},Post,{n}.5,{n % 7}.5\n" for n in range(300))
    (tmp_path / "goods.csv").write_text(f"Title,Delivery Mode,Cost,Gain\n{rows}")
    workspace.set_tables(open_files(tmp_path / "goods.csv"))
    assert answer_to(workspace, question, "").chart.data.num_rows == 300


def test_a_count_of_rows_by_something_is_a_new_chart(pumps):
    answer_to(pumps, "chart the total price by year", "")
    spec = answer_to(pumps, "chart the number of pumps by maker", "").chart.spec
    assert (spec.x, spec.y, spec.aggregate) == ("Maker", None, "count")
