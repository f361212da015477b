"""The analysis as a Jupyter notebook that needs only pandas and pyarrow."""

import ast
import contextlib
import datetime as dt
import html
import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import nbformat
import pyarrow as pa
import pyarrow.parquet as pq
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from hushtable.analyst.analysing.coding import IMPORT, ending_in
from hushtable.analyst.steps import Answer
from hushtable.cleaning.table import CleanedTable, asked_about
from hushtable.sources.source import Document, RemoteTable, Table
from hushtable.workspace.exports.carried import source_of
from hushtable.workspace.exports.notebook_steps import replayable, shareable, steps_code
from hushtable.workspace.writing import SavingError, check_stop, replacing, same_file

BATCH_CELLS = 2_000_000
_ELSEWHERE = (
    "# The rows for this are not beside the notebook: their table is in a database, or closed.\n"
)
_SETUP = '''import numpy as np
import pandas as pd

# The tables as Hushtable read them: titles and totals left out, numbers and dates typed.
files = {files!r}
tables = {{name: pd.read_parquet(file) for name, file in files.items()}}


def start(day):
    """Each answer starts from untouched tables, on the day on which it was asked."""
    globals().update({{name: table.copy() for name, table in tables.items()}}, today=pd.Timestamp(day))'''


def save_notebook(
    tables: Sequence[Table],
    answers: Sequence[Answer],
    path: Path,
    stop: threading.Event | None = None,
    earlier_sources: Sequence[Path] = (),
) -> None:
    """Write the notebook, and beside it the tables as Parquet files, as Hushtable read them.

    A table that stays in its database is left out: its first rows would pass for all of it. One
    with steps goes as it was read, and the notebook does them again. No copy takes the place of a
    table's own file, or of one of the `earlier_sources`.
    """
    cleaned = replayable(shared := shareable(tables))
    starts = {table.name: table.original for table in cleaned}
    loaded = [
        start
        for table in shared
        if (start := starts.get(table.name, table))
        and not isinstance(start, RemoteTable | Document)
    ]
    files = {table.name: f"{path.stem}.{table.name}.parquet" for table in loaded}
    sources = [*earlier_sources, *(table.path for table in tables if table.path)]
    for name in files.values():
        if any(same_file(source, path.with_name(name)) for source in sources):
            raise SavingError(
                f"{name} is one of your source files, and those are never changed. Choose another name."
            )
    # No file takes its place until all are written, so a stop or a full disk leaves none.
    with contextlib.ExitStack() as drafts:
        notebook = _notebook(files, cleaned, asked_about(tables), answers)
        drafts.enter_context(replacing(path)).write(notebook.encode())
        for table in loaded:
            file = drafts.enter_context(replacing(path.with_name(files[table.name])))
            _write_parquet(table.rows.arrow, file, stop)
        check_stop(stop)


def _write_parquet(rows: pa.Table, file: IO[bytes], stop: threading.Event | None) -> None:
    count = max(1, BATCH_CELLS // max(1, rows.num_columns))
    with pq.ParquetWriter(file, rows.schema) as writer:
        for start in range(0, rows.num_rows, count):
            check_stop(stop)
            writer.write_table(rows.slice(start, count))
    file.flush()


def _step_cells(tables: Sequence[CleanedTable]) -> Iterator[nbformat.NotebookNode]:
    if methods := {step.method: None for table in tables for step in table.done if step.declared}:
        yield new_markdown_cell("## The methods that the steps use")
        yield new_code_cell(source_of(methods), metadata={"jupyter": {"source_hidden": True}})
    for table in tables:
        listed = (f"{n}. {_as_text(step.words)}" for n, step in enumerate(table.done, 1))
        yield new_markdown_cell("\n".join([f"## Steps on {_as_text(table.name)}\n", *listed]))
        yield new_code_cell(steps_code(table))


def _notebook(
    files: dict[str, str],
    cleaned: Sequence[CleanedTable],
    data: Sequence[Table],
    answers: Sequence[Answer],
) -> str:
    cells = [new_code_cell(_SETUP.format(files=files)), *_step_cells(cleaned)]
    if analyses := {answer.call.method: None for answer in answers if answer.call}:
        cells.append(new_markdown_cell("## The analyses, which need SciPy and statsmodels"))
        cells.append(
            new_code_cell(source_of(analyses), metadata={"jupyter": {"source_hidden": True}})
        )
    at_hand = {*files, *(table.name for table in cleaned)}
    alias = f"df = {data[0].name}\n" if len(data) == 1 else ""
    for answer in answers:
        if answer.status == "failed" or not (answer.code or answer.citations):
            continue
        doubt = answer.doubt and f"Best guess. {answer.doubt}"
        said = (answer.question, doubt, answer.text if answer.citations else answer.reading)
        cells.append(new_markdown_cell("## " + "\n\n".join(map(_as_text, filter(None, said)))))
        if answer.code and at_hand and at_hand >= set(answer.sources):
            start = f"start('{answer.today or dt.date.today()}')\n{alias}"
            shown = _analysing(answer.code) if answer.call else _showing(answer.code)
            cells.append(new_code_cell(start + shown))
        elif answer.code:
            cells.append(new_raw_cell(_ELSEWHERE + answer.code))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})))


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]$#|~!])", r"\\\1", html.escape(" ".join(text.split()), quote=False))


def _analysing(code: str) -> str:
    """The notebook has the method's source, and shows the finding above its table."""
    own = (line for line in ending_in(code, "table").split("\n") if not line.startswith(IMPORT))
    *lines, table = own
    return "\n".join([*lines, "print(finding.text)", table])


def _showing(code: str) -> str:
    """A notebook shows a cell's last expression, and nothing for an assignment."""
    match ast.parse(code).body[-1:]:
        case [ast.Assign([ast.Name(name)])]:
            return f"{code}\n{name}"
        case [ast.Expr()]:
            return code
    return f"{code}\nglobals().get('answer')"
