"""The shapes in which people's files come."""

import io

import numpy as np
import pandas as pd
import pytest

import hushtable
from hushtable.samples import month_end
from hushtable_methods import analyses
from hushtable_methods.cells import MisfitError, TooLittleError
from tests.analyses import generated


def table(text, **attrs):
    rows = pd.read_csv(io.StringIO(text.replace(";", "\n")))
    for name, cells in rows.items():
        if cells.dropna().astype("str").str.fullmatch(r"\d{4}-\d\d-\d\d").all():
            rows[name] = pd.to_datetime(cells)
    rows.attrs = {"today": pd.Timestamp("2025-06-30"), **attrs}
    return rows


LEDGERS = {
    "plain": "Day,Item,Sum;2025-01-02,Fuel,60;2025-01-30,Fuel,50;2025-02-27,Fuel,130;2025-02-28,Paint,5;2025-02-03,Rope,7",
    "negative": "Day,Item,Sum;2025-01-02,FUEL,-60;2025-01-30,fuel ,-50;2025-02-27,Fuel,-130;2025-02-28,Paint,-5;2025-02-03,Rope,-7",
    "debit and credit": "Day,Item,Debit,Credit;2025-01-02,510 Fuel,130,;2025-01-30,510 Fuel,,20;2025-02-27,510 Fuel,130,;2025-02-28,520 Paint,5,;2025-02-03,Rope,7,",
    "months across": "Item,Jan-25,Feb-25;Fuel,110,130;Paint,,5;Rope,,7",
}
BUDGETS = {
    "months across": "Line,Jan,Feb,Mar,Total;Fuel,100,100,100,300;Paint,10,10,10,30;Sails,1,1,1,3;Total,111,111,111,333",
    "financial year": "Line,Nov,Dec,Jan,Feb;Fuel,0,0,100,100;Paint,0,0,10,10;Sails,0,0,1,1",
    "quarters": "Line,Q1,Q2;Fuel,300,9;Paint,30,9;Sails,3,9",
    "a row a month": "Month,Line,Budget;2025-01,Fuel,100;2025-02,Fuel,100;2025-01,Paint,20;2025-02,Sails,2",
    "one figure": "Line,Budget;Fuel,1200;Paint,120;Sails,12",
}


@pytest.mark.parametrize(
    ("ledger", "budget"),
    [
        *((each, "months across") for each in LEDGERS),
        *(("plain", each) for each in list(BUDGETS)[1:]),
    ],
)
def test_any_ledger_is_set_against_any_budget(ledger, budget):
    found = analyses.compare_budget(table(LEDGERS[ledger]), table(BUDGETS[budget]))
    variances = dict(zip(found.table["Item"], found.table["Variance"], strict=True))
    assert variances == {"Fuel": 40, "Rope": 7, "Sails": -2, "Paint": -15, "Total": 30}
    assert "No budget: Rope." in found.text and "No actual figures: Sails." in found.text


def test_a_budget_gives_the_one_thing_that_was_asked_for():
    def asked(**arguments):
        ledger, budget = table(LEDGERS["plain"]), table(BUDGETS["months across"])
        return analyses.compare_budget(ledger, budget, **arguments).value

    assert asked(only=["fuel"], period="February", show="amount over") == 30
    assert asked(only=["Fuel"], show="amount left") == 60
    assert asked(show="lines over")["Item"].tolist() == ["Fuel", "Rope"]
    with pytest.raises(TooLittleError, match="no rows for May"):
        asked(period="May")


