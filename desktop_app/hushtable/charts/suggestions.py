"""Propose and rank charts from the profile and the data, with no model."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from hushtable.charts.data import MAX_SLICES, Run, draw
from hushtable.charts.spec import (
    FEW_STEPS,
    Aggregate,
    Chart,
    ChartError,
    ChartSpec,
    capitalised,
    is_continuous,
    is_time,
    spoken,
)
from hushtable.charts.subjects import adds_up, importance, worth_charting
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

MAX_MEASURES = 10
MAX_CATEGORIES = 8
# Candidates are ranked on a sample. Those that are shown are computed over all rows.
_STATISTICS = """
rows = {table}.iloc[:: len({table}) // 20_000 + 1]
figures = rows[{measures!r}].astype(float)
ranks = figures.rank()
def explained(group):
    share = ranks.groupby(rows[group]).transform('mean').var() / ranks.var()
    return (share - rows[group].nunique() / len(rows)).clip(0, 1).tolist()
{{
    'spread': [explained(group) for group in {groups!r}],
    'correlation': figures.corr().values.tolist(),
    'skew': figures.skew().tolist(),
}}
"""


@dataclass(frozen=True)
class Candidate:
    spec: ChartSpec
    score: float
    why: str


def suggest(source: Source, run: Run, shown: Sequence[ChartSpec] = ()) -> Iterator[Chart]:
    """Best first, each unlike those before it and those already `shown`."""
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
            chart = draw(best.spec, source.name, columns, run)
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


def candidates(source: Source, run: Run) -> list[Candidate]:
    columns = worth_charting(source.profile.columns)
    measures = sorted((c for c in columns if c.is_measure), key=importance, reverse=True)
    measures = ([c for c in measures if is_continuous(c)] or measures)[:MAX_MEASURES]
    texts = [c for c in columns if c.type in ("text", "boolean") and not c.is_id]
    groups = [c for c in texts if c.distinct <= 2 * FEW_STEPS and not c.unique][:MAX_CATEGORIES]
    code = _STATISTICS.format(
        table=source.name, measures=[c.name for c in measures], groups=[c.name for c in groups]
    )
    found = run(code).value if measures else None
    statistics: dict[str, Any] = found if isinstance(found, dict) else {}
    measures = measures if statistics else []
    names = [
        c for c in texts if c not in groups and all(len(str(value)) < 60 for value, _ in c.common)
    ]
    return [
        *_over_time([c for c in columns if is_time(c)][:1], measures, groups),
        *_between_groups(groups, measures, statistics),
        *_of_measures(measures, statistics),
        *_rankings(names[:3], measures),
        *_counts(groups),
    ]


def _usual(measure: Column) -> Aggregate:
    return "sum" if adds_up(measure) else "mean"


def _over_time(
    times: list[Column], measures: list[Column], groups: list[Column]
) -> Iterator[Candidate]:
    for time in times:
        if not time.unique:
            yield Candidate(
                ChartSpec("area", time.name, None, "count"), 0.7, "Shows busy and quiet periods."
            )
        for measure in measures[:4]:
            spec = ChartSpec("line", time.name, measure.name, _usual(measure))
            yield Candidate(
                spec,
                1.1 + importance(measure),
                f"Shows whether {spoken(measure.name)} rises or falls over time.",
            )
            for group in (g for g in groups[:3] if g.distinct <= 5 and g.filled > 100):
                why = f"Shows whether each {spoken(group.name)} follows the same trend."
                yield Candidate(replace(spec, color=group.name), 0.6 + importance(measure), why)


def _between_groups(
    groups: list[Column], measures: list[Column], statistics: dict[str, Any]
) -> Iterator[Candidate]:
    for group, shares in zip(groups, statistics.get("spread", []), strict=False):
        for measure, share, skew in zip(measures, shares, statistics["skew"], strict=False):
            score = (
                0.55
                + importance(measure)
                + min(share or 0, 0.5) ** 0.5
                - 0.25 * (group.distinct == 2)
            )
            differs = (share or 0) > 0.05
            why = (
                f"{spoken(measure.name)} differs clearly by {spoken(group.name)}."
                if differs
                else f"Compares {spoken(measure.name)} across each {spoken(group.name)}."
            )
            yield Candidate(ChartSpec("bar", group.name, measure.name, _usual(measure)), score, why)
            # A measure that the group all but settles has no spread to show, and a few
            # far values squash the boxes flat.
            if (
                0.05 < (share or 0) < 0.9
                and abs(skew or 0) < 4
                and group.distinct <= FEW_STEPS
                and group.filled > 15 * group.distinct
            ):
                why = f"Shows the typical {spoken(measure.name)} of each {spoken(group.name)}, and how far it varies."
                yield Candidate(ChartSpec("box", group.name, measure.name), score - 0.3, why)


def _of_measures(measures: list[Column], statistics: dict[str, Any]) -> Iterator[Candidate]:
    for place, measure in enumerate(measures):
        skew = statistics["skew"][place] or 0
        why = (
            f"Most values of {spoken(measure.name)} are low, and a few are far higher."
            if skew > 1
            else f"Shows which values of {spoken(measure.name)} are usual."
        )
        if measure.filled >= 20 and measure.distinct > FEW_STEPS:
            yield Candidate(
                ChartSpec("histogram", measure.name, None, "count"),
                0.6 + importance(measure) + 0.1 * (1 < skew < 6),
                why,
            )
    for (row, y), (place, x) in combinations(enumerate(measures), 2):
        r = statistics["correlation"][row][place] or 0
        # A near-perfect fit is one figure written twice.
        if 0.15 < abs(r) < 0.98 and min(x.distinct, y.distinct) > FEW_STEPS:
            why = f"{spoken(y.name)} tends to {'rise' if r > 0 else 'fall'} as {spoken(x.name)} rises."
            score = 0.4 + importance(y) + 0.7 * abs(r)
            yield Candidate(ChartSpec("scatter", x.name, y.name), score, why)


def _rankings(names: list[Column], measures: list[Column]) -> Iterator[Candidate]:
    for name in names:
        top = 10 if name.distinct > 15 else None
        for measure in measures[:2]:
            spec = ChartSpec("bar", name.name, measure.name, _usual(measure), top=top)
            yield Candidate(
                spec,
                0.75 + importance(measure),
                f"Shows which {spoken(name.name)} leads in {spoken(measure.name)}.",
            )
        if name.distinct < name.filled / 3:
            yield Candidate(
                ChartSpec("bar", name.name, None, "count", top=top),
                0.5,
                f"Shows which {spoken(name.name)} occurs most.",
            )


def _counts(groups: list[Column]) -> Iterator[Candidate]:
    for group in groups:
        spec = ChartSpec("pie" if group.distinct < MAX_SLICES else "bar", group.name, None, "count")
        lopsided = any(count > 0.9 * group.filled for _, count in group.common)
        yield Candidate(
            spec,
            0.75 - 0.2 * (group.distinct == 2) - 0.5 * lopsided,
            f"Shows how the rows divide by {spoken(group.name)}.",
        )
    for across, down in combinations([g for g in groups if 3 <= g.distinct <= FEW_STEPS][:4], 2):
        if across.filled > 4 * across.distinct * down.distinct:
            why = f"Shows which pairs of {spoken(across.name)} and {spoken(down.name)} are common."
            yield Candidate(ChartSpec("heatmap", across.name, None, "count", down.name), 0.6, why)
