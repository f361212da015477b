"""A fitting chart for an answer, from the same result, so that text and picture cannot disagree."""

import datetime as dt
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.charts.data import MAX_BARS, MAX_SERIES, Run, draw, of_figures, with_units
from hushtable.charts.spec import (
    AGGREGATES,
    Aggregate,
    Chart,
    ChartError,
    ChartSpec,
    Mark,
    Period,
    capitalised,
    is_time,
    spoken,
)
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Constant, Field, Measure, Operation, Term
from hushtable.computation.words import phrase
from hushtable.sources.profile import Column
from hushtable.sources.source import Source
from hushtable_kernel.client import CodeStoppedError
from hushtable_kernel.wire import ResultTable, Value

RANKING_SHOWN = 10
# A ranking that is no longer than this is not cut.
RANKING_WHOLE = 15
UNLIKE_TIMES = 25
_PERIODS: dict[str, Period] = {
    "date": "day", "week": "week", "calendar month": "month", "calendar quarter": "quarter",
}  # fmt: skip


def chart_for(
    computed: Term,
    value: Value,
    code: str,
    sources: Sequence[Source],
    run: Run,
    ranking: pa.Table | None = None,
) -> Chart | None:
    """A chart for an answer's result.

    None if no chart fits, or if making it fails: that must not cost the answer. `ranking` holds the
    labels and figures of the groups that a winner tops, if those are known.
    """
    try:
        chart = _fitting(computed, value, code, sources, run, ranking)
        return chart if chart and chart.is_sound and _has_figures(chart) else None
    except CodeStoppedError:
        raise
    except ChartError:
        return None
    except Exception:
        logging.getLogger(__name__).exception("An answer's chart could not be made")
        return None


def _has_figures(chart: Chart) -> bool:
    figures = chart.data.columns[-1].cast(pa.float64(), safe=False)
    return bool(pc.any(pc.is_finite(figures)).as_py())


def _fitting(
    computed: Term,
    value: Value,
    code: str,
    sources: Sequence[Source],
    run: Run,
    ranking: pa.Table | None,
) -> Chart | None:
    used = [source for source in sources if source.name in terms.tables(computed)]
    columns = {
        column.name: column for source in reversed(used) for column in source.profile.columns
    }
    spec = _spread(computed, value, columns)
    if isinstance(value, ResultTable) and isinstance(computed, Computation) and computed.totals:
        value = _without_totals(computed, value, columns)
    if isinstance(value, ResultTable) and not spec:
        return _of_table(computed, value, code, columns)
    spec = spec or _behind(computed, columns)
    if spec and isinstance(computed, Computation) and computed.rows_code:
        known = _unspread(spec, value, columns) if isinstance(value, ResultTable) else ranking
        if known is not None:
            return of_figures(spec, computed.rows_code, columns, known)
        return draw(spec, computed.rows_code, columns, run)
    return None


def _without_totals(
    computed: Computation, table: ResultTable, columns: Mapping[str, Column]
) -> ResultTable:
    """The word for the last row had turned numbers and dates above it into text."""
    rows = table.rows.slice(0, table.row_count - 1)
    rows = rows.remove_column(rows.num_columns - 1) if computed.across else rows
    for place, name in enumerate(rows.column_names[: table.labels]):
        column = columns.get(name)
        if column and column.type in ("number", "date"):
            number = pa.int64() if column.whole and not column.gaps else pa.float64()
            kind = number if column.type == "number" else pa.timestamp("us")
            rows = rows.set_column(place, name, rows[place].cast(kind))
    return ResultTable(rows, table.row_count - 1, table.labels)


def _spread(computed: Term, value: Value, columns: Mapping[str, Column]) -> ChartSpec | None:
    """A cross-table no longer names the column that runs across its top, but its code does."""
    match computed, value:
        case Computation(
            groups=(Field(x, None), Field(color, None)),
            values=(measure,),
            kept=None,
            having=(),
            source=None,
        ), ResultTable(rows) if {x, color} <= columns.keys() and color not in rows.column_names:
            y, aggregate = _measured(measure, columns)
            if aggregate and columns[x].type != "date":
                mark: Mark = "line" if is_time(columns[x]) else "bar"
                return ChartSpec(
                    mark, x, y, aggregate, color, stacked=aggregate in ("sum", "count")
                )
    return None


