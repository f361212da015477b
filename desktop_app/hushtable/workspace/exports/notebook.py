"""The analysis as a Jupyter notebook that needs only pandas and pyarrow."""

import ast
import datetime as dt
import html
import re
from collections.abc import Sequence
from pathlib import Path

import nbformat
import pyarrow.parquet as pq
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from hushtable.analyst.steps import Answer
from hushtable.sources.source import RemoteTable, Table
from hushtable.workspace.writing import replacing, write_file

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


def save_notebook(tables: Sequence[Table], answers: Sequence[Answer], path: Path) -> None:
    """The tables go beside it as Parquet files, since pandas would read the originals otherwise.

    A table that stays in its database does not: its first rows would pass for all of it.
    """
    lone = len(tables) == 1
    tables = [table for table in tables if not isinstance(table, RemoteTable)]
    files = {table.name: f"{path.stem}.{table.name}.parquet" for table in tables}
    for table in tables:
        with replacing(path.with_name(files[table.name])) as file:
            pq.write_table(table.rows.arrow, file)
    cells = [new_code_cell(_SETUP.format(files=files))]
    alias = f"df = {tables[0].name}\n" if lone and tables else ""
    for answer in answers:
        if answer.status == "failed" or not (answer.code or answer.citations):
            continue
        doubt = answer.doubt and f"Best guess. {answer.doubt}"
        said = (answer.question, doubt, answer.text if answer.citations else answer.reading)
        cells.append(new_markdown_cell("## " + "\n\n".join(map(_as_text, filter(None, said)))))
        if answer.code and tables and files.keys() >= set(answer.sources):
            start = f"start('{answer.today or dt.date.today()}')\n{alias}"
            cells.append(new_code_cell(start + _showing(answer.code)))
        elif answer.code:
            cells.append(new_raw_cell(_ELSEWHERE + answer.code))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    write_file(
        path, nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})).encode()
    )


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]$#|~!])", r"\\\1", html.escape(" ".join(text.split()), quote=False))


def _showing(code: str) -> str:
    """A notebook shows a cell's last expression, and nothing for an assignment."""
    match ast.parse(code).body[-1:]:
        case [ast.Assign([ast.Name(name)])]:
            return f"{code}\n{name}"
        case [ast.Expr()]:
            return code
    return f"{code}\nglobals().get('answer')"
