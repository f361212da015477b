"""Periods as headings and cells spell them."""

import pytest

from hushtable_methods import analyses
from hushtable_methods.analyses.period_labels import months_among, months_in
from hushtable_methods.analyses.timeline import timeline_of, with_periods_down
from hushtable_methods.cells import MisfitError
from tests.analyses.test_shapes import LEDGERS, table


@pytest.mark.parametrize(("labels", "months"), [
    (["Mar-24", "Mar24", "Mar’24", "mar.24", "Mar-24 Actual", "2024-03", "03/2024"], (2024, 3, 1)),
    (["Mar-99"], (1999, 3, 1)),
    (["March", "24 March", "March 24th", "Mar 5"], (None, 3, 1)),
    (["Q2-24", "Q2 FY24", "2Q24", "24Q2", "2024Q2", "Q2 2024/25"], (2024, 4, 3)),
    (["2024", "FY24", "2024/25", "2024-25", "2024/2025", "FY 24/25", "FY2024/25"], (2024, 1, 12)),
    (["2011/12", "2011-12"], (2011, 12, 1)),
    (["2024/27", "Market", "24/25", "2024 Budget"], None),
])  # fmt: skip
def test_a_label_is_read_as_its_months(labels, months):
    assert {label: months_in(label) for label in labels} == dict.fromkeys(labels, months)


def test_labels_help_to_read_each_other():
    assert [read.year for read in months_among(["2010/11", "2011/12"])] == [2010, 2011]
    assert months_among(["2011/11", "2011/12"]) == [(2011, 11, 1), (2011, 12, 1)]
    assert months_among(["Jan 22", "Jan 29", "Feb 05"]) == [None] * 3
    assert [read.year for read in months_among(["Mar 23", "Mar 24"])] == [2023, 2024]


@pytest.mark.parametrize("text", [
    "Year,Sum;2010/11,1;2011/12,2;2012/13,3", "Item,2010/11,2011/12,2012/13;Fuel,1,2,3",
])  # fmt: skip
def test_split_years_are_years_and_the_finding_says_how_they_are_named(text):
    time = timeline_of(with_periods_down(table(text), ""))
    assert (time.grain, list(time.days.year)) == ("year", [2010, 2011, 2012])
    assert time.within(time.meant("2011/12")[0]).tolist() == [False, True, False]
    assert "2012 is 2012/13" in time.remark


def test_the_months_of_a_split_year_run_on_into_the_next():
    rows = "Year,Month,Sum;2023/24,Dec,1;2023/24,Jan,1;2023/24,Mar,1;2024/25,Apr,1;2024/25,Jan,1"
    time = timeline_of(table(rows))
    assert list(time.days.strftime("%Y-%m")) == [
        "2023-12",
        "2024-01",
        "2024-03",
        "2024-04",
        "2025-01",
    ]
    assert time.meant("2024/25")[0].name == "April 2024 to March 2025"


def test_a_split_year_is_not_guessed_for_dated_rows():
    with pytest.raises(MisfitError, match="April 2024 to March 2025"):
        timeline_of(table(LEDGERS["plain"])).meant("2024/25")
    with pytest.raises(MisfitError, match="several years"):
        analyses.compare_budget(table(LEDGERS["plain"]), table("Line,2023/24,2024/25;Fuel,1,2"))


def test_a_budget_for_one_split_year_is_for_the_year_of_the_actual_rows():
    found = analyses.compare_budget(
        table(LEDGERS["plain"]), table("Year,Line,Budget;2024/25,Fuel,1200")
    )
    assert found.table.set_index("Item")["Variance"]["Fuel"] == 40
