"""An edit of an answer's parts, against its pandas alone. --rows=N tries it on fewer rows."""

import contextlib
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hushtable.computation.pieces import Condition
from hushtable.computation.terms import Constant, Field, Measure, Operation
from hushtable.workspace.correcting import edited, opened
from hushtable.workspace.workspace import Workspace
from tests.bench.measuring import median_seconds, report, write_orders
from tests.support import open_files

NEVER = threading.Event()
ALLOWANCE_S = 0.2
WEB = Condition(Field("Channel"), "!=", (Constant("Web"),)).term
MONTH = Operation("calendar month", (Field("Date"),))
MEDIAN = Measure("median", (Field("Sales"),))
TOTAL = "answer = orders['Sales'].sum()"
BY_REGION = "answer = orders.groupby('Region')['Sales'].sum()"
WINNER = "answer = orders.groupby('Product')['Sales'].sum().idxmax()"
EDITS = {
    "A filter on a total": (TOTAL, {"filters": (WEB,)}),
    "The median in a table": (BY_REGION, {"figures": (MEDIAN,)}),
    "A filter and months in a table": (BY_REGION, {"filters": (WEB,), "per": (MONTH,)}),
    "A parent's column in a table": (BY_REGION, {"per": (Field("Maker"),)}),
    "A pivot table with totals": (
        BY_REGION,
        {"per": (Field("Region"), Field("Channel")), "across": True, "totals": True},
    ),
    "A filter on a winner, with its ranking": (WINNER, {"filters": (WEB,)}),
    "A winner by a parent's column": (WINNER, {"filters": (WEB,), "per": (Field("Maker"),)}),
}


def measure(workspace, frames, what, code, changes):
    tables = workspace.desk(NEVER).tables
    answer = workspace.run(code, NEVER, what)
    recipe = replace(opened(answer, tables).editable.recipe, **changes)
    new = edited(workspace, answer, recipe, NEVER)
    assert new.status == "answered", new.text
    alone, whole = median_seconds(
        lambda: exec(new.code, {"pd": pd, **{n: f.copy(deep=False) for n, f in frames.items()}}),
        lambda: opened(edited(workspace, answer, recipe, NEVER), tables),
    )
    detail = f"{whole:.2f} s, against {alone:.2f} s"
    report(what, max(whole - ALLOWANCE_S, 0) / alone, 1.5, detail)


def main(rows):
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Workspace()) as workspace:
        makers = "".join(f"Product {n},Maker {n % 12}\n" for n in range(200))
        (products := Path(folder, "products.csv")).write_text(f"Product,Maker\n{makers}")
        workspace.set_tables(open_files(write_orders(Path(folder, "orders.csv"), rows), products))
        frames = {table.name: table.rows.arrow.to_pandas() for table in workspace.tables}
        print(f"  (the edit less {ALLOWANCE_S} s, over its pandas alone, on {rows:,} rows)")
        for what, (code, changes) in EDITS.items():
            measure(workspace, frames, what, code, changes)


if __name__ == "__main__":
    main(next((int(a.removeprefix("--rows=")) for a in sys.argv[1:]), 1_000_000))
