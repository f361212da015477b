"""Run an analysis in the kernel, and make an ordinary answer of what it finds."""

import time
from dataclasses import replace
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa
from msgspec import Struct

from hushtable.analyst.analysing.coding import code_for, ending_in, views_for
from hushtable.analyst.analysing.doubting import calendar_doubt
from hushtable.analyst.analysis_call import OVERVIEW, Call
from hushtable.analyst.attempt import Desk
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.reading import describe_sources
from hushtable.charts.spec import Chart, ChartSpec, Mark
from hushtable.sources.source import Source
from hushtable_kernel.wire import MAX_ROWS, UNREADABLE, Outcome, ResultTable, Scalar
from hushtable_methods.cells import MisfitError, TooLittleError, counting, joined

_FAULT = "That analysis could not be worked out on these columns. Check which it was given."


class _Table(Struct):
    names: list[str]
    kinds: list[str]
    columns: list[list[Scalar]]
    row_count: int

    def result(self) -> ResultTable:
        arrays = list(map(_array, self.columns, self.kinds))
        return ResultTable(pa.table(arrays, self.names), self.row_count)


class _Drawing(Struct):
    mark: Mark
    title: str
    axis: str
    unit: str | None
    split: bool


class _Finding(Struct):
    """What `Finding.as_data` gives. It comes from the kernel, so it is checked on arrival."""

    text: str
    reading: str
    remarks: tuple[str, ...]
    chosen: dict[str, Any]
    figure: str | None
    doubt: str | None
    units: dict[str, str]
    value: Scalar
    summary: _Table | None
    table: _Table
    drawing: _Drawing | None
    drawn: _Table | None


def analysed(desk: Desk, question: str, call: Call) -> Answer:
    """The columns that it took from the data join the call, so that next month's run takes the same."""
    try:
        call = Call(call.method, call.table, call.declared.checked(call.arguments))
        code = code_for(call, desk.tables)
    except MisfitError as error:
        return Answer(question, "failed", str(error))
    answer, chosen = _worked_out(desk, question, call, code)
    known = {n for view in views_for(call.tables, desk.tables).values() for n in view.columns}
    # A table with months across is given columns that it does not have of itself.
    kept = {
        n: v for n, v in chosen.items() if v and known >= {*Call(call.method, "", {n: v}).columns}
    }
    if not kept:
        return answer
    call = Call(call.method, call.table, call.declared.checked(call.arguments | kept))
    code = code_for(call, desk.tables)
    return replace(
        answer, call=call, code=code, chart=answer.chart and replace(answer.chart, code=code)
    )


def analysed_again(desk: Desk, question: str, call: Call, code: str) -> Answer:
    """Run an analysis again, from the code that its call was read from."""
    return _worked_out(desk, question, call, code)[0]


def overview(desk: Desk, question: str, about: Source | None = None) -> Answer:
    """Answer "What is in this file?", of the table `about` or else of the largest."""
    largest = about or max(desk.sources, key=lambda each: each.profile.rows, default=None)
    answer = largest and analysed(desk, question, Call(OVERVIEW, largest.name))
    if answer and answer.call:
        return answer
    text = describe_sources({source.name: source for source in desk.sources})
    return Answer(question, "answered", text, text, sources=tuple(s.name for s in desk.sources))


def detailed(answer: Answer) -> Answer:
    """The answer with its whole table as its value, where less than that was asked for."""
    if not (answer.details and answer.code):
        return answer
    code = ending_in(answer.code, "table")
    return replace(answer, value=answer.details, figure=None, details=None, code=code)


def tables_of(answer: Answer) -> list[Answer]:
    """Each table that is worth showing, as an answer's value: what was asked for, then the details.

    The first is left out if the text or the details have all of it.
    """
    asked, details = answer.value, answer.details
    is_apart = (
        isinstance(asked, ResultTable)
        and details
        and not (answer.call and answer.call.method == OVERVIEW)
        and not set(asked.rows.column_names) <= set(details.rows.column_names)
    )
    shown = (answer, detailed(answer)) if is_apart else (detailed(answer),)
    return [each for each in shown if isinstance(each.value, ResultTable) and each.value.row_count]


def _worked_out(desk: Desk, question: str, call: Call, code: str) -> tuple[Answer, dict[str, Any]]:
    started = time.monotonic()
    outcome = desk.run(ending_in(code, f"as_data({MAX_ROWS})"))
    seconds = time.monotonic() - started
    if outcome.error:
        return _refusal(question, code, outcome), {}
    try:
        found = msgspec.convert(outcome.value, _Finding)
        table, summary = found.table.result(), found.summary and found.summary.result()
        chart = found.drawing and found.drawn and _chart(found.drawing, found.drawn, code)
    except (msgspec.ValidationError, ValueError, pa.ArrowException):
        return Answer(question, "failed", UNREADABLE, code=code), {}
    asked = summary or found.value
    used = [s for view in views_for(call.tables, desk.tables).values() for s in view.sources]
    others = [s for s in desk.sources if s not in used and call.method == OVERVIEW]
    also = joined(f"{each.name} ({counting(each.profile.rows, 'row')})" for each in others)
    doubt = " ".join(filter(None, (calendar_doubt(call, desk.tables.taught), found.doubt))) or None
    answer = Answer(
        question,
        "unsure" if doubt else "answered",
        f"{found.text}\nAlso open: {also}." if others else found.text,
        table if asked is None else asked,
        found.figure,
        found.reading,
        found.remarks,
        doubt,
        sources=tuple(dict.fromkeys(source.name for source in used)),
        code=code,
        chart=chart if chart and chart.is_sound else None,
        steps=1,
        seconds=seconds,
        today=desk.today,
        call=call,
        details=None if asked is None else table,
        units=tuple(found.units.items()),
    )
    return answer, found.chosen


def _refusal(question: str, code: str, outcome: Outcome) -> Answer:
    kind, _, message = (outcome.error or "").partition(": ")
    if kind == TooLittleError.__name__:
        return Answer(question, "declined", message, code=code)
    text = (
        outcome.error if outcome.over_limit else message if kind == MisfitError.__name__ else None
    )
    return Answer(question, "failed", text or _FAULT, code=code)


def _array(cells: list[Scalar], kind: str) -> pa.Array:
    match kind:
        case "date":
            days = pd.to_datetime(pd.Series(cells, dtype="str").str[:19], format="ISO8601")
            return pa.array(days, pa.timestamp("us"))
        case "number":
            is_whole = all(isinstance(cell, int | None) for cell in cells)
            numbers = [None if isinstance(cell, str) else cell for cell in cells]
            return pa.array(numbers, pa.int64() if is_whole else pa.float64())
        case "boolean":
            return pa.array(cells, pa.bool_())
    return pa.array([None if cell is None else str(cell) for cell in cells], pa.large_string())


def _chart(drawing: _Drawing, drawn: _Table, code: str) -> Chart:
    x, *rest = drawn.names
    color, (y, *more) = (rest[0], rest[1:]) if drawing.split else (None, rest)
    line = more[0] if drawing.mark == "combo" else None
    return Chart(
        ChartSpec(drawing.mark, x, y, color=color, line=line), drawing.title, drawn.result().rows, code,
        y_label=drawing.axis, y_unit=drawing.unit, line_unit="%" if line else None,
    )  # fmt: skip
