"""Write the pandas for a spec's data, and have the kernel run it over all rows."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

import pyarrow as pa

from hushtable.charts.spec import (
    GIVEN_MARKS,
    Chart,
    ChartError,
    ChartSpec,
    Period,
    capitalised,
    spoken,
)
from hushtable.charts.subjects import as_figures, is_outcome, usual_aggregate
from hushtable.sources.profile import SHARE, Column
from hushtable_kernel.wire import Outcome, ResultTable

MAX_POINTS = 2_000_000
MAX_BARS = 50
MAX_SERIES = 12
MAX_SLICES = 7
MAX_BINS = 40
OTHER = "Other"
FREQUENCIES: dict[Period, str] = {
    "day": "D",
    "week": "W",
    "month": "M",
    "quarter": "Q",
    "year": "Y",
}


class Run(Protocol):
    """A function that runs code in the kernel, and gives its outcome."""

    def __call__(
        self, code: str, extras: Mapping[str, str] | None = None, max_rows: int = ...
    ) -> Outcome: ...


def draw(spec: ChartSpec, selection: str, columns: Mapping[str, Column], run: Run) -> Chart:
    if spec.line and not spec.line_aggregate:
        spec = replace(spec, line_aggregate=usual_aggregate(columns[spec.line]))
    _check(spec, columns)
    code = _selecting(selection)
    is_dated = columns[spec.x].type == "date"
    spec = spec if is_dated and spec.aggregate else replace(spec, period=None)
    span = f"(rows[{spec.x!r}].max() - rows[{spec.x!r}].min()).days" if is_dated else "0"
    match run(f"{code}[len(rows), {span}, rows[{spec.fields!r}].nunique()]").value:
        case [int(count), int(days), dict(distinct)] if count:
            pass
        case _:
            raise ChartError("No rows fit, so there is nothing to draw.")
    if is_dated and spec.aggregate and spec.mark != "histogram":
        spec = replace(spec, period=spec.period or _period(days, distinct[spec.x]))
        code += f"rows[{spec.x!r}] = rows[{spec.x!r}].dt.to_period({FREQUENCIES[spec.period or 'day']!r}).dt.start_time\n"
    for part in (spec, spec.of_line):
        if part.y and _is_rate(part, columns) and columns[part.y].type == "text":
            code += f"rows[{part.y!r}] = {as_figures(columns[part.y])}\n"
    notes = []
    for name, limit in _limits(spec, columns).items():
        if distinct[name] > limit:
            code += _folding(spec, name, limit - 1)
            notes.append(
                f"{capitalised(spoken(name))}: the {limit - 1} largest of {distinct[name]:,}; the rest are “{OTHER}”."
            )
    code += _figures(spec, columns[spec.x], distinct[spec.x])
    outcome = run(code, max_rows=MAX_POINTS)
    if not isinstance(outcome.value, ResultTable) or not outcome.value.row_count:
        raise ChartError(
            outcome.error
            if outcome.over_limit and outcome.error
            else "These columns hold nothing to draw."
        )
    if outcome.value.row_count > MAX_POINTS:
        raise ChartError(f"A chart can hold {MAX_POINTS:,} points. Ask for a total or an average.")
    if outcome.value.row_count > outcome.value.rows.num_rows:
        raise ChartError("That is too much data for one chart. Ask for a total or an average.")
    # Joined here, the pieces need not be copied on the window's thread at each drawing.
    data = outcome.value.rows.combine_chunks()
    chart = Chart(spec, spec.title, data, code, selection, columns, tuple(notes))
    chart = with_units(chart)
    if not chart.is_sound:
        raise ChartError("These columns hold nothing to draw.")
    return chart


def of_figures(
    spec: ChartSpec, selection: str, columns: Mapping[str, Column], figures: pa.Table
) -> Chart:
    """Make a chart as `draw` would, from labels and figures that are at hand.

    A ranking's figures come best first.
    """
    keys = [name for name in (spec.x, spec.color) if name]
    data = figures.rename_columns([*keys, spec.y or _count_name(keys)])
    data = data.slice(0, abs(spec.top or data.num_rows))
    if spec.color or columns[spec.x].type != "text":
        data = data.sort_by([(key, "ascending") for key in keys])
    elif not spec.top:
        data = data.sort_by([(data.column_names[1], "descending")])
    code = _selecting(selection) + _figures(spec, columns[spec.x], columns[spec.x].distinct)
    return with_units(Chart(spec, spec.title, data, code, selection, columns))


def with_units(chart: Chart) -> Chart:
    """Give a chart its columns' units. The average of a yes-or-no column is called a rate."""
    spec, columns = chart.spec, chart.columns
    chart = replace(chart, y_unit=_unit(spec, columns), line_unit=_unit(spec.of_line, columns))
    if not (spec.y and _is_rate(spec, columns)):
        return chart
    rate, average = f"rate of {spoken(spec.y)}", spec.measure
    title = re.sub(re.escape(average), lambda _: rate, chart.title, count=1, flags=re.IGNORECASE)
    return replace(chart, title=capitalised(title), y_label=capitalised(rate))


