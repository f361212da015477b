"""Rank the charts that a table invites, so that each differs from those before. No model is asked."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hushtable.charts.candidates import candidates
from hushtable.charts.data import Run, draw
from hushtable.charts.spec import (
    Chart,
    ChartError,
    ChartSpec,
    capitalised,
)
from hushtable.sources.source import Source


def suggest(source: Source, run: Run, shown: Sequence[ChartSpec] = ()) -> Iterator[Chart]:
    """Draw the charts that a table invites, best first, each unlike those before and `shown`."""
    columns = {column.name: column for column in source.profile.columns}
    chosen = list(shown)
    waiting = [
        c for c in candidates(source, run) if not any(same_idea(c.spec, spec) for spec in chosen)
    ]
    while waiting:
        best = max(
            waiting, key=lambda candidate: candidate.score - _sameness(candidate.spec, chosen)
        )
        waiting = [candidate for candidate in waiting if not same_idea(candidate.spec, best.spec)]
        with contextlib.suppress(ChartError):
            chart = draw(best.spec, *(best.rows or (source.name, columns)), run)
            if chart.data.num_rows > 1:
                chosen.append(best.spec)
                yield replace(chart, why=capitalised(best.why))


def same_idea(first: ChartSpec, second: ChartSpec) -> bool:
    return set(first.fields) == set(second.fields)


def _sameness(spec: ChartSpec, chosen: Iterable[ChartSpec]) -> float:
    used = Counter(part for other in chosen for part in (("mark", other.mark), *other.fields))
    return 0.5 * used["mark", spec.mark] + sum(0.35 * used[name] for name in spec.fields) / len(
        spec.fields
    )
