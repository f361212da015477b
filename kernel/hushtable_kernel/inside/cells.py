"""Run one piece of code in a fresh namespace, on untouched tables."""

import ast
import contextlib
import io
import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hushtable_kernel import wire
from hushtable_kernel.inside.plain import argument, plain
from hushtable_kernel.inside.remote.frame import Frame
from hushtable_kernel.inside.remote.query import TooManyRowsError
from hushtable_kernel.inside.saved_files import files_here, give_instead_of_saving
from hushtable_kernel.inside.screening import screen
from hushtable_kernel.wire import MAX_PRINTED_CHARS, OUT_OF_MEMORY, Outcome, ResultTable, Value


class _Printed(io.StringIO):
    """Keeps the start of what is printed: code can print without end."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED_CHARS - self.tell())])
        return len(text)

    @property
    def text(self) -> str:
        return self.getvalue().encode(errors="replace").decode()


class CallError(Exception):
    """The app's own words on why a query or a tool failed."""


@dataclass(frozen=True)
class Room:
    """The tables and the settings that one piece of code runs with.

    `ask_app` sends the app a call and gives its reply.
    """

    tables: Mapping[str, pd.DataFrame]
    cell: wire.Cell
    ask_app: Callable[[str], str]

    def run(self, code: str, extras: Mapping[str, str]) -> Outcome:
        printed, files = _Printed(), files_here()
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(_Printed()),
            warnings.catch_warnings(action="ignore"),
        ):
            # Otherwise `df['x'][0] = 1` changes nothing and the answer is silently wrong.
            warnings.simplefilter("error", pd.errors.ChainedAssignmentError)  # type: ignore[attr-defined]
            try:
                tree = self._parsed(code)
                saves = give_instead_of_saving(tree)
                value = self._value(tree, self.cell.max_rows)
                values = {name: self._extra(source) for name, source in extras.items()}
            except MemoryError:
                return Outcome(error=OUT_OF_MEMORY, over_limit=True)
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                message = f"{type(error).__name__}: {error}".encode(errors="replace").decode()
                return Outcome(printed=printed.text, error=message[:MAX_PRINTED_CHARS])
        saves = saves or bool(files_here() - files)
        return Outcome(value, printed.text, extras=values, saves_file=saves)

    def _extra(self, code: str) -> Any:
        with contextlib.suppress(Exception):
            value = self._value(self._parsed(code), wire.MAX_ROWS)
            return None if isinstance(value, ResultTable) else value
        return None

    def _parsed(self, code: str) -> ast.Module:
        tree = ast.parse(code, "<code>")
        if self.cell.screened:
            columns: list[Any] = [
                *self.tables.values(),
                *(t.kinds for t in self.cell.remote.values()),
            ]
            screen(tree, {str(name) for table in columns for name in table})
        return tree

    def _value(self, tree: ast.Module, max_rows: int) -> Value:
        """What SQL cannot do is done by pandas itself, if the tables are small enough to fetch."""
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        lone = len(self.tables) + len(self.cell.remote) == 1 and "df" in names
        used = {name: shape for name, shape in self.cell.remote.items() if lone or name in names}
        remote = {name: Frame.of(name, shape, self._query) for name, shape in used.items()}
        try:
            return plain(_evaluate(tree, self._namespace(remote)), max_rows)
        except Exception:
            if not used or any(shape.rows > self.cell.fetchable_rows for shape in used.values()):
                raise
        fetched = {name: frame.to_pandas() for name, frame in remote.items()}
        return plain(_evaluate(tree, self._namespace(fetched)), max_rows)

    def _namespace(self, remote: Mapping[str, Any]) -> dict[str, Any]:
        frames = {name: table.copy(deep=False) for name, table in {**self.tables, **remote}.items()}
        if frames and len(self.tables) + len(self.cell.remote) == 1:
            frames["df"] = next(iter(frames.values()))
        calls = {name: partial(self._call, name) for name in self.cell.functions}
        if self.cell.remote:
            calls["rows_of"] = partial(Frame.selected, self._query)
        today = pd.Timestamp(self.cell.today)
        return {"pd": pd, "np": np, "today": today, "tally": _tally, **calls, **frames}

    def _query(self, text: str) -> pd.DataFrame:
        found: pd.DataFrame = self._call(wire.SQL, text)
        return found

    def _call(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        call = wire.Call(
            name, [argument(v) for v in arguments], {k: argument(v) for k, v in keywords.items()}
        )
        # The app is trusted, and the rows of a wide table are many cells.
        reply = wire.decode(self.ask_app(wire.encode_call(call)), max_cells=sys.maxsize)
        if reply.error:
            raise CallError(reply.error)
        if not isinstance(reply.value, ResultTable):
            return reply.value
        if reply.value.row_count > reply.value.rows.num_rows:
            raise TooManyRowsError
        return reply.value.rows.to_pandas()


def _tally(rows: Any, gaps: list[str], date: str | None) -> list[Any]:
    """For a reading: how many rows, their empty cells in `gaps`, and their first and last date."""
    if isinstance(rows, Frame):
        return rows.tally(gaps, date)
    span = [rows[date].min(), rows[date].max()] if date else None
    return [len(rows), rows[gaps].isna().sum().sum(), span]


def _evaluate(tree: ast.Module, namespace: dict[str, Any]) -> Any:
    """The value of the last expression; failing that, of the last name assigned, or `answer`."""
    last = tree.body[-1] if tree.body else None
    statements = tree.body[:-1] if isinstance(last, ast.Expr) else tree.body
    exec(compile(ast.Module(statements, []), "<code>", "exec"), namespace)
    value = None
    match last:
        case ast.Expr(expression):
            value = eval(compile(ast.Expression(expression), "<code>", "eval"), namespace)
        case ast.Assign([ast.Name(name)]):
            value = namespace[name]
    return namespace.get("answer") if value is None else value
