"""`python -m tests.safety.fuzzing TARGET COUNT [SEED]`: damaged input gives only clean errors.

A case that takes over five seconds, or the process passing 2 GB, is a failure. Each case has a seed
of its own, which is printed if it fails.
"""

import base64
import contextlib
import faulthandler
import json
import random
import resource
import sys
import tempfile
import traceback
from pathlib import Path

import pyarrow as pa

from hushtable.analyst.figures import preview
from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading.files import read_tables
from hushtable.sources.reading.profiling import profile
from hushtable.workspace import file_format
from hushtable.workspace.plain_data import answer_json, value_json
from hushtable.workspace.writing import SavingError
from hushtable_kernel import wire
from tests.reports.reading import page_of
from tests.support import SHOP

SECONDS, MEMORY = 5, 2 << 30
CELLS = [
    "", " ", "Total", "n/a", "-", "0", "007", "1.5", "1,5", "1,234.50", "(80)", "1e999", "9" * 30, "25%",
    "$", "€ 3", "2024-02-30", "0001-01-01", "31/12/2024", "12/31/24", "25:61", "9999-12-31 23:59:59",
    "TRUE", "York", '"', '""', "a\nb", "=1+1", "\0", "\ufeff", "é", "Q1 2024", "Jan", "#DIV/0!", "x" * 999,
]  # fmt: skip
ODD = [None, True, -1, 0, 2**63, 1e308, "", "x", [], {}, [[]], [None], {"a": {}}, "AAAA", [1, "a"]]
WORKSPACE = (Path(__file__).parents[1] / "workspace" / "versions" / "1.hushtable").read_bytes()


def damaged(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        place, size = chance.randrange(len(data) + 1), chance.choice([1, 1, 2, 4, 8, 60])
        patch = chance.choice([chance.randbytes(size), b"\xff" * size, bytes(size), b"\x7f" * size])
        data[place : place + size] = chance.choice(
            [patch, patch, b"", data[place : place + size] * 9]
        )
    return bytes(data)


def altered(chance, value):
    """JSON that still parses, with one part changed: a value, or the Arrow inside a text."""
    if isinstance(value, dict | list) and value and chance.random() < 0.92:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = altered(chance, value[key])
        return value
    if isinstance(value, str) and value.startswith("/////"):
        return base64.b64encode(damaged(chance, base64.b64decode(value))).decode()
    return chance.choice(ODD)


def tables(chance, folder):
    separator, width = chance.choice(",;\t|"), chance.randint(1, 6)
    columns = [chance.sample(CELLS, chance.randint(1, 3)) for _ in range(width)]
    rows = [
        [chance.choice(CELLS if chance.random() < 0.1 else cells) for cells in columns][: chance.choice([9, 9, 9, 1, 0])]
        for _ in range(chance.randint(0, 14))
    ]  # fmt: skip
    made = "\n".join(map(separator.join, rows)).encode(
        chance.choice(["utf-8", "utf-16", "cp1252"]), "replace"
    )
    records = json.dumps([dict(enumerate(row)) for row in rows]).encode()
    data = chance.choice(
        [made, made, made, damaged(chance, made), damaged(chance, SHOP.encode()), records]
    )
    (file := folder / chance.choice(["a.csv", "a.csv", "a.txt"])).write_bytes(data)
    with contextlib.suppress(UnreadableFileError):
        for table in read_tables(file, ImportOptions(), None, lambda _: None):
            profile(table.rows, table.units)


def replies(chance, _):
    rows = pa.table(
        {"Town": ["York", None], "Day": pa.array([0, 1], pa.timestamp("us")), "n": [1.5, 2]}
    )
    value = chance.choice([wire.ResultTable(rows, 2, 1)] * 3 + [{"a": [1, "b"]}])
    text = wire.encode(wire.Outcome(value, "printed", extras={"rows": [1, 2]}))
    changed = json.dumps(altered(chance, json.loads(text)))
    text = chance.choice([changed, changed, damaged(chance, text.encode()).decode("latin-1")])
    wire.decode_call(text)
    outcome = wire.decode(text)
    value_json(outcome.value)
    preview(outcome.value)


def workspaces(chance, _):
    changed = json.dumps(altered(chance, json.loads(WORKSPACE))).encode()
    with contextlib.suppress(SavingError):
        saved = file_format.decode(
            changed if chance.random() < 0.8 else damaged(chance, WORKSPACE), "it"
        )
        list(map(answer_json, saved.answers))
        page_of(saved.answers, saved.report)


def main(target, count, first="0"):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    pa.set_memory_pool(pa.system_memory_pool())
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(first), int(first) + int(count)):
            faulthandler.dump_traceback_later(SECONDS, exit=True)
            try:
                globals()[target](random.Random(seed), Path(folder))
            except Exception as error:
                failures += 1
                place = traceback.extract_tb(error.__traceback__)[-1]
                print(seed, f"{Path(place.filename).name}:{place.lineno}", repr(error)[:120])
    faulthandler.cancel_dump_traceback_later()
    sys.exit(f"{failures} of {count} failed" if failures else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