def _unspread(
    spec: ChartSpec, table: ResultTable, columns: Mapping[str, Column]
) -> pa.Table | None:
    """A cross-table's own figures, if they are few enough to be drawn as they are."""
    key, *across = table.rows.column_names
    few = len(across) <= MAX_SERIES and 0 < table.row_count <= MAX_BARS
    if not (few and table.labels == 1 and key == spec.x and key not in ("figure", "value")):
        return None
    if any(columns[name].type != "text" for name in (key, spec.color) if name):
        return None
    return _long_form(table.rows, key, across).drop_null()


def _behind(computed: Term, columns: Mapping[str, Column]) -> ChartSpec | None:
    """The ranking that a winner tops, or the points that a correlation sums up."""
    match computed:
        case Computation(
            values=(Measure("corr", (Field(x, None), Field(other, None))),), groups=()
        ) if {x, other} <= columns.keys():
            return ChartSpec("scatter", x, other, trend=True)
        case Computation(
            groups=groups, values=(measure,), kept=(start, _), order=order, having=(), source=None
        ) if order:
            names = [
                group.name
                for group in groups
                if isinstance(group, Field) and group.name in columns and not group.definition
            ]
            y, aggregate = _measured(measure, columns)
            if aggregate and 0 < len(names) == len(groups) <= 2:
                top = RANKING_SHOWN if order.descending == (start >= 0) else -RANKING_SHOWN
                many = columns[names[0]].distinct > RANKING_WHOLE
                color = names[1] if len(names) > 1 else None
                return ChartSpec("bar", names[0], y, aggregate, color, top=top if many else None)
    return None


def _measured(
    term: Term | None, columns: Mapping[str, Column]
) -> tuple[str | None, Aggregate | None]:
    match term:
        case Measure("count"):
            return None, "count"
        case Measure(name, (Field(column, None),)) if name in AGGREGATES and column in columns:
            return column, name
    return None, None


