"""Draw the chart that the model specified. What it left open is settled by the columns' types."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

import msgspec

from hushtable.analyst.actions import COUNT_NAMES, Draw, read_reply
from hushtable.analyst.attempt import Code, Desk
from hushtable.analyst.mending import mended
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.reading import read_chart
from hushtable.analyst.words import quoted
from hushtable.charts.data import MAX_SERIES, draw
from hushtable.charts.look import MAX_TITLE_CHARS
from hushtable.charts.spec import FEW_STEPS, Chart, ChartError, ChartSpec, is_continuous, is_time
from hushtable.charts.styling import looking_like, target_from, with_look
from hushtable.charts.subjects import usual_aggregate
from hushtable.computation import terms
from hushtable.computation.words import phrase
from hushtable.sources.profile import Column
from hushtable.sources.reading.profiling import profile
from hushtable_kernel.wire import MAX_ROWS, ResultTable

PROFILED_ROWS = 5_000
_KEPT_BY_ANOTHER_MARK = ("color", "facet", "period", "top")


@dataclass(frozen=True)
class Redraw(Draw):
    """A chart that follows on from the one `before`, and so keeps what it can of that one's look."""

    before: Chart


class RowsError(ChartError):
    """The code that picks a chart's rows failed. What Python said is for the model alone."""


def chart_of(desk: Desk, wish: Draw) -> Chart:
    try:
        spec = msgspec.convert(wish.roles, ChartSpec)
    except msgspec.ValidationError as error:
        raise ChartError(f"That is no chart: {error}.") from error
    code = Code(wish.rows)
    mentions = code.mentions | set(spec.fields)
    selection = desk.tables.setups(code.free_names, mentions)[-1] + wish.rows
    first = desk.run(f"{selection}.head({PROFILED_ROWS})")
    views = desk.tables.used_by(code.free_names, mentions).values()
    if first.error and not first.over_limit and (rows := mended(wish.rows, views)):
        selection = desk.tables.setups(code.free_names, mentions | Code(rows).mentions)[-1] + rows
        first = desk.run(f"{selection}.head({PROFILED_ROWS})")
    if first.error and not first.over_limit:
        raise RowsError(first.error)
    if not isinstance(first.value, ResultTable):
        raise ChartError(first.error or "A chart needs a table to draw from.")
    present = first.value.rows.column_names
    if spec.y in COUNT_NAMES and spec.y not in present:
        spec = replace(spec, y=None)
    if absent := [name for name in (spec.x, spec.y, spec.line) if name and name not in present]:
        raise ChartError(f"There is no column called {absent[0]}.")
    columns = {n: c for view in views for n, c in view.columns.items() if n in present}
    made = first.value.rows.select([n for n in present if n in spec.fields and n not in columns])
    columns |= {column.name: column for column in profile(made, {}).columns}
    chart = draw(_completed(spec, columns, wish), selection, columns, desk.run)
    picked = " and ".join(phrase(each.test) for each in terms.filters(desk.read(selection)))
    chart = replace(chart, title=f"{chart.title} ({picked})") if picked else chart
    return _as_asked(looking_like(chart, wish.before) if isinstance(wish, Redraw) else chart, wish)


def splits_left_out(wish: Draw, chart: Chart) -> list[str]:
    """The names that the chart was to be split by, and is not."""
    asked = (wish.roles.get(role) for role in ("color", "facet"))
    return [name for name in asked if name and name not in chart.spec.fields]


def splitting_columns(columns: Mapping[str, Column]) -> list[str]:
    return [
        name
        for name, column in columns.items()
        if not (is_continuous(column) or (column.unique and column.distinct > MAX_SERIES))
    ]


