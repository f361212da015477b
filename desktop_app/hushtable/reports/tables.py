"""The tables that can be made of a result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from hushtable.analyst.analysing.running import detailed
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.calendars import has_unsorted_groups
from hushtable.charts.arranging import arrange, label
from hushtable.charts.data import OTHER
from hushtable.charts.spec import Chart
from hushtable.computation.terms import Computation
from hushtable.reports.grid import Grid, grid_of
from hushtable.reports.report import Result
from hushtable.reports.shape import Shape, computed_by
from hushtable.sources.display import show_cell
from hushtable.sources.source import Source
from hushtable_kernel.wire import ResultTable, Value


def as_table(value: Value, heading: str = "Value") -> pa.Table:
    """Any answer's value in rows and columns. `heading` is for a list's one column."""
    if isinstance(value, ResultTable):
        return value.rows
    if isinstance(value, dict):
        return pa.table({"Name": list(value), "Value": _column(list(value.values()))})
    items = value if isinstance(value, list) else [value]
    records = [item for item in items if item and isinstance(item, dict)]
    if (
        records
        and len(records) == len(items)
        and all(r.keys() == records[0].keys() for r in records)
    ):
        return pa.table({name: _column([each[name] for each in records]) for name in records[0]})
    return pa.table({heading: _column(items)})


def chart_order(answer: Answer, sources: Sequence[Source]) -> list[int] | None:
    """The places of a table's rows in the order of its chart, if the code gave them no order.

    Rows that the chart lacks, such as a total, come last.
    """
    table, chart = answer.value, answer.chart
    if not (isinstance(table, ResultTable) and chart) or answer.call:
        return None
    if table.rows.num_rows < table.row_count or table.rows.field(0).name != chart.spec.x:
        return None
    computed = computed_by(answer, sources)
    if not (isinstance(computed, Computation) and has_unsorted_groups(computed)):
        return None
    labels = table.rows.column(0).drop_null().to_pylist()[: -1 if computed.totals else None]
    # A `Computation` does not tell of sorting by name, nor of an order that was written out.
    if labels != sorted(labels) or "sort_index" in (answer.code or ""):
        return None
    ranks = {name: rank for rank, name in enumerate(arrange(chart).categories)}
    names = [label(chart, 0, value) for value in table.rows.column(0).to_pylist()]
    return sorted(range(len(names)), key=lambda place: ranks.get(names[place], len(ranks)))


def grid_for(result: Result) -> Grid | None:
    """A result's table. None for a lone figure, or words."""
    # An analysis has a table though what was asked for is one figure.
    answer = detailed(result.shown) if result.shown.figure else result.shown
    if answer.figure or not (isinstance(answer.value, ResultTable | list | dict) and answer.value):
        return None
    rows = as_table(answer.value, result.shape.heading)
    count = answer.value.row_count if isinstance(answer.value, ResultTable) else rows.num_rows
    return grid_of(rows, count, result.shape) if rows.num_columns else None


def chart_grid(chart: Chart) -> Grid:
    """What is drawn, in long form."""
    figures = chart.data.column_names[chart.label_count :]
    adds_up = chart.spec.aggregate in ("sum", "count") and len(figures) == 1
    units = {figures[-1]: chart.line_unit} if chart.spec.mark == "combo" else {}
    shape = Shape(
        {name: unit for name in figures if (unit := units.get(name, chart.y_unit))},
        tuple(figures) if adds_up else (),
        labels=() if chart.spec.mark == "scatter" else (chart.data.column_names[0],),
    )
    grid = grid_of(chart.data, chart.data.num_rows, shape)
    first, *others = grid.styles
    return replace(grid, styles=(replace(first, period=chart.spec.period or first.period), *others))


def series_of(result: Result) -> Grid | None:
    """The result as a label and a figure for each row, if it is that and is whole."""
    grid, chart = grid_for(result), result.shown.chart
    if chart and (result.show == "chart" or chart.spec.period):
        # A chart knows a month for a date, where the table has it as text.
        folded = OTHER in chart.data.column(0)[:100].to_pylist()
        is_plain = chart.spec.aggregate or chart.spec.period
        if is_plain and chart.spec.mark != "histogram" and not (folded or chart.spec.top):
            grid = chart_grid(chart)
        elif result.show == "chart":
            return None
    if not grid or len(grid.styles) != 2 or grid.count > grid.rows.num_rows:
        return None
    names, figure = grid.styles
    is_labelled = not names.is_figure or len(grid.rows.column(0).unique()) == grid.count <= 24
    return grid if is_labelled and figure.type == "number" and figure.is_figure else None


def _column(items: list[Any]) -> pa.Array:
    kinds = {type(item) for item in items if item is not None}
    fits = all(abs(item) < 2**53 for item in items if isinstance(item, int))
    if fits and (kinds <= {int, float} or kinds in ({bool}, {str})):
        return pa.array(items)
    return pa.array([item if item is None else _in_words(item) for item in items])


def _in_words(item: Any) -> str:
    if isinstance(item, dict):
        return ", ".join(f"{name}: {_in_words(part)}" for name, part in item.items())
    if isinstance(item, list):
        return ", ".join(_in_words(part) for part in item if part is not None)
    return show_cell(item) if isinstance(item, bool | None) else str(item)
