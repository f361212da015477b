"""A grouped total over a 5 GB CSV, with the app's memory limit at 2 GB, against DuckDB's own."""

import contextlib
import tempfile
import threading
import time
from pathlib import Path

import duckdb
import pandas as pd
import psutil

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.workspace.workspace import Workspace
from hushtable_kernel.client import Limits
from tests.bench.measuring import median_seconds, memory_bytes, report, write_orders

SIZE, CAP = 5 * 10**9, 2 << 30


def write(folder):
    """The same million rows over and over, so that the exact totals are known in pence."""
    block = write_orders(folder / "block.csv", 1_000_000)
    heading, _, rows = block.read_bytes().partition(b"\n")
    copies = -(-SIZE // len(rows))
    with (file := folder / "orders.csv").open("wb") as opened:
        opened.writelines([heading + b"\n", *[rows] * copies])
    orders = pd.read_csv(block)
    pence = (orders["Sales"] * 100).round().astype(int).groupby(orders["Region"]).sum()
    return file, (pence * copies).to_dict()


@contextlib.contextmanager
def watching():
    """The peak memory of this process's children: the workers and the kernel."""
    peak, done = [0], threading.Event()

    def watch():
        while not done.wait(0.5):
            peak[0] = max(peak[0], sum(map(memory_bytes, psutil.Process().children())))

    threading.Thread(target=watch).start()
    try:
        yield peak
    finally:
        done.set()


with tempfile.TemporaryDirectory() as folder, watching() as peak:
    file, exact = write(Path(folder))
    started = time.perf_counter()
    with Opener(memory_bytes=CAP) as opener:
        tables = opener.open(file, ImportOptions())
    print(f"  {tables[0].profile.rows:,} rows opened in {time.perf_counter() - started:.0f} s")

    def ours():
        """A new workspace each time, since one remembers its queries. Its start is timed too."""
        with contextlib.closing(Workspace(Limits(memory_bytes=CAP))) as workspace:
            workspace.set_tables(tables)
            outcome = workspace.kernel.run("(df.groupby('Region')['Sales'].sum() * 100).round()")
        assert {r["Region"]: r["Sales"] for r in outcome.value.rows.to_pylist()} == exact

    def theirs():
        with duckdb.connect(config={"memory_limit": "2GB"}) as own:
            own.execute(
                "SELECT Region, SUM(Sales) FROM read_csv(?) GROUP BY 1", [str(file)]
            ).fetchall()

    mine, own = median_seconds(ours, theirs, times=3)
report(
    "grouped total, exact to the penny, to DuckDB's", mine / own, 1.5, f"{mine:.1f} s, {own:.1f} s"
)
report("peak memory, to the 2 GB cap", peak[0] / CAP, 1, f"{peak[0] >> 20} MB")