def test_instalments_joint_payments_and_double_payments_are_each_matched_once():
    bills = table(
        "Bill,Total;A-100,10;A-101,20;A-102,30;A-103,40;A-104,50;A-105,60;A-106,70;A-1000,80"
    )
    bank = table(
        "Text,Paid in,Paid out;x a100,10,;again A-100,10,;A101 part,5,;A101 rest,15,;A-102 & A-103,70,;"
        "for 104,50,;A 105,59,;cash,70,;fee,,3"
    )
    found = analyses.reconcile_tables(bills, bank, "unmatched rows", other_amount="Paid in")
    assert found.value["Bill"].tolist() == ["A-1000"]
    assert analyses.reconcile_tables(bills, bank, "differing rows").value.iloc[:, 0].tolist() == [
        "A-105"
    ]
    assert analyses.reconcile_tables(bank, bills, "unmatched rows").value.iloc[:, 0].tolist() == [
        "again A-100",
        "fee",
    ]
    assert analyses.reconcile_tables(bank, bills, "unmatched total").value == 10


def test_equal_amounts_go_with_the_nearest_date_and_row_numbers_are_no_reference():
    card = table("No,Day,Sum;1,2025-05-01,-9;2,2025-05-05,-9;3,2025-05-20,-4;4,2025-05-21,-6")
    slips = table("No,Day,Sum;1,2025-05-22,6;2,2025-01-01,4;3,2025-05-06,9")
    assert analyses.reconcile_tables(card, slips, "unmatched rows").value.iloc[:, 0].tolist() == [
        1,
        3,
    ]


def test_lists_without_amounts_are_matched_by_name():
    staff, badges = (
        table("Name;Ines Moor;Tom Vale;Al Reed"),
        table("Holder;tom  vale;AL REED;Jo Finn"),
    )
    assert analyses.reconcile_tables(staff, badges, "unmatched rows").value.iloc[:, 0].tolist() == [
        "Ines Moor"
    ]


@pytest.mark.parametrize(
    "paid",
    [
        {"Status": ["Unpaid", "PAID", "Open", "Part paid"], "Sum": [10, 20, 30, 15]},
        {"Paid": ["No", "Yes", "No", "No"], "Sum": [10, 20, 30, 15]},
        {
            "Date paid": pd.to_datetime([None, "2025-06-01", "2025-08-01", None]),
            "Sum": [10, 20, 30, 15],
        },
        {"Sum": [10, 20, 30, 40], "Amount paid": [None, 20, 0, 25]},
        {"Total": [10, 20, 30, 40], "Outstanding": [10, 0, 30, 15]},
    ],
)
def test_only_what_is_still_owed_is_aged(paid):
    bills = table(
        "Client,Issued,Due;a,2025-01-01,2025-06-30;b,2025-01-01,2025-06-01;a,2025-01-01,2025-05-31;b,2025-01-01,2025-03-31"
    ).assign(**paid)
    found = analyses.age_balances(bills)
    assert found.value["Amount"].tolist() == [10, 30, 0, 0, 15]
    assert found.table["Total"].tolist() == [40, 15, 55]
    assert analyses.age_balances(bills, "amount", "overdue").value == 45


