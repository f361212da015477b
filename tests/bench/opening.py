"""`hushtable inspect` on a million rows, against pandas."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.bench.measuring import median_seconds, memory_bytes, report, running, write_orders

INSPECT = (sys.executable, "-m", "hushtable", "inspect")
PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1], parse_dates=['Date'])"


def peak_bytes(file):
    process, peak = psutil.Popen([*INSPECT, file], stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, memory_bytes(process))
        time.sleep(0.005)
    return peak


with tempfile.TemporaryDirectory() as folder:
    idle, small, large = (write_orders(Path(folder, f"{n}.csv"), n) for n in (10, 10**5, 10**6))
    ours, plain, tenth = median_seconds(
        running(*INSPECT, large),
        running(sys.executable, "-c", PANDAS, large),
        running(*INSPECT, small),
    )
    report("1M rows, against pandas.read_csv", ours / plain, 1.0, f"{ours:.2f} s, {plain:.2f} s")
    report("1M rows, against 100,000", ours / tenth, 12, f"{ours:.2f} s, {tenth:.2f} s")
    extra, size = peak_bytes(large) - peak_bytes(idle), large.stat().st_size
    report(
        "Peak memory above idle, against the file",
        extra / size,
        5,
        f"{extra >> 20} MB, {size >> 20} MB",
    )
