"""Draw the chart that the model specified. What it left open is settled by the columns' types."""

from collections.abc import Mapping
from dataclasses import replace

import msgspec

from hushtable.analyst.actions import Draw, read_reply
from hushtable.analyst.attempt import Code, Desk
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.reading import read_chart
from hushtable.charts.data import draw
from hushtable.charts.spec import Chart, ChartError, ChartSpec, is_continuous, is_time
from hushtable.charts.subjects import adds_up
from hushtable.computation import terms
from hushtable.computation.words import phrase
from hushtable.sources.profile import Column
from hushtable.sources.reading.profiling import profile
from hushtable_kernel.wire import MAX_ROWS, ResultTable

PROFILED_ROWS = 5_000


def chart_of(desk: Desk, wish: Draw) -> Chart:
    try:
        spec = msgspec.convert(wish.roles, ChartSpec)
    except msgspec.ValidationError as error:
        raise ChartError(f"That is no chart: {error}.") from error
    code = Code(wish.rows)
    mentions = code.mentions | set(spec.fields)
    selection = desk.tables.setups(code.free_names, mentions)[-1] + wish.rows
    first = desk.run(f"{selection}.head({PROFILED_ROWS})")
    if not isinstance(first.value, ResultTable):
        raise ChartError(first.error or "A chart needs a table to draw from.")
    present = first.value.rows.column_names
    if absent := [name for name in spec.fields if name not in present]:
        raise ChartError(f"There is no column called {absent[0]}.")
    views = desk.tables.used_by(code.free_names, mentions).values()
    columns = {n: c for view in views for n, c in view.columns.items() if n in present}
    made = first.value.rows.select([name for name in spec.fields if name not in columns])
    columns |= {column.name: column for column in profile(made, {}).columns}
    chart = draw(_completed(spec, columns, wish), selection, columns, desk.run)
    picked = " and ".join(phrase(each.test) for each in terms.filters(desk.read(selection)))
    return replace(chart, title=f"{chart.title} ({picked})") if picked else chart


def carried(wish: Draw, last: Answer | None) -> Draw:
    """The last chart under another mark keeps whatever the model did not mention again."""
    before = read_reply(last.reply or "")[1] if last else None
    if not (last and last.chart and isinstance(before, Draw)):
        return wish
    spec, roles = last.chart.spec, wish.roles
    if roles["mark"] == spec.mark or (roles.get("x"), roles.get("y")) != (spec.x, spec.y):
        return wish
    kept = {name: getattr(spec, name) for name in ("aggregate", "color", "facet", "period", "top")}
    return Draw(before.rows if wish.rows.isidentifier() else wish.rows, kept | roles)


def chart_answer(desk: Desk, question: str, chart: Chart) -> Answer:
    reading = read_chart(desk, chart)
    return Answer(
        question,
        "answered",
        f"{chart.title}.",
        ResultTable(chart.data.slice(0, MAX_ROWS), chart.data.num_rows),
        reading=reading.text,
        warnings=reading.warnings,
        sources=tuple(terms.tables(desk.read(chart.selection or ""))),
        code=chart.code,
        rows_code=chart.selection,
        chart=chart,
    )


def with_chart(answer: Answer, chart: Chart) -> Answer:
    """An answer that is nothing but its chart goes by that chart's title and figures."""
    if not (answer.chart and answer.text == f"{answer.chart.title}."):
        return replace(answer, chart=chart)
    value = ResultTable(chart.data.slice(0, MAX_ROWS), chart.data.num_rows)
    return replace(answer, chart=chart, text=f"{chart.title}.", value=value, code=chart.code)


def _completed(spec: ChartSpec, columns: Mapping[str, Column], wish: Draw) -> ChartSpec:
    # A column that is given two parts keeps the first.
    spec = replace(spec, y=None) if spec.y == spec.x else spec
    spec = replace(spec, color=None) if spec.color in (spec.x, spec.y) else spec
    spec = replace(spec, facet=None) if spec.facet in (spec.x, spec.y, spec.color) else spec
    if spec.mark == "pie" and spec.y and columns[spec.y].type == "text" and not spec.aggregate:
        spec = replace(spec, x=spec.y, y=None, facet=spec.facet or spec.x)
    x, y = columns[spec.x], columns[spec.y] if spec.y else None
    if spec.mark in ("scatter", "box"):
        return replace(spec, aggregate=None, top=None)
    if spec.mark == "histogram" and x.type != "number":
        spec = replace(spec, mark="bar")
    elif spec.mark == "bar" and y is None and is_continuous(x) and not spec.top:
        spec = replace(spec, mark="histogram")
    if y is None or spec.mark == "histogram":
        spec = replace(spec, y=None, aggregate="count")
    elif not spec.aggregate and not (spec.mark == "line" and x.unique and is_time(x)):
        spec = replace(spec, aggregate="sum" if adds_up(y) or spec.mark == "pie" else "mean")
    if spec.mark == "pie":
        spec = replace(spec, color=None, facet=spec.facet or spec.color)
    return replace(spec, stacked=wish.roles.get("stacked", spec.aggregate in ("sum", "count")))