def test_an_unfinished_month_is_left_out_or_compared_like_for_like():
    days = pd.date_range("2023-01-01", "2025-03-10").repeat(2)
    trips = pd.DataFrame({"Day": days, "Boat": ["a", "b"] * (len(days) // 2), "Fare": 10.0})
    assert "in January 2025 to 560 in February 2025" in analyses.explain_change(trips).text
    assert analyses.explain_change(trips, period="March").text.startswith("Fare held, from 200")
    found = analyses.forecast_ahead(trips, period="next month")
    assert found.value == pytest.approx(600, rel=0.01)
    assert "March 2025 is not finished, and is left out." in found.remarks


def test_too_little_history_is_said():
    with pytest.raises(TooLittleError, match="3 finished months"):
        analyses.forecast_ahead(table("Month,Sales;2025-01,5;2025-02,6;2025-03,7;2025-04,"))


@pytest.mark.parametrize(
    "text",
    [
        "Boat,Jan,Feb,Mar;a,5,5,5;b,7,7,1",
        "File,Boat,Fare;trips_aug,a,5;trips_aug,b,1;trips_jul,a,5;trips_jul,b,7",
        "Year,Month,Boat,Fare;2024,12,a,5;2024,12,b,7;2025,1,a,5;2025,1,b,1",
        "Month,Boat,Fare;Feb 2025,a,5;Feb 2025,b,7;Mar 2025,a,5;Mar 2025,b,1;Apr 2025,a,",
    ],
)
def test_periods_need_not_be_dates(text):
    first = analyses.explain_change(table(text)).table.iloc[0]
    assert (first["Boat"], first["Change"]) == ("b", -6)


@pytest.mark.parametrize(
    "written",
    [
        lambda left: left.astype(int),
        lambda left: left.map({True: "Y", False: "N"}),
        lambda left: left.map({True: "Resigned", False: "Active"}),
        lambda left: pd.Series(pd.Timestamp("2025-01-01"), left.index).where(left),
    ],
)
def test_an_outcome_may_be_written_in_any_way_and_its_copies_are_left_out(written):
    staff = generated.noise(0, 400).assign(Number=np.arange(400))
    left = (staff["Hours"] > 5) & (staff["Amount"] > 100)
    staff = staff.assign(Gone=written(left), Reason=np.where(left, "Moved", None))
    found = analyses.rank_drivers(staff, "Gone")
    assert found.table["Column"].iloc[0] == "Hours"
    assert not {"Reason", "Number"} & set(found.table["Column"])
    assert analyses.judge_difference(staff, "Hours", "Gone").value is True


def test_counts_out_of_a_total_and_paired_columns_get_their_own_tests():
    pages = table("Page,Visitors,Orders;old,4000,80;new,4100,130")
    assert "chi-squared" in analyses.judge_difference(pages, "Orders", "Page").reading
    before = np.arange(40.0, 80)
    marks = pd.DataFrame({"Mark before": before, "Mark after": before + np.resize([0, 2], 40)})
    found = analyses.judge_difference(marks, "Mark after", "Mark before")
    assert found.value is True and "paired" in found.reading


def test_a_bill_typed_again_is_a_double_and_a_monthly_rent_only_out_of_turn():
    rows = [f"2025-{m:02}-01,Quay Estates,R-{900 + m},500" for m in range(1, 13)]
    rows += ["2025-02-03,Mast Ltd,INV-0417,81.5", "2025-04-20,MAST,417 A,81.5"]
    for more, doubles in (
        ([], ["417 A"]),
        (["2025-05-03,Quay Estates,R-777,500"], ["R-777", "417 A"]),
    ):
        payments = table(";".join(["Day,Supplier,Bill,Sum", *rows, *more]))
        assert analyses.find_unusual(payments, "double payments").table["Bill"].tolist() == doubles


def test_staff_are_followed_from_their_first_day_to_their_last():
    staff = table(
        "Name,Started,Left;a,2023-02-01,;b,2023-03-01,2023-06-30;c,2023-09-01,2024-11-30;d,2023-12-01,;e,2024-05-01,"
    )

    def kept(**arguments):
        return analyses.follow_cohorts(staff, show="percent kept", **arguments).value

    assert kept(among="newcomers", cohort="2023") == 50
    assert kept(cohort="2023", months=12) == 75
    assert kept(cohort="2024") == pytest.approx(100 * 2 / 3)
    cohorts = analyses.follow_cohorts(staff, every="year").table
    assert cohorts.iloc[0].tolist() == ["2023", 4, 50]


def test_customers_who_come_back_are_counted_once():
    orders = table(
        "Day,Client;2025-01-01,a;2025-01-09,a;2025-01-20,b;2025-02-02,A;2025-02-03,a;2025-02-10,c;2025-03-31,c"
    )
    found = analyses.follow_cohorts(orders, cohort="January", later="February", show="percent kept")
    assert found.value == 50
    assert found.table["Month 1 %"].tolist() == [50, 100]


def test_a_pivots_totals_and_a_concentration_are_those_of_the_rows():
    trips = generated.noise(1)
    ours = analyses.pivot_with_totals(trips, "Boat", "Harbour", "average", "Amount").table
    theirs = trips.pivot_table("Amount", "Boat", "Harbour", margins=True)
    assert ours.iloc[:, 1:].to_numpy() == pytest.approx(theirs.to_numpy())
    clients = table("Client,Sum;a,50;b,30;c,10;d,6;e,4")
    assert analyses.measure_concentration(clients, show="how many make that percent").value == 2
    assert analyses.measure_concentration(clients, show="share of the top percent").value == 50


ODD_TABLES = {
    "one row": lambda t: t.head(1),
    "no figures": lambda t: t.assign(Amount=np.nan, Hours=np.nan),
    "all the same": lambda t: t.assign(Amount=0.0, Hours=3.0, Day=t["Day"].max()),
    "gaps everywhere": lambda t: t.mask(np.random.default_rng(0).random(t.shape) < 0.3),
    "only text": lambda t: t[["Boat", "Agent"]],
    "our own names": lambda t: t.set_axis(
        ["Day", "Change", "Total", "Reason", "Figure", "Rows", "Amount"], axis=1
    ),
}


@pytest.mark.parametrize("spoil", ODD_TABLES)
def test_an_odd_table_gives_a_finding_or_a_sentence_on_why_not(spoil):
    rows = ODD_TABLES[spoil](generated.noise(0, 60))
    for method in analyses.ANALYSES.values():
        others = {p.name: rows for p in method.parameters.values() if p.kind == "table"}
        try:
            said = method.function(rows, **others).as_data(100)["text"]
        except MisfitError as error:
            said = str(error)
        assert said.endswith(".") and "nan" not in said.split(), method.name


def test_a_small_group_that_moved_by_chance_does_not_hide_a_larger_move():
    with hushtable.open(month_end.NEXT_FILES[0]) as session:
        session.change("remove_duplicates")
        session.change("remove_rows", where="[Status] = 'Void'")
        session.change("merge_spellings", column="Branch")
        ledger = session.rows()
    for month in ("September", "October"):
        assert analyses.explain_change(ledger, period=month).table.iloc[0, 0] == "Marketing"


@pytest.mark.parametrize("period", ["2025", "year to date"])
def test_part_of_a_year_of_monthly_figures_is_set_against_the_same_months(period):
    months = pd.period_range("2024-01", "2025-03", freq="M")
    rows = (f"{month},{team},{month.year - 2014}" for month in months for team in "AB")
    found = analyses.explain_change(table(f"Month,Team,Pay;{';'.join(rows)}"), period=period)
    assert "from 60 in Q1 2024 to 66 in Q1 2025" in found.text


@pytest.mark.parametrize("bills", [
    "Due,Total,Amount paid,Amount due;2025-01-05,100,30,70;2025-02-05,50,0,50",
    "Due,Amount paid,Balance due;2025-01-05,30,70;2025-02-05,0,50",
    "Due,Amount due,Amount paid;2025-01-05,100,30;2025-02-05,50,0",
    "Due,Amount,Payment no,Payment days;2025-01-05,70,9001,30;2025-02-05,50,,60",
])  # fmt: skip
def test_a_part_payment_is_taken_off_once_and_nothing_else_is(bills):
    assert analyses.age_balances(table(bills), "amount").value == 120


def test_months_that_the_budget_does_not_cover_are_doubted():
    ledger, budget = table(LEDGERS["plain"]), table("Line,Feb-25,Mar-25;Fuel,100,100;Paint,9,9")
    assert (
        "only for February to March 2025"
        in analyses.compare_budget(ledger, budget, period="Q1").doubt
    )
    assert not analyses.compare_budget(ledger, budget, period="February").doubt


def test_a_cancelled_order_is_not_a_customer_who_left():
    orders = table(
        "Day,Customer,Cancelled;2025-01-05,A,2025-01-06;2025-01-09,B,;2025-01-20,B,;2025-02-07,A,;2025-02-28,A,"
    )
    found = analyses.follow_cohorts(orders, "Customer", cohort="January", later="February")
    assert "Of 2 who were there in January 2025, 1 (50%) came back" in found.text
