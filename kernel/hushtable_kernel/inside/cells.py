"""Run one piece of code in a fresh namespace, on untouched tables."""

import ast
import contextlib
import io
import mmap
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hushtable_kernel.inside.plain import plain
from hushtable_kernel.wire import MAX_PRINTED_CHARS, OUT_OF_MEMORY, Outcome, ResultTable


class _Printed(io.StringIO):
    """Keeps the start of what is printed: code can print without end."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED_CHARS - self.tell())])
        return len(text)


def map_table(descriptor: int) -> pd.DataFrame:
    """Split blocks let pandas use the shared buffer in place; a cell's edits copy on write."""
    buffer = pa.py_buffer(mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ))
    frame: pd.DataFrame = pa.ipc.open_file(buffer).read_all().to_pandas(split_blocks=True)
    return frame


def run_cell(
    code: str,
    tables: Mapping[str, pd.DataFrame],
    today: str,
    max_rows: int,
    extras: Mapping[str, str],
) -> Outcome:
    def fresh() -> dict[str, Any]:
        frames = {name: frame.copy(deep=False) for name, frame in tables.items()}
        if len(frames) == 1:
            frames["df"] = next(iter(frames.values()))
        return {"pd": pd, "np": np, "today": pd.Timestamp(today), **frames}

    printed = _Printed()
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(_Printed()),
        warnings.catch_warnings(action="ignore"),
    ):
        # Otherwise `df['x'][0] = 1` changes nothing and the answer is silently wrong.
        warnings.simplefilter("error", pd.errors.ChainedAssignmentError)  # type: ignore[attr-defined]
        try:
            value = plain(_evaluate(code, fresh()), max_rows)
            values = {name: _extra(source, fresh()) for name, source in extras.items()}
        except MemoryError:
            return Outcome(error=OUT_OF_MEMORY, over_limit=True)
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            message = f"{type(error).__name__}: {error}".encode(errors="replace").decode()
            return Outcome(printed=_text(printed), error=message[:MAX_PRINTED_CHARS])
    return Outcome(value, _text(printed), extras=values)


def _text(printed: _Printed) -> str:
    return printed.getvalue().encode(errors="replace").decode()


def _evaluate(code: str, namespace: dict[str, Any]) -> Any:
    """The value of the last expression; failing that, of the last name assigned, or `answer`."""
    tree = ast.parse(code, "<code>")
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, "<code>", "exec"), namespace)
    value = None
    match last:
        case ast.Expr(expression):
            value = eval(compile(ast.Expression(expression), "<code>", "eval"), namespace)
        case ast.Assign([ast.Name(name)]):
            value = namespace[name]
    return namespace.get("answer") if value is None else value


def _extra(source: str, namespace: dict[str, Any]) -> Any:
    with contextlib.suppress(Exception):
        value = plain(_evaluate(source, namespace))
        return None if isinstance(value, ResultTable) else value
    return None