def carried(wish: Draw, last: Answer | None) -> Draw:
    """With what it takes over from the last answer's chart. Which rows to draw is the model's to say."""
    if not (last and last.chart):
        return wish
    was_drawn = isinstance(read_reply(last.reply or "")[1], Draw)
    spec, roles = last.chart.spec, wish.roles
    same_x, same_y = roles.get("x") == spec.x, roles.get("y") == spec.y
    if was_drawn and same_x and same_y and roles["mark"] != spec.mark:
        roles = {name: getattr(spec, name) for name in _KEPT_BY_ANOTHER_MARK} | roles
    if same_x and same_y:
        roles = {"aggregate": spec.aggregate} | roles
    return Redraw(wish.rows, roles, last.chart) if same_x or (same_y and spec.y) else wish


def as_reply(desk: Desk, chart: Chart) -> str | None:
    """What the model would have written for it, which it is shown before a follow-up."""
    rows = desk.read(chart.selection or "")
    views = (v for v in desk.tables.views if v.sources[0].name in terms.tables(rows)[:1])
    view = next((v for v in views if set(chart.spec.fields) <= v.columns.keys()), None)
    if view is None:
        return None
    roles = asdict(replace(chart.spec, stacked=False, line_aggregate=None))
    mark = "bar" if (mark := roles.pop("mark")) == "combo" else mark
    parts = [f"{k}={quoted(v) if isinstance(v, str) else v}" for k, v in roles.items() if v]
    if tests := [f"({each.code})" for each in terms.filters(rows) if each.code]:
        parts.append(f"where={' & '.join(tests)}")
    return f"# Answer type: chart.\nchart({view.name}, {quoted(mark)}, {', '.join(parts)})"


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


def _as_asked(chart: Chart, wish: Draw) -> Chart:
    look = chart.look
    if title := wish.roles.get("title"):
        look = replace(look, title=str(title)[:MAX_TITLE_CHARS])
    if (target := wish.roles.get("target")) is not None:
        look = replace(look, target=target_from(str(target), chart))
    return with_look(chart, look)


def _completed(spec: ChartSpec, columns: Mapping[str, Column], wish: Draw) -> ChartSpec:
    able = splitting_columns(columns)
    spec = spec if spec.color in able else replace(spec, color=None)
    spec = spec if spec.facet in able else replace(spec, facet=None)
    # A column that is given two parts keeps the first.
    spec = replace(spec, y=None) if spec.y == spec.x else spec
    spec = replace(spec, color=None) if spec.color in (spec.x, spec.y) else spec
    spec = replace(spec, facet=None) if spec.facet in (spec.x, spec.y, spec.color) else spec
    if spec.line in (None, spec.x, spec.y) or spec.mark not in ("bar", "line", "area", "combo"):
        spec = replace(spec, mark="bar" if spec.mark == "combo" else spec.mark, line=None)
    else:
        spec = replace(spec, mark="combo", color=None, facet=None)
    if spec.mark == "pie" and spec.y and columns[spec.y].type == "text" and not spec.aggregate:
        spec = replace(spec, x=spec.y, y=None, facet=spec.facet or spec.x)
    x, y = columns[spec.x], columns[spec.y] if spec.y else None
    if spec.mark in ("scatter", "box"):
        return replace(spec, aggregate=None, top=None)
    # A few whole numbers, such as ratings, are not put in bins: each has its bar.
    if spec.mark == "histogram" and (x.type != "number" or (x.whole and x.distinct <= FEW_STEPS)):
        spec = replace(spec, mark="bar")
    elif spec.mark == "bar" and y is None and is_continuous(x) and not spec.top:
        spec = replace(spec, mark="histogram")
    if y is None or spec.mark == "histogram":
        spec = replace(spec, y=None, aggregate="count")
    elif not spec.aggregate and not (
        spec.mark == "line" and x.unique and is_time(x) and not spec.period
    ):
        spec = replace(spec, aggregate="sum" if spec.mark == "pie" else usual_aggregate(y))
    if spec.mark == "pie":
        spec = replace(spec, color=None, facet=spec.facet or spec.color)
    return replace(spec, stacked=wish.roles.get("stacked", spec.aggregate in ("sum", "count")))
