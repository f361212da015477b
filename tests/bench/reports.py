"""Plain files must not pay for the reading of reports: `hushtable inspect`, against the first release."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd

from tests.bench.measuring import median_seconds, report, running, write_orders

EARLIER = os.environ.get("BENCH_EARLIER", "6bdc418")
ROWS = int(os.environ.get("BENCH_ROWS", 300_000))
PACKAGES = ("desktop_app", "kernel", "models")


def inspecting(root, file):
    path = os.pathsep.join(str(root / package) for package in PACKAGES)
    command = (sys.executable, "-m", "hushtable", "inspect", file)
    return running(*command, env=os.environ | {"PYTHONPATH": path})


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    archive = subprocess.run(
        ["git", "archive", EARLIER, *PACKAGES], check=True, capture_output=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    for root in (Path.cwd(), folder):
        for package in PACKAGES:
            compileall.compile_dir(root / package, quiet=1)
    text, book = write_orders(folder / "orders.csv", ROWS), folder / "orders.xlsx"
    pd.read_csv(text, parse_dates=["Date"]).to_excel(book, index=False, engine="xlsxwriter")
    for file, target, times in ((text, 1.0, 9), (book, 1.3, 3)):
        works = (inspecting(root, file) for root in (Path.cwd(), folder))
        now, before = median_seconds(*works, times=times)
        what = f"{ROWS:,} rows as {file.suffix[1:]}, against {EARLIER}"
        report(what, now / before, target, f"{now:.2f} s, {before:.2f} s")
