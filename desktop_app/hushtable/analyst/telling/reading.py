"""The reading: what the code that ran computed, over how many rows, and what may spoil it."""

import calendar
import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from hushtable.analyst.attempt import Desk
from hushtable.analyst.knowing.parts import are_alike
from hushtable.charts.spec import Chart, spoken
from hushtable.computation import algebra, terms
from hushtable.computation.terms import Computation, Measure, Operation, Order, Relative, Term
from hushtable.computation.words import describe, listed
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

_PERIOD_OF = {"day": "date", "week": "week", "month": "month", "quarter": "quarter", "year": "year"}
_PERIODS = {"calendar month", "calendar quarter", "month", "quarter", "year"}


@dataclass(frozen=True)
class Reading:
    """The code picked `kept` of `total` rows, where that is known."""

    text: str
    warnings: tuple[str, ...]
    rows_code: str | None
    kept: int | None = None
    total: int | None = None


def counting_code(desk: Desk, computed: Term) -> dict[str, str]:
    """Code that tallies the `rows` which were used, and counts the `whole` that they came from."""
    used, parts = _used(desk, computed), _selecting(computed)
    if not (rows_code := _rows_code(parts)):
        return {}
    measures = (m for m in terms.find(Measure, computed) if m.name not in ("share", "count if"))
    groups = (group for rows in terms.find(Computation, computed) for group in rows.groups)
    # A row that finds no match has gaps in all the other table's columns.
    matched = any(part.joins for part in parts) and not any(part.source for part in parts)
    gaps = [c.name for c in _columns(used, terms.columns(*measures, *groups)) if c.gaps or matched]
    dates = _dates(_columns(used, terms.columns(computed)))
    lead, _, rows = rows_code.rpartition("\n")
    whole = next(part.whole_code for part in parts if part.rows_code == rows_code) or rows_code
    whole_lead, _, whole = whole.rpartition("\n")
    return {
        "rows": f"{lead}\ntally({rows}, {gaps!r}, {dates and dates.name!r})",
        "whole": f"{whole_lead}\nlen({used[0].name if whole.startswith('rows_of(') else whole})",
    }


def read_out(desk: Desk, computed: Term, counts: Mapping[str, Any] | None = None) -> Reading:
    """`counts` are what the `counting_code` gave, if it has been run already."""
    used, parts = _used(desk, computed), _selecting(computed)
    selections = {rows.rows_code for rows in parts if rows.filters}
    rows_code, columns = _rows_code(parts), _columns(used, terms.columns(computed))
    dates = _dates(columns)
    asks = {
        relative.code: f"str({relative.code}).removesuffix(' 00:00:00')"
        for relative in terms.find(Relative, computed)
    }
    asks |= {} if counts else counting_code(desk, computed)
    found = {**(desk.run("", asks).extras if asks else {}), **(counts or {})}
    days = {code: str(value) for code, value in found.items() if value}
    text = describe(computed, days, spoken)
    if len(desk.sources) > 1 and not any(rows.joins for rows in terms.find(Computation, computed)):
        text += f", in {listed(source.name for source in used)}" * bool(used)
    warnings = list(_spoilers(used, computed, columns))
    match found.get("whole"), found.get("rows"):
        case int(total), [int(kept), int(empty) | float(empty), span] if len(selections) <= 1:
            text += _counts(kept, total, int(empty), span if selections else None)
            warnings += _of_rows(used, computed, total, dates, span)
            return Reading(f"{text}.", tuple(warnings), rows_code, kept, total)
    return Reading(f"{text}.", tuple(warnings), rows_code)


def read_chart(desk: Desk, chart: Chart) -> Reading:
    """The program wrote a chart's code, so what it computes is known from its spec."""
    spec, rows = chart.spec, desk.read(chart.selection or "")
    if not isinstance(rows, Computation):
        return read_out(desk, rows)
    y = (algebra.column(rows, spec.y),) if spec.y else ()
    keys: list[Term] = [
        algebra.column(rows, name) for name in (spec.x, spec.color, spec.facet) if name
    ]
    if spec.period:
        keys[0] = Operation(_PERIOD_OF[spec.period], (keys[0],))
    if spec.aggregate:
        order = Order(Measure(spec.aggregate, y), spec.top > 0) if spec.top else None
        kept = (0, abs(spec.top)) if spec.top else None
        values = [Measure(spec.aggregate, y)]
        if spec.line and spec.line_aggregate:
            values.append(Measure(spec.line_aggregate, (algebra.column(rows, spec.line),)))
        rows = replace(
            rows,
            groups=tuple(keys),
            values=tuple(values),
            measured=True,
            order=order,
            kept=kept,
        )
    else:
        rows = replace(rows, values=(*y, *keys))
    return read_out(desk, rows)