def _is_rate(spec: ChartSpec, columns: Mapping[str, Column]) -> bool:
    return spec.aggregate == "mean" and bool(spec.y and is_outcome(columns[spec.y]))


def _selecting(selection: str) -> str:
    lead, _, rows = selection.rpartition("\n")
    return f"{lead}\nrows = {rows}\n".lstrip()


def _unit(spec: ChartSpec, columns: Mapping[str, Column]) -> str | None:
    if _is_rate(spec, columns):
        return SHARE
    return columns[spec.y].unit if spec.y and spec.aggregate not in ("count", "nunique") else None


def _count_name(keys: list[str]) -> str:
    return "count" if "count" not in keys else "number of rows"


def rows_behind(chart: Chart, labels: Mapping[str, object]) -> str | None:
    """Code for the rows of one mark, which has these values of x, colour and facet."""
    if (
        chart.selection is None
        or OTHER in labels.values()
        or not labels.keys() <= chart.columns.keys()
    ):
        return None
    tests = []
    for name, value in labels.items():
        if isinstance(value, tuple):
            tests.append(f"(rows[{name!r}] >= {value[0]!r}) & (rows[{name!r}] < {value[1]!r})")
        elif value is None:
            tests.append(f"rows[{name!r}].isna()")
        elif chart.columns[name].type == "date":
            frequency = FREQUENCIES[chart.spec.period or "day"]
            tests.append(
                f"(rows[{name!r}].dt.to_period({frequency!r}) == pd.Period({str(value)!r}, {frequency!r}))"
            )
        elif isinstance(value, str | int | float):
            tests.append(f"(rows[{name!r}] == {value!r})")
    return f"{_selecting(chart.selection)}rows[{' & '.join(tests)}]" if tests else None


def _check(spec: ChartSpec, columns: Mapping[str, Column]) -> None:
    if len(set(spec.fields)) < len(spec.fields):
        raise ChartError("Choose a different column for each part of the chart.")
    if spec.mark in GIVEN_MARKS:
        raise ChartError("That kind of chart shows an analysis. Ask for the analysis.")
    if (spec.mark == "combo") != bool(spec.line):
        raise ChartError("Bars with a line need a second column of numbers, for the line.")
    if spec.line and not _can_measure(spec.of_line, columns):
        raise ChartError(f"{spec.line} does not hold numbers. Choose another column for the line.")
    if not _can_measure(spec, columns):
        raise ChartError(f"{spec.y} does not hold numbers. Count it, or choose another column.")
    if spec.mark in ("scatter", "box") and not spec.y:
        raise ChartError("This kind of chart needs a column of numbers.")
    if spec.mark == "histogram" and columns[spec.x].type != "number":
        raise ChartError(f"A histogram needs numbers, and {spec.x} holds none. Try a bar chart.")
    if spec.mark == "heatmap" and not spec.color:
        raise ChartError("A heat map needs a second column to split by.")


