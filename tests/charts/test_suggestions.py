"""Suggestions know what a column is for, and follow the conversation."""

import contextlib
import random
import threading

import pandas as pd
import pytest

from hushtable.analyst.analysis_call import Call
from hushtable.analyst.follow_ups import follow_ups
from hushtable.charts.arranging import arrange
from hushtable.sources.profile import SHARE
from hushtable.workspace.chart_changes import suggested_answer
from hushtable.workspace.workspace import Workspace
from tests.support import answer_to, opened

SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


@pytest.fixture(scope="module")
def office():
    chance, count = random.Random(4), range(120)
    accounts = [["Rent", "Wages", "Fees earned"][n % 3] for n in count]
    teams = [chance.choice(["Desk", "Field", "Lab"]) for _ in count]
    with contextlib.closing(Workspace()) as workspace:
        opened(
            workspace,
            ledger={
                "Posted": pd.date_range("2025-01-01", periods=80).repeat(2)[20:140],
                "Account": accounts,
                "Debit": [None if a == "Fees earned" else chance.uniform(9, 900) for a in accounts],
            },
            staff={
                "Team": teams,
                "Left": [
                    "Yes" if chance.random() < (0.6 if t == "Field" else 0.1) else "No"
                    for t in teams
                ],
                "I feel valued": chance.choices(SCALE, [1, 3, 2, 5, 1], k=120),
            },
            plan={
                "Line": ["Rent", "Fuel"],
                "Jan": [5, 1],
                "Feb": [9, 2],
                "Mar": [1, 3],
                "Apr": [7, 7],
            },
        )
        yield workspace


def suggested(office, table):
    return office.suggest(office.table(table), 4, threading.Event())


def test_money_is_totalled_by_month(office):
    charts = [chart for chart in suggested(office, "ledger") if chart.spec.y == "Debit"]
    assert charts[0].title == "Total Debit by month"
    assert {chart.spec.aggregate for chart in charts} <= {"sum", None}
    by_account = next(c for c in charts if (c.spec.mark, c.spec.x) == ("bar", "Account"))
    assert arrange(by_account).categories[-1] == "Fees earned"


def test_an_outcome_is_a_rate_and_a_scale_keeps_its_order(office):
    charts = {chart.title: chart for chart in suggested(office, "staff")}
    rate, rows = charts["Rate of Left by Team"], office.table("staff").rows.arrow.to_pandas()
    expected = (rows["Left"] == "Yes").groupby(rows["Team"]).mean().to_dict()
    assert dict(zip(*rate.data.to_pydict().values(), strict=True)) == pytest.approx(expected)
    answers = charts["Number of rows by I feel valued"]
    assert (rate.y_unit, answers.spec.mark, arrange(answers).categories) == (SHARE, "bar", SCALE)


def test_months_across_the_top_are_taken_together(office):
    charts = suggested(office, "plan")
    assert not any("Jan" in chart.spec.fields for chart in charts)
    assert arrange(charts[0]).categories == ["Jan", "Feb", "Mar", "Apr"]
    assert arrange(charts[0]).panels[""][0].y.tolist() == [6, 11, 4, 14]


@pytest.mark.parametrize(("reply", "titles"), [
    ("df.groupby('Town')['Units'].sum()",
     ["Total Units by month and Town", "Total Units by Item", "Average Price by Town"]),
    ("df[df['Town'] == 'York']['Price'].max()",
     ["Highest Price by month (Town is York)", "Highest Price by Item (Town is York)"]),
    ("chart(df, 'line', x='Date', period='month')",
     ["Number of rows by Town", "Total Units by month", "Number of rows by Item"]),
])  # fmt: skip
def test_follow_ups_keep_the_last_figure_and_rows(shop, stop, reply, titles):
    answer_to(shop, "Whatever the words", reply)
    assert [chart.title for chart in follow_ups(shop.desk(stop), shop.answers)] == titles


def test_follow_ups_of_an_analysis_keep_its_amount(shop, stop):
    call = Call("find_unusual", shop.tables[0].name, {"amount": "Units"})
    shop.answers.append(shop.analyse(call, stop))
    assert next(follow_ups(shop.desk(stop), shop.answers)).title == "Total Units by month"


def test_a_follow_up_that_was_taken_is_not_offered_again(shop, stop):
    answer_to(shop, "Units in York", "df[df['Town'] == 'York']['Units'].sum()")
    _, by_item = follow_ups(shop.desk(stop), shop.answers)
    shop.answers.append(answer := suggested_answer(shop, by_item, stop))
    assert by_item.title not in [each.title for each in follow_ups(shop.desk(stop), shop.answers)]
    assert answer_to(shop, "Again", answer.reply).chart.data == by_item.data
