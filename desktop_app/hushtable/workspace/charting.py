"""Draw a workspace's charts again, and share out its suggestions."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from hushtable.analyst.attempt import Desk
from hushtable.charts.data import draw
from hushtable.charts.spec import Chart, ChartError, ChartSpec
from hushtable.charts.styling import looking_like, with_look
from hushtable.charts.suggestions import same_idea
from hushtable.sources.source import Document, RemoteTable, Table
from hushtable.workspace.table_names import tables_in
from hushtable_kernel.wire import MAX_FETCHED_ROWS
from hushtable_models.errors import ModelError


def redrawn(desk: Desk, tables: Sequence[Table], chart: Chart, spec: ChartSpec) -> Chart:
    """A chart of the same rows, drawn to `spec` from the tables as they are now."""
    if chart.selection is None:
        raise ChartError("This chart shows one result only. Ask for the chart you want.")
    if missing := [name for name in spec.fields if name not in chart.columns]:
        raise ChartError(f"There is no column called {missing[0]}.")
    # A saved chart knows less of its columns than the tables do, and they may have changed.
    now = {c.name: c for table in tables_in(tables, chart.code) for c in table.profile.columns}
    columns = {name: now.get(name, column) for name, column in chart.columns.items()}
    drawn = draw(spec, chart.selection, columns, desk.run)
    drawn = replace(drawn, title=f"{drawn.title} ({chart.scope})" if chart.scope else drawn.title)
    return with_look(drawn, chart.look) if spec == chart.spec else looking_like(drawn, chart)


def invites_charts(table: Table) -> bool:
    """Whether a table gets suggestions. Nobody asked for them, so they must not keep a database busy."""
    large = isinstance(table, RemoteTable) and table.profile.rows > MAX_FETCHED_ROWS
    return not (large or isinstance(table, Document))


def unlike(shown: Sequence[Chart], charts: Iterable[Chart]) -> Iterator[Chart]:
    """The charts whose idea is not that of one `shown`, or of an earlier one among them."""
    specs = [chart.spec for chart in shown]
    for chart in charts:
        if not any(same_idea(chart.spec, spec) for spec in specs):
            specs.append(chart.spec)
            yield chart


def mixed(
    by_model: Iterable[Chart], by_rules: Callable[[list[Chart]], Iterable[Chart]], count: int
) -> list[Chart]:
    """Take `count` suggestions, a third of them the model's. The rules get those, and fill up."""
    own: list[Chart] = []
    with contextlib.suppress(ModelError):
        own += islice(by_model, (count + 1) // 3)
    ruled = list(islice(by_rules(own), count - len(own)))
    return [*ruled[:1], *own, *ruled[1:]]


def shared_out(
    tables: Sequence[Table], count: int, suggest: Callable[[Table, int], list[Chart]]
) -> list[Chart]:
    """Take `count` suggestions in all, from the largest tables."""
    charts: list[Chart] = []
    by_size = sorted(filter(invites_charts, tables), key=lambda table: table.profile.rows)
    largest = by_size[-count:] if count > 0 else []
    for place, table in enumerate(largest):
        charts[:0] = suggest(table, (count - len(charts)) // (len(largest) - place))
    return charts