def _can_measure(spec: ChartSpec, columns: Mapping[str, Column]) -> bool:
    if not spec.y or spec.aggregate in ("count", "nunique") or _is_rate(spec, columns):
        return True
    return columns[spec.y].type in ("number", "boolean")


def _period(days: int, dates: int) -> Period:
    return "day" if days <= 92 or dates <= 31 else "month" if days <= 8 * 366 else "year"


def _limits(spec: ChartSpec, columns: Mapping[str, Column]) -> dict[str, int]:
    limits = {name: MAX_SERIES for name in (spec.color, spec.facet) if name}
    if (columns[spec.x].type == "text" and not spec.top) or spec.mark == "pie":
        limits[spec.x] = {"pie": MAX_SLICES, "box": MAX_SERIES}.get(spec.mark, MAX_BARS)
    return limits


def _folding(spec: ChartSpec, name: str, kept: int) -> str:
    """Before the figures are worked out, so that the average of the rest is a true average."""
    size = f"[{spec.y!r}].sum().abs()" if spec.aggregate == "sum" else ".size()"
    cells = f"rows[{name!r}]"
    return (
        f"largest = rows.groupby({name!r}){size}.nlargest({kept}).index\n"
        f"{cells} = {cells}.astype(str).where({cells}.isin(largest) | {cells}.isna(), {OTHER!r})\n"
    )


def _figures(spec: ChartSpec, x: Column, distinct: int) -> str:
    splits = [name for name in (spec.color, spec.facet) if name]
    keys = [spec.x, *splits]
    count = _count_name(keys)
    if spec.mark == "histogram":
        return _bins(x, distinct) + (
            f"rows = rows.dropna(subset={[spec.x]!r})\n"
            f"rows[{spec.x!r}] = (np.floor(rows[{spec.x!r}] / width + 1e-9) * width).round(12)\n"
            f"answer = rows.groupby({keys!r}).size().reset_index(name={count!r})\n"
            f"answer.insert({len(keys)}, 'up to', (answer[{spec.x!r}] + width).round(12))\nanswer"
        )
    if spec.mark == "box":
        return f"answer = rows.groupby({keys!r})[{spec.y!r}].describe()[['min', '25%', '50%', '75%', 'max']].dropna().reset_index()"
    if spec.aggregate is None:
        shown = [*keys, spec.y]
        if spec.mark == "scatter":
            return f"answer = rows[{shown!r}].dropna(subset={shown!r})"
        return f"answer = rows[{shown!r}].dropna(subset={keys!r}).sort_values({spec.x!r})"
    measure = _measure(spec, count)
    code = ""
    if spec.top:
        ranking = f"rows.groupby({spec.x!r}){measure}.{'nlargest' if spec.top > 0 else 'nsmallest'}({abs(spec.top)})"
        code = f"rows = rows[rows[{spec.x!r}].isin({ranking}.index)]\n"
    grouped = f"rows.groupby({keys!r})"
    if spec.line:
        return (
            f"{code}bars = {grouped}{measure}.reset_index()\n"
            f"line = {grouped}{_measure(spec.of_line, count)}.reset_index()\n"
            f"answer = bars.merge(line, on={spec.x!r})"
        )
    if x.type == "text" and not splits:
        measure += f".sort_values(ascending={bool(spec.top and spec.top < 0)})"
    return f"{code}answer = {grouped}{measure}.reset_index()"


def _measure(spec: ChartSpec, count: str) -> str:
    how = "sum(min_count=1)" if spec.aggregate == "sum" else f"{spec.aggregate}()"
    return f"[{spec.y!r}].{how}" if spec.y else f".size().rename({count!r})"


def _bins(x: Column, distinct: int) -> str:
    """Bins of a round width, so that their edges read well."""
    if (
        x.whole
        and isinstance(x.high, int)
        and isinstance(x.low, int)
        and x.high - x.low <= MAX_BINS
    ):
        return "width = 1\n"
    return (
        f"rough = (rows[{x.name!r}].max() - rows[{x.name!r}].min()) / {min(MAX_BINS, max(distinct // 2, 8))} or 1\n"
        "width = min(w for w in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if w >= rough)\n"
    )
