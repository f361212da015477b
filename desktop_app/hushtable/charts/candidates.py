"""Charts that a table's columns invite, each with a score and a reason."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from hushtable.charts.data import MAX_SLICES, Run
from hushtable.charts.months_across import AMOUNT, MONTH, months_among, unpivoted
from hushtable.charts.orders import own_order
from hushtable.charts.spec import (
    FEW_STEPS,
    ChartSpec,
    Mark,
    is_continuous,
    is_time,
    spoken,
)
from hushtable.charts.subjects import (
    adds_up,
    as_figures,
    groups_among,
    holds_a_scale,
    importance,
    is_level,
    is_outcome,
    measures_among,
    usual_aggregate,
    usual_period,
    usual_top,
    worth_charting,
)
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

MAX_MEASURES = 10
MAX_CATEGORIES = 8
MAX_OUTCOMES = 3
MAX_NAME_CHARS = 60
# On average, a column of names has no more words in a cell than this.
NAME_WORDS = 5
# Candidates are ranked on a sample. Those that are shown are computed over all rows.
_STATISTICS = """
rows = {table}.iloc[:: len({table}) // 20_000 + 1]
figures = pd.concat([{figures}], axis=1)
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
    """A chart that could be suggested, with its score and its reason.

    `rows` are code and columns to draw from, if not the table as it is.
    """

    spec: ChartSpec
    score: float
    why: str
    rows: tuple[str, Mapping[str, Column]] | None = None


def candidates(source: Source, run: Run) -> list[Candidate]:
    months = months_among(source.profile.columns)
    columns = [c for c in worth_charting(source.profile.columns) if c not in months]
    outcomes = [c for c in columns if is_outcome(c)][:MAX_OUTCOMES]
    measures, groups = (
        measures_among(columns)[:MAX_MEASURES],
        groups_among(columns)[:MAX_CATEGORIES],
    )
    code = _STATISTICS.format(
        table=source.name,
        figures=", ".join(map(as_figures, (*measures, *outcomes))),
        groups=[c.name for c in groups],
    )
    found = run(code).value if measures or outcomes else None
    statistics: dict[str, Any] = found if isinstance(found, dict) else {}
    measures = measures if statistics else []
    names = [
        c
        for c in columns
        if c.type == "text" and not c.is_id and c not in groups
        if _holds_names(c)
    ][:3]
    times = [c for c in columns if is_time(c)][:1]
    return [
        *_over_time(times, measures, groups),
        *_across_the_top(source.name, months, [*groups[:2], *names[:1]]),
        *_rates(outcomes, times, groups, statistics),
        *_between_groups(groups, measures, statistics),
        *_of_measures(measures, statistics),
        *_rankings(names, measures),
        *_counts([group for group in groups if group not in outcomes]),
    ]


def _holds_names(column: Column) -> bool:
    """Whether its cells can label bars, as sentences cannot."""
    texts = [str(value) for value, _ in column.common]
    words = sum(len(text.split()) for text in texts)
    return all(len(text) < MAX_NAME_CHARS for text in texts) and words <= NAME_WORDS * len(texts)


def _over_time(
    times: list[Column], measures: list[Column], groups: list[Column]
) -> Iterator[Candidate]:
    for time in times:
        count = ChartSpec("area", time.name, None, "count", period=usual_period(time))
        if not time.unique:
            yield Candidate(count, 0.7, "Shows busy and quiet periods.")
        for measure in measures[:4]:
            spec = replace(count, mark="line", y=measure.name, aggregate=usual_aggregate(measure))
            # A reading of every day is worth seeing as it is.
            spec = replace(spec, period=None) if time.unique and not adds_up(measure) else spec
            # The average of whatever rows fall in a month, such as the pay of its new staff, says little.
            score = _worth(measure, measures) + (1.2 if adds_up(measure) or time.unique else 0.6)
            why = f"Shows whether {spoken(measure.name)} rises or falls over time."
            yield Candidate(spec, score, why)
            for group in (g for g in groups[:3] if g.distinct <= 5 and g.filled > 100):
                why = f"Shows whether each {spoken(group.name)} follows the same trend."
                yield Candidate(replace(spec, color=group.name), score - 0.7, why)
        for amount, level in zip(
            filter(adds_up, measures), filter(is_level, measures), strict=False
        ):
            spec = replace(count, mark="combo", y=amount.name, aggregate="sum", line=level.name)
            why = f"Shows whether {spoken(amount.name)} and {spoken(level.name)} move together."
            yield Candidate(spec, 1.1, why)


def _across_the_top(table: str, months: list[Column], labels: list[Column]) -> Iterator[Candidate]:
    """One month's column is no subject by itself."""
    if not months:
        return
    rows = unpivoted(table, months, labels)
    spec = ChartSpec("bar", MONTH, AMOUNT, usual_aggregate(rows[1][AMOUNT]))
    yield Candidate(spec, 2, "Shows how the months compare.", rows)
    for label in (column for column in labels if column.name in rows[1].keys() - {MONTH, AMOUNT}):
        top, name = usual_top(label), spoken(label.name)
        why = f"Compares each {name} over all the months."
        yield Candidate(replace(spec, x=label.name, top=top), 1.9, why, rows)
        if label.distinct <= 8:
            why = f"Shows whether each {name} follows the same trend."
            yield Candidate(replace(spec, mark="line", color=label.name), 1.4, why, rows)


def _rates(
    outcomes: list[Column], times: list[Column], groups: list[Column], statistics: dict[str, Any]
) -> Iterator[Candidate]:
    """The outcomes' statistics come last."""
    for place, outcome in enumerate(outcomes, -len(outcomes)):
        name = spoken(outcome.name)
        for group, shares in zip(groups, statistics.get("spread", []), strict=False):
            # One that the group settles is the same fact written twice.
            if (share := shares[place] or 0) < 0.9:
                why = f"Shows for which {spoken(group.name)} {name} is most often yes."
                score = 1.3 + min(share, 0.5) ** 0.5 - 0.4 * is_outcome(group)
                yield Candidate(ChartSpec("bar", group.name, outcome.name, "mean"), score, why)
        for time in times:
            spec = ChartSpec("line", time.name, outcome.name, "mean", period=usual_period(time))
            yield Candidate(spec, 1.2, f"Shows whether {name} is becoming more or less common.")
        if not (groups[1:] or times):
            yield Candidate(
                ChartSpec("bar", outcome.name, None, "count"),
                0.5,
                f"Shows how often {name} is yes.",
            )


def _worth(measure: Column, measures: list[Column]) -> float:
    """Where a table has amounts, the first of them comes before the others, and before any average."""
    if not any(map(adds_up, measures)):
        return importance(measure)
    return importance(measure) + (
        0.7 if measure is measures[0] else 0 if adds_up(measure) else -0.4
    )


def _between_groups(
    groups: list[Column], measures: list[Column], statistics: dict[str, Any]
) -> Iterator[Candidate]:
    for group, shares in zip(groups, statistics.get("spread", []), strict=False):
        for measure, share, skew in zip(measures, shares, statistics["skew"], strict=False):
            score = (
                0.55
                + _worth(measure, measures)
                + min(share or 0, 0.5) ** 0.5
                - (0.25 if group.distinct == 2 else 0)
            )
            differs = (share or 0) > 0.05
            why = (
                f"{spoken(measure.name)} differs clearly by {spoken(group.name)}."
                if differs
                else f"Compares {spoken(measure.name)} across each {spoken(group.name)}."
            )
            yield Candidate(
                ChartSpec("bar", group.name, measure.name, usual_aggregate(measure)), score, why
            )
            # A measure that the group all but settles has no spread to show, and a few
            # far values squash the boxes flat.
            if (
                0.05 < (share or 0) < 0.9
                and is_continuous(measure)
                and abs(skew or 0) < 4
                and group.distinct <= FEW_STEPS
                and group.filled > 15 * group.distinct
            ):
                why = f"Shows the typical {spoken(measure.name)} of each {spoken(group.name)}, and how far it varies."
                yield Candidate(
                    ChartSpec("box", group.name, measure.name),
                    score - 0.6 - 0.6 * adds_up(measure),
                    why,
                )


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
                0.6 + importance(measure) + (0.1 if 1 < skew < 6 else 0),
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
        top = usual_top(name)
        for measure in measures[:2]:
            spec = ChartSpec("bar", name.name, measure.name, usual_aggregate(measure), top=top)
            yield Candidate(
                spec,
                _worth(measure, measures) + (0.5 if name.unique else 0.9),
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
        if holds_a_scale(group):
            why = f"Shows the answers to {spoken(group.name)}, in the order of their scale."
            yield Candidate(ChartSpec("bar", group.name, None, "count"), 1.3, why)
            continue
        has_order = own_order([str(value) for value, _ in group.common])
        mark: Mark = "pie" if group.distinct < MAX_SLICES and not has_order else "bar"
        spec = ChartSpec(mark, group.name, None, "count")
        lopsided = any(count > 0.9 * group.filled for _, count in group.common)
        yield Candidate(
            spec,
            0.75 - (0.2 if group.distinct == 2 else 0) - 0.5 * lopsided,
            f"Shows how the rows divide by {spoken(group.name)}.",
        )
    for across, down in combinations([g for g in groups if 3 <= g.distinct <= FEW_STEPS][:4], 2):
        if across.filled > 4 * across.distinct * down.distinct:
            why = f"Shows which pairs of {spoken(across.name)} and {spoken(down.name)} are common."
            yield Candidate(ChartSpec("heatmap", across.name, None, "count", down.name), 0.6, why)
