"""Ten steps replayed on a million rows, against the same work in plain pandas.

Replaying ends with a table that the kernel can map and that has its profile; pandas stops at a
DataFrame. --rows=N sets the larger size.
"""

import datetime as dt
import sys
import tempfile
import threading
from pathlib import Path

import pandas as pd
import psutil

from hushtable.cleaning.coding import StepContext
from hushtable.cleaning.replaying import replayed
from hushtable.cleaning.step import Step
from hushtable.sources.frames import table_of
from hushtable_kernel.client import Limits
from tests.bench.measuring import median_seconds, peak, report, write_orders
from tests.support import open_files

CONTEXT = StepContext(Limits(), dt.date.today(), threading.Event())
PRODUCTS = pd.DataFrame({"Code": [f"product {n} " for n in range(200)], "Cost": range(200)})
STEPS = (
    Step("remove_duplicates"),
    Step("remove_rows", {"where": "[Units] < 3"}),
    Step("trim_text", {"columns": ["Customer"], "case": "upper"}),
    Step("merge_spellings", {"column": "Region", "spellings": {"East": "West"}}),
    Step("replace_values", {"column": "Channel", "old": ["Phone"], "new": "Call"}),
    Step("fill_gaps", {"columns": ["Discount"], "value": 0}),
    Step("add_column", {"name": "Net", "formula": "[Units] * [Price] * (1 - [Discount])"}),
    Step("add_date_part", {"name": "Month", "column": "Date", "part": "month name"}),
    Step(
        "look_up", {"other": "products", "bring": ["Cost"], "key": "Product", "other_key": "Code"}
    ),
    Step("remove_columns", {"columns": ["Sales"]}),
)


def in_pandas(df):
    df = df.drop_duplicates()
    df = df[~(df["Units"] < 3)]
    df["Customer"] = df["Customer"].str.strip().str.upper()
    df["Region"] = df["Region"].replace({"East": "West"})
    df["Channel"] = df["Channel"].replace({"Phone": "Call"})
    df["Discount"] = df["Discount"].fillna(0)
    df["Net"] = df["Units"] * df["Price"] * (1 - df["Discount"])
    df["Month"] = df["Date"].dt.month_name()
    costs = PRODUCTS.set_index(PRODUCTS["Code"].str.strip().str.lower())["Cost"]
    df["Cost"] = df["Product"].str.strip().str.lower().map(costs)
    return df.drop(columns="Sales").reset_index(drop=True)


def replay(orders):
    return replayed([orders, table_of("products", PRODUCTS)], {"orders": STEPS}, CONTEXT)[0]


def added_bytes(work):
    """The most that this process's memory grows by, shared pages included."""
    process = psutil.Process()
    with peak(lambda: process.memory_info().rss, every_s=0.002) as sizes:
        work()
    return max(sizes) - sizes[0]


def main(rows):
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            open_files(write_orders(Path(folder) / "orders.csv", count))[0]
            for count in (rows // 10, rows)
        )
    expected = in_pandas(small.rows.arrow.to_pandas())
    pd.testing.assert_frame_equal(replay(small).rows.arrow.to_pandas(), expected)
    # Its rows have not been touched yet, so they count too.
    size, added = large.rows.block.size, added_bytes(lambda: replay(large))
    frame = large.rows.arrow.to_pandas()
    ours, theirs, tenth = median_seconds(
        lambda: replay(large), lambda: in_pandas(frame), lambda: replay(small), times=3
    )
    report(
        f"Ten steps on {rows:,} rows / pandas", ours / theirs, 1.5, f"{ours:.2f} s, {theirs:.2f} s"
    )
    report(
        "Memory, with the table's own / the table's",
        added / size,
        3,
        f"{added >> 20} MB, {size >> 20} MB",
    )
    report("Ten times the rows", ours / tenth, 12, f"{ours:.2f} s, {tenth:.2f} s")


if __name__ == "__main__":
    main(next((int(a.removeprefix("--rows=")) for a in sys.argv[1:]), 1_000_000))