def _of_table(
    computed: Term, table: ResultTable, code: str, columns: Mapping[str, Column]
) -> Chart | None:
    data = table.rows
    numeric = [
        pa.types.is_integer(kind) or pa.types.is_floating(kind) for kind in data.schema.types
    ]
    groups = computed.groups if isinstance(computed, Computation) else ()
    labels = table.labels or len(groups) or int(numeric == [False, True])
    if not (
        0 < labels <= 3
        and labels < len(numeric)
        and all(numeric[labels:])
        and 1 < data.num_rows == table.row_count
    ):
        return None
    periods: dict[str, Period | None] = dict.fromkeys(data.column_names[:labels])
    # One of the groups may have been spread over the columns.
    spread = len(groups) > labels
    if spread:
        groups = tuple(g for g in groups if isinstance(g, Field) and g.name in periods)
    for place, group in enumerate(groups[:labels]):
        made = group.definition if isinstance(group, Field) else group
        if isinstance(made, Operation) and made.name in _PERIODS:
            name, cells = terms.columns(made)[0], data[place].cast(pa.string()).to_pylist()
            if name in data.column_names and data.column_names[place] != name:
                return None  # Two parts of one date, such as its year and its month.
            del periods[data.column_names[place]]
            periods[name] = _PERIODS[made.name]
            data = data.set_column(
                place,
                name,
                pa.array([cell and _first_day(cell) for cell in cells], pa.timestamp("us")),
            )

    def dated(name: str) -> bool:
        return (
            pa.types.is_timestamp(data[name].type)
            or name == "year"
            or (name in columns and is_time(columns[name]))
        )

    # Time goes along the axis; failing that, whatever has the most values.
    keys = sorted(periods, key=lambda name: (not dated(name), -len(data[name].unique())))
    figures = data.column_names[labels:]
    values = computed.values if isinstance(computed, Computation) else ()
    y, aggregate = _measured(values[0] if len(values) == len(figures) == 1 else None, columns)
    if labels == 1 and _need_two_axes(data.select(figures)) and data.num_rows <= MAX_BARS:
        both = ChartSpec("combo", keys[0], figures[0], period=periods[keys[0]], line=figures[1])
        return Chart(both, both.title, data, code, columns=columns)
    if len(figures) > 1:
        if labels > 1 or len(figures) > MAX_SERIES or keys[0] in ("figure", "value"):
            return None
        data, keys, figures = _long_form(data, keys[0], figures), [*keys, "figure"], ["value"]
    x = keys[0]
    if any(len(data[name].unique()) > 2 * MAX_SERIES for name in keys[1:]) or (
        not dated(x) and len(data[x].unique()) > 2 * MAX_BARS
    ):
        return None
    spec = ChartSpec(
        "line" if dated(x) else "bar",
        x,
        y if aggregate else figures[0],
        aggregate,
        period=periods[x],
    )
    spec = replace(
        spec,
        color=(*keys, None)[1],
        facet=(*keys, None, None)[2],
        stacked=aggregate in ("sum", "count"),
    )
    if isinstance(computed, Computation) and computed.kept and computed.order:
        top = (
            data.num_rows
            if computed.order.descending == (computed.kept[0] >= 0)
            else -data.num_rows
        )
        spec = replace(spec, mark="bar", top=top)
    whole = (
        aggregate
        and isinstance(computed, Computation)
        and not computed.having
        and set(spec.fields) <= columns.keys()
    )
    selection = computed.rows_code or None if whole and isinstance(computed, Computation) else None
    unit = columns[y].unit if y and aggregate != "nunique" else None
    chart = Chart(
        spec, spec.title, data.select([*keys, figures[0]]), code, selection, columns, y_unit=unit
    )
    if aggregate:
        return with_units(chart)
    if len(values) != 1 or (spec.color == "figure" and not spread):
        return chart
    if spread and isinstance(computed, Computation) and computed.across:
        y, aggregate = _measured(values[0], columns)
        unit = columns[y].unit if y and aggregate != "nunique" else None
        stacked = aggregate in ("sum", "count")
        chart = replace(chart, spec=replace(spec, stacked=stacked), y_unit=unit)
    along = spec.period or spoken(x)
    if isinstance(values[0], Operation) and Constant(100) in values[0].parts:
        label = (
            "Percentage change"
            if phrase(values[0]).startswith("percentage change")
            else "Percentage"
        )
        return replace(chart, title=f"{label} by {along}", y_label=label, y_unit="%")
    label = phrase(values[0])
    for name in sorted(terms.columns(values[0]), key=len, reverse=True):
        label = label.replace(name, spoken(name))
    label = capitalised(label[:60])
    return replace(chart, title=f"{label} by {along}", y_label=label)


def _need_two_axes(figures: pa.Table) -> bool:
    """Whether of two figures one would be too small to see beside the other."""
    sizes = [pc.max(pc.abs(cells)).as_py() or 0 for cells in figures.columns]
    return len(sizes) == 2 and 0 < min(sizes) * UNLIKE_TIMES < max(sizes)


def _first_day(period: str) -> dt.datetime:
    """Periods leave the kernel as text: 2024-03, 2024Q1, or a week as 2024-03-04/2024-03-10."""
    if "Q" in period:
        return dt.datetime(int(period[:4]), 3 * int(period[-1]) - 2, 1)
    return dt.datetime.fromisoformat(f"{period}-01"[:10])


def _long_form(data: pa.Table, key: str, figures: list[str]) -> pa.Table:
    parts = [
        pa.table(
            {
                key: data[key],
                "figure": [name] * data.num_rows,
                "value": data[name].cast(pa.float64(), safe=False),
            }
        )
        for name in figures
    ]
    return pa.concat_tables(parts)
