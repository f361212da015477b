"""Opening files from the command line, and `hushtable inspect`."""

import getpass
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hushtable.cli.terminal import CommandError, print_json, printable, remarks, results
from hushtable.sources import passwords
from hushtable.sources.display import plain_rows
from hushtable.sources.opening import Opener, Origin
from hushtable.sources.options import ImportOptions
from hushtable.sources.source import Document, RemoteTable, Table
from hushtable.workspace.home import WORKSPACE_SUFFIX, load_settings

if TYPE_CHECKING:
    import pyarrow as pa

SHOWN_ROWS = 50


def _opener(paths: Sequence[Origin]) -> Opener:
    for path in paths:
        if isinstance(path, Path) and path.suffix.lower() == WORKSPACE_SUFFIX:
            raise CommandError(
                f"{path.name} is a workspace. Open it in the window, use `hushtable rerun`, or name its files."
            )
    return Opener(memory_bytes=load_settings().memory_gb << 30, ask_password=ask_password)


def ask_password(file_name: str, was_wrong: bool) -> str | None:
    if not (sys.stdin and sys.stdin.isatty()):
        remarks.print(f"With no terminal to ask on, a password is taken from {passwords.VARIABLE}.")
        return None
    again = "That was not it. " if was_wrong else ""
    try:
        return getpass.getpass(printable(f"{again}Password of {file_name}: "))
    except EOFError:
        return None


def open_all(paths: Sequence[Origin], options: ImportOptions) -> list["Table"]:
    with _opener(paths) as opener:
        tables, problems = opener.open_all(paths, options)
    if opener.lack_a_part or not tables:
        raise CommandError("\n".join(problems))
    for problem in problems:
        remarks.print(printable(problem))
    return tables


def inspect(paths: Sequence[Origin], options: ImportOptions, data: bool, json: bool) -> None:
    with _opener(paths) as opener:
        tables, problems = opener.open_all(paths, options)
    if json and tables:
        print_json({"tables": [_table_json(table, data) for table in tables]})
    for table in () if json else tables:
        unit = "passage" if isinstance(table, Document) else "row"
        size = f"{table.profile.rows:,} {unit}{'' if table.profile.rows == 1 else 's'}"
        results.print(printable(f"{table.name}: {size}"), style="bold")
        for note in table.notes:
            results.print(printable(f"  {note}"), style="yellow")
        for column in table.profile.columns:
            facts = [column.type, column.unit, column.gaps and f"{column.gaps:,} empty"]
            results.print(
                printable(f"  {column.name}: {', '.join(str(fact) for fact in facts if fact)}")
            )
        if data:
            print_rows(table.rows.arrow, table.profile.rows)
    if problems:
        raise CommandError("\n".join(problems))


def print_rows(rows: "pa.Table", row_count: int) -> None:
    from rich import box
    from rich.table import Table as Grid
    from rich.text import Text

    from hushtable.workspace.exports.tables import shown_columns

    grid = Grid(box=box.SIMPLE_HEAD)
    for name, kind in zip(rows.column_names, rows.schema.types, strict=True):
        grid.add_column(Text(printable(name)), justify="left" if "string" in str(kind) else "right")
    for row in zip(*shown_columns(rows, SHOWN_ROWS), strict=True):
        grid.add_row(*(Text(printable(cell)) for cell in row))
    results.print(grid, soft_wrap=False)
    if row_count > SHOWN_ROWS:
        remarks.print(f"The first {SHOWN_ROWS} of {row_count:,} rows. --json gives more.")


def _table_json(table: "Table", data: bool) -> dict[str, Any]:
    return {
        "name": table.name,
        "sheet": table.sheet,
        "rows": table.profile.rows,
        "notes": table.notes,
        "columns": [{"name": column.name, "type": column.type} for column in table.profile.columns],
        "kind": {RemoteTable: "queried", Document: "document"}.get(type(table), "loaded"),
    } | ({"data": plain_rows(table.rows.arrow), "whole": table.is_whole} if data else {})
