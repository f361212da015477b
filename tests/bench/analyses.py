"""Each analysis on a million rows beside one group-by total, how it grows, and its statistics."""

import math
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from hushtable_methods import analyses
from tests.analyses import generated, measuring
from tests.bench.measuring import median_seconds, report, write_orders

ROWS, FEWER = 1_000_000, 100_000
SEEDS = range(200)
N_LOG_N = round(ROWS * math.log(ROWS) / (FEWER * math.log(FEWER)), 1)


def works(orders):
    months = pd.period_range("2024-01", periods=12, freq="M").strftime("%b")
    budget = pd.DataFrame(
        {"Line": [f"Product {n}" for n in range(200)], **dict.fromkeys(months, 1e4)}
    )
    paid = orders[["Order", "Date", "Sales"]].sample(frac=0.95, random_state=0, ignore_index=True)
    given = {
        "explain_change": {"period": "June 2022 to 2024", "against": "2020 to May 2022"},
        "judge_difference": {"outcome": "Sales", "by": "Region"},
        "compare_budget": {"budget": budget},
        "reconcile_tables": {"other": paid},
        "pivot_with_totals": {"rows": "Product", "across": "Region"},
    }
    return {
        n: partial(m.function, orders, **given.get(n, {})) for n, m in analyses.ANALYSES.items()
    }


def speed():
    with tempfile.TemporaryDirectory() as folder:
        file = write_orders(Path(folder) / "orders.csv", ROWS)
        orders = pd.read_csv(file, parse_dates=["Date"])
    fewer = works(orders.head(FEWER).copy())
    for name, work in works(orders).items():
        fewer[name]()
        whole, part, total = median_seconds(
            work, fewer[name], lambda: orders.groupby("Region")["Sales"].sum(), times=3
        )
        report(f"{name} / one group-by total", whole / total, 30, f"{whole:.2f} s / {total:.3f} s")
        report("  ten times the rows", whole / part, N_LOG_N, f"{whole:.2f} s / {part:.2f} s")


def reconciling():
    """A cross join of ten times the rows would take a hundred times as long."""
    ways = {"by a reference in free text": {}, "by amount, all the same": {"match": "amount"}}
    for way, arguments in ways.items():
        books = [generated.two_books(0, rows)[:2] for rows in (FEWER, FEWER // 10)]
        if arguments:
            books = [
                (a.assign(Total=np.float64(9)), b.assign(Credit=np.float64(9))) for a, b in books
            ]
        many, few = median_seconds(
            *(partial(analyses.reconcile_tables, *pair, **arguments) for pair in books), times=3
        )
        report(f"100,000 / 10,000 rows {way}", many / few, 12.5, f"{many:.2f} s / {few:.2f} s")


def statistics():
    report("planted change comes first", measuring.change_found_first(SEEDS), 0.9, "", True)
    report("planted driver comes first", measuring.driver_found_first(SEEDS), 0.9, "", True)
    for claim in measuring.CLAIMS:
        # A plain test claims 5% by design, and it takes more tables to tell that from 7%.
        seeds = range(1_000) if claim.endswith("differ") else SEEDS
        share = measuring.claimed_of_noise(claim, seeds)
        report(f"on noise, {claim}", share, 0.07, f"{share:.1%} of {len(seeds):,}")
    held = measuring.held_by_intervals(SEEDS)
    report("80% intervals hold, distance from 0.8", abs(held - 0.8), 0.1, f"{held:.1%}")


if __name__ == "__main__":
    speed()
    reconciling()
    statistics()
