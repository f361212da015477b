"""What the benchmarks share."""

import contextlib
import statistics
import subprocess
import threading
import time

import numpy as np
import pandas as pd
import psutil


def report(what, ratio, target, detail, at_least=False):
    met = ratio >= target if at_least else ratio <= target
    bound = f"{'at least' if at_least else 'at most'} {target}"
    print(
        f"  {what:<52}{ratio:7.2f}  {bound:<14}{'met' if met else 'MISSED':<7}{detail}", flush=True
    )


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(*works, times=5):
    """They take turns, so that a slow spell of the machine hits all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(times)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def running(*command, **options):
    return lambda: subprocess.run(command, check=True, capture_output=True, **options)


def memory_bytes(process):
    """Of it and its children, with shared pages counted once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_full_info().pss
    return total


@contextlib.contextmanager
def peak(size, every_s=0.2):
    """Gives a list that a thread keeps adding `size()` to."""
    sizes, ended = [size()], threading.Event()

    def watch():
        while not ended.wait(every_s):
            sizes.append(size())

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield sizes
    finally:
        ended.set()
        watcher.join()


def write_orders(file, rows):
    random = np.random.default_rng(0)
    pd.DataFrame({
        "Order": np.arange(rows),
        "Date": np.datetime64("2020-01-01") + random.integers(0, 1800, rows),
        "Region": random.choice(["North", "South", "East", "West"], rows),
        "Product": random.choice([f"Product {n}" for n in range(200)], rows),
        "Customer": random.choice([f"Customer {n}" for n in range(20_000)], rows),
        "Channel": random.choice(["Shop", "Web", "Phone"], rows),
        "Units": random.integers(1, 40, rows),
        "Price": random.uniform(1, 500, rows).round(2),
        "Discount": random.uniform(0, 0.3, rows).round(3),
        "Sales": random.lognormal(5, 1, rows).round(2),
    }).to_csv(file, index=False)  # fmt: skip
    return file