def _used(desk: Desk, computed: Term) -> list[Source]:
    return [source for source in desk.sources if source.name in terms.tables(computed)]


def _selecting(computed: Term) -> list[Computation]:
    return [rows for rows in terms.find(Computation, computed) if rows.rows_code]


def _rows_code(parts: list[Computation]) -> str | None:
    """That of the first part which has filters, or else of the first."""
    return next((rows.rows_code for rows in sorted(parts, key=lambda p: not p.filters)), None)


def _dates(columns: list[Column]) -> Column | None:
    return next((column for column in columns if column.type == "date"), None)


def _columns(sources: list[Source], names: list[str]) -> list[Column]:
    found = (
        next(filter(None, (source.profile.column(name) for source in sources)), None)
        for name in names
    )
    return [column for column in found if column]


def _counts(kept: int, total: int, gaps: int, span: Any) -> str:
    text = f": all {total:,} rows" if kept == total else f": {kept:,} of {total:,} rows"
    text = ": the only row" if kept == total == 1 else text
    if span and all(span):
        text += f", dated {str(span[0])[:10]} to {str(span[1])[:10]}"
    return text + f"; {gaps:,} empty {'cell' if gaps == 1 else 'cells'} left out" * bool(gaps)


def _spoilers(used: list[Source], computed: Term, columns: list[Column]) -> Iterator[str]:
    adds_up = {measure.name for measure in terms.find(Measure, computed)} & {
        "sum",
        "count",
        "mean",
        "share",
    }
    dropped = any(rows.distinct for rows in terms.find(Computation, computed))
    dropped = dropped or any(step.name == "repeated" for step in terms.find(Operation, computed))
    for source in used if adds_up and not dropped else ():
        # In a narrow table without an id, rows repeat by chance.
        if len(source.profile.columns) > 2 and (count := source.duplicate_rows):
            yield f"{count:,} {'row' if count == 1 else 'rows'} of {source.name} repeat another exactly, and were not removed."
    ranked = (rows for rows in terms.find(Computation, computed) if not rows.measured)
    from_end = [rows.order.by for rows in ranked if rows.order and rows.kept and rows.kept[0] < 0]
    for column in columns:
        if column.gaps and terms.Field(column.name) in from_end:
            yield f"Rows with no {column.name} are sorted last, so this may have picked one of them."
        if column.spellings:
            yield f"{column.name} has one value spelled several ways: {listed(f'“{s}”' for s in column.spellings[0])}."


def _of_rows(
    used: list[Source], computed: Term, total: int, dates: Column | None, span: Any
) -> Iterator[str]:
    # Two versions of a table are expected to have different rows.
    joined = any(
        rows.joins and "reconcile(" not in rows.rows_code
        for rows in terms.find(Computation, computed)
    )
    first = next((source for source in used if source.name == terms.tables(computed)[0]), None)
    stacked = sum(source.profile.rows for source in used if first and are_alike(source, first))
    if joined and first and total not in (first.profile.rows, stacked):
        change = "repeats" if total > first.profile.rows else "leaves out"
        yield f"Matching the tables {change} rows of {first.name}: its {first.profile.rows:,} became {total:,}."
    by_period = any(operation.name in _PERIODS for operation in terms.find(Operation, computed))
    if dates and by_period and span and span[1] and str(span[1])[:10] == str(dates.high)[:10]:
        last = dt.date.fromisoformat(str(span[1])[:10])
        # Monthly figures are dated the first, and a month's last days may be a weekend.
        if 1 < last.day < calendar.monthrange(last.year, last.month)[1] - 3:
            yield f"The data ends on {last.day} {last:%B %Y}, so that month is not complete."


def describe_sources(sources: Mapping[str, Source]) -> str:
    """For "What is in this file?"."""
    parts = []
    for name, source in sources.items():
        columns = source.profile.columns
        dates = next((c for c in columns if c.type == "date" and c.low), None)
        span = (
            f" {dates.name} runs from {str(dates.low)[:10]} to {str(dates.high)[:10]}."
            if dates
            else ""
        )
        names = ", ".join(column.name for column in columns[:30]) + ", …" * (len(columns) > 30)
        parts.append(
            f"{name} has {source.profile.rows:,} rows and {len(columns):,} columns: {names}.{span}"
        )
    return "\n".join(parts)
