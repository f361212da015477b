"""What is worth asking next, judged from the columns and the computation of the last answers."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice

from hushtable.analyst.actions import Draw
from hushtable.analyst.attempt import Desk
from hushtable.analyst.charting import chart_of
from hushtable.analyst.editing.editable import editable
from hushtable.analyst.steps import Answer
from hushtable.charts.spec import AGGREGATES, Aggregate, Chart, ChartError, ChartSpec, is_time
from hushtable.charts.subjects import (
    groups_among,
    is_outcome,
    measures_among,
    usual_aggregate,
    usual_period,
    usual_top,
    worth_charting,
)
from hushtable.charts.suggestions import same_idea
from hushtable.computation import terms
from hushtable.computation.pandas_writing import write_rows
from hushtable.computation.recipe import NoRecipeError, Recipe
from hushtable.computation.terms import Computation, Measure
from hushtable.sources.profile import Column

REMEMBERED_ANSWERS = 6
MAX_LINES = 6
MAX_TRIED = 8


@dataclass(frozen=True)
class Focus:
    """What an answer was about: a figure of some `rows`, for each of `per`. No `y` is a count."""

    rows: Recipe
    y: str | None
    aggregate: Aggregate
    per: tuple[str, ...]


def follow_ups(desk: Desk, answers: Sequence[Answer]) -> Iterator[Chart]:
    """Charts that lead on from the last answer, and that no recent one has shown.

    Their code is written here from an answer's parts: a saved answer's own is never run.
    """
    recent = answers[-REMEMBERED_ANSWERS:]
    focus = next(filter(None, (focus_of(desk, answer) for answer in reversed(recent))), None)
    if focus is None:
        return

    def was_shown(rows: Recipe, spec: ChartSpec) -> bool:
        alike = (a for a in recent if a.chart and same_idea(a.chart.spec, spec))
        return any((other := focus_of(desk, a)) and other.rows == rows for a in alike)

    columns = desk.tables.by_name[focus.rows.table].columns
    ways = (way for way in _next_charts(focus, columns) if not was_shown(*way[:2]))
    for rows, spec, why in islice(ways, MAX_TRIED):
        with contextlib.suppress(ChartError, NoRecipeError):
            chart = chart_of(desk, Draw(write_rows(rows), asdict(spec)))
            if chart.data.num_rows > 1:
                yield replace(chart, why=why)


def focus_of(desk: Desk, answer: Answer) -> Focus | None:
    """What an answer was about, if it has a result and its table is open."""
    if not (answer.code and answer.status in ("answered", "unsure")) or answer.definition:
        return None
    chart = answer.chart
    drawn = chart if chart and chart.selection and answer.code == chart.code else None
    parts = editable((drawn and drawn.selection) or answer.code, desk.tables)
    views = (v for v in desk.tables.views if v.sources[0].name in answer.sources[:1])
    rows = parts.recipe.only_rows if parts else next((Recipe(v.name) for v in views), None)
    if rows is None:
        return None
    columns = desk.tables.by_name[rows.table].columns
    if answer.call:
        named = filter(None, map(columns.get, answer.call.columns))
        y = next((each.name for each in named if each.is_measure or is_outcome(each)), None)
        return Focus(rows, y, usual_aggregate(columns[y]) if y else "count", ())
    if drawn and (drawn.spec.y or drawn.spec.x) in columns:
        spec = drawn.spec
        y = spec.x if spec.mark == "histogram" else spec.y
        how = spec.aggregate if spec.y or not y else None
        per = [name for name in (spec.x, spec.color) if name and name != y]
    else:
        computed = desk.read(answer.code)
        y, how = _figure(list(terms.find(Measure, computed)), columns)
        per = terms.columns(*(g for part in terms.find(Computation, computed) for g in part.groups))
    how = how or (usual_aggregate(columns[y]) if y else "count")
    return Focus(rows, y, how, tuple(name for name in per if name in columns))


def _figure(
    measures: Sequence[Measure], columns: Mapping[str, Column]
) -> tuple[str | None, Aggregate | None]:
    """The first column that was measured, and how, if a chart can measure it so."""
    for measure in measures:
        for column in filter(None, map(columns.get, terms.columns(measure))):
            if measure.name == "nunique":
                return column.name, "nunique"
            if is_outcome(column):
                return column.name, "mean"
            if column.is_measure and measure.name != "count":
                return column.name, next((n for n in AGGREGATES if n == measure.name), None)
    return None, None


def _next_charts(
    focus: Focus, columns: Mapping[str, Column]
) -> Iterator[tuple[Recipe, ChartSpec, str]]:
    """Charts to try, each with a reason: the figure over time or by other groups, or another."""
    rows, worthy = focus.rows, worth_charting(columns.values())
    used = {focus.y, *focus.per, *terms.columns(*rows.filters)}
    others = [group for group in groups_among(worthy) if group.name not in used]
    times = sorted(filter(is_time, worthy), key=lambda column: column.name not in used)
    own = next((columns[name] for name in focus.per if not is_time(columns[name])), None)
    ways = [
        (rows, ChartSpec("bar", group.name, focus.y, focus.aggregate), "The last answer’s figure, split another way.")
        for group in sorted(others, key=lambda group: group.distinct == 2)
    ]  # fmt: skip
    if focus.per:
        x = own or columns[focus.per[0]]
        figures = [*filter(is_outcome, worthy), *measures_among(worthy)]
        for figure in [each for each in figures if each.name not in used][:1]:
            spec = ChartSpec("bar", x.name, figure.name, usual_aggregate(figure))
            top = None if is_time(x) else usual_top(x)
            spec = replace(spec, period=usual_period(x), top=top)
            ways.insert(1, (rows, spec, "Another figure, split as in the last answer."))
    for time in times[:1]:
        # A question about one period leads on to how that compares with the others.
        kept = tuple(test for test in rows.filters if time.name not in terms.columns(test))
        colour = own.name if own and own.distinct <= MAX_LINES else None
        spec = ChartSpec(
            "line", time.name, focus.y, focus.aggregate, colour, period=usual_period(time)
        )
        ways.insert(0, (replace(rows, filters=kept), spec, "The last answer’s figure, over time."))
    yield from ways
