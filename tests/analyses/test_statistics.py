"""What the analyses promise of seeded data. `python -m tests.bench analyses` takes more seeds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hushtable_methods import analyses
from hushtable_methods.analyses.smoothing import back_test
from tests.analyses import generated, measuring


def test_what_was_planted_comes_first():
    assert measuring.change_found_first(range(40)) >= 0.9
    assert measuring.driver_found_first(range(20)) >= 0.9


def test_little_is_claimed_of_noise():
    claims = [measuring.claimed_of_noise(claim, range(9)) for claim in measuring.CLAIMS]
    assert np.mean(claims) <= 0.07


def test_forecast_intervals_hold_about_eight_times_in_ten():
    assert 0.7 <= measuring.held_by_intervals(range(30)) <= 0.9


def test_forecasts_of_real_series_beat_last_years_figures(shared):
    names = ("cafe_turnover", "wine_sales", "passengers", "power_generated", "pharmacy_spend")
    tables = (pd.read_csv(shared / "evals/analysis/tables" / f"{name}.csv") for name in names)
    trials = [back_test(table.iloc[:, 1].to_numpy(float), 12) for table in tables]
    assert sum(trial.error < trial.naive_error for trial in trials) >= 4


@pytest.mark.parametrize("seed", range(4))
def test_contributions_add_up_to_the_change(seed):
    table, how, _ = generated.with_a_change(seed)
    found = analyses.explain_change(table, how)
    by_month = table.groupby(table["Day"].dt.month)["Amount"].agg({"total": "sum"}.get(how, "mean"))
    *groups, whole = found.table["Change" if how == "total" else "Effect"]
    first, *bars, last = found.drawing.data["amount"]
    assert [sum(groups), whole, sum(bars)] == pytest.approx(
        [by_month[8] - by_month[7]] * 3, abs=1e-4
    )
    assert [first, last] == pytest.approx([by_month[7], by_month[8]])


def test_a_shift_of_mix_is_told_from_a_change_of_rate():
    rows = [("2025-01-15", "Day", 100)] * 9 + [("2025-01-15", "Hour", 20)]
    rows += [("2025-02-15", "Day", 100)] * 5 + [("2025-02-15", "Hour", 20)] * 5
    table = pd.DataFrame(rows, columns=["Month", "Hire", "Price"]).astype(
        {"Month": "datetime64[us]"}
    )
    whole = analyses.explain_change(table).table.iloc[-1]
    assert (whole["Mix effect"], whole["Rate effect"]) == (-32, 0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("match", ["automatic", "amount"])
def test_a_reconciliation_ties_out_to_the_cent(seed, match):
    bills, bank, fate = generated.two_books(seed)
    summary = analyses.reconcile_tables(bills, bank, match=match).value
    assert summary.iloc[:-1, 1:].sum().round(2).tolist() == summary.iloc[-1, 1:].tolist()
    ours, theirs = bills["Total"].sum(), bank["Credit"].sum()
    ends = [ours, theirs, theirs - ours, len(bills), len(bank)]
    assert summary.iloc[-1, 1:].tolist() == np.round(ends, 2).tolist()
    lacking = analyses.reconcile_tables(bills, bank, "unmatched rows", match).value
    assert list(lacking["Bill"]) == list(
        bills["Bill"][fate != "paid" if match == "amount" else fate == "unpaid"]
    )


def test_the_tests_agree_with_scipy():
    table = generated.noise(0)
    two, several = ([*table.groupby(by)["Amount"].agg(list)] for by in ("Cancelled", "Boat"))
    wanted = {
        ("Amount", "Cancelled"): stats.ttest_ind(*two, equal_var=False),
        ("Amount", "Boat"): stats.f_oneway(*several, equal_var=False),
        ("Cancelled", "Boat"): stats.chi2_contingency(
            pd.crosstab(table["Cancelled"], table["Boat"])
        ),
        ("Agent", "Boat"): stats.chi2_contingency(pd.crosstab(table["Agent"], table["Boat"])),
    }
    for columns, result in wanted.items():
        assert analyses.judge_difference(table, *columns).chance == pytest.approx(result.pvalue)


def test_a_row_is_odd_for_its_group_though_ordinary_for_the_table():
    table = generated.noise(2)
    table["Amount"] *= table["Boat"].str[-1].astype(int) * 2 + 1
    table.loc[place := (table["Boat"] == "Boat 0").idxmax(), "Amount"] = 900
    found = analyses.find_unusual(table)
    assert found.table["Day"].tolist() == [table.loc[place, "Day"]]
    assert "the usual" in found.text and "Boat “Boat 0”" in found.text
    assert "900" in analyses.find_interesting(table).text


def test_a_gross_figure_in_another_column_is_pointed_out():
    table = generated.noise(2).assign(Litres=lambda rows: 30.0 + rows.index % 7)
    assert "Litres" not in analyses.find_unusual(table, amount="Amount").text
    table.loc[5, "Litres"] = 2400
    text = analyses.find_unusual(table, amount="Amount").text
    assert "Litres has 1 unusual row" in text and "2,400" in text
