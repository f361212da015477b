"""What a table holds, and the few things in it that are worth a look."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from hushtable_methods.analyses.changes import explain_change
from hushtable_methods.analyses.drivers import likely_outcome, rank_drivers
from hushtable_methods.analyses.finding import SIGNIFICANT, Drawing, Finding, tabled
from hushtable_methods.analyses.grouping import grouping_of
from hushtable_methods.analyses.guessing import (
    PLAN_NAME,
    amount_columns,
    figures_in,
    is_level_name,
    label_columns,
    narrowed,
    party_column,
    scope_of,
    yes_or_no,
)
from hushtable_methods.analyses.periods import span_of
from hushtable_methods.analyses.saying import opening, percent_of
from hushtable_methods.analyses.series import SEASON_OF, history_of
from hushtable_methods.analyses.summaries import measure_concentration
from hushtable_methods.analyses.timeline import time_columns, timeline_of, with_periods_down
from hushtable_methods.analyses.unusual import find_unusual
from hushtable_methods.cells import MisfitError, counting, joined, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Amount, Condition

MAX_FINDINGS = 5
# In a large table nearly everything is beyond chance. Past this, the kind of finding decides its rank.
CERTAIN = 1e-4
LEAST_TREND_PERIODS = 6


@analysis(
    "What is interesting?",
    "Find out",
    "What is interesting< about {amount}>< where {where}>?",
    kind="overview",
    asks="what is in the data, or what is interesting in it",
    ranges=True,
    examples={"Tell me what I should know about this data": {}},
)
def find_interesting(
    table: pd.DataFrame, amount: Amount = "", where: Annotated[Condition, "Only rows where"] = ""
) -> Finding:
    """Tries the other analyses, and keeps up to five findings that chance would not explain."""
    given = narrowed(table, where)
    table = with_periods_down(given, amount)
    # Several analyses go through these columns, and each is then sorted into groups only once.
    labels = [name for name in label_columns(table) if kind_of(table[name]) == "text"]
    table = table.astype(dict.fromkeys(labels, "category"))
    amount = amount or next(iter(amount_columns(table)), "")
    tried = []
    for topic, attempt in _attempts(table, amount):
        with contextlib.suppress(MisfitError):
            tried.append((topic, attempt()))
    found = [(topic, each) for topic, each in tried if each.chance * len(tried) < SIGNIFICANT]
    found = sorted(found, key=lambda pair: max(pair[1].chance, CERTAIN))[:MAX_FINDINGS]
    lines = [each.lines[0] or "" for _, each in found]
    return Finding(
        [_what_it_holds(given, table, amount), *(lines or ["Nothing stands out by more than chance would explain."])],
        tabled({"Topic": [topic for topic, _ in found], "Finding": lines}) if found else _columns_of(given),
        f"Looked at {joined(topic[0].lower() + topic[1:] for topic, _ in tried) or 'the columns'}{scope_of(where)}, allowing for how much was tried.",
        next((each.drawing for _, each in (*found, *tried[:1]) if each.drawing), None),
        {"amount": amount},
        chance=min([1.0, *(each.chance * len(tried) for _, each in tried)]),
    )  # fmt: skip


def _attempts(table: pd.DataFrame, amount: str) -> Iterator[tuple[str, Callable[[], Finding]]]:
    """In the order in which people would want to hear of them."""
    truths = (str(name) for name, cells in table.items() if yes_or_no(cells) is not None)
    if outcome := likely_outcome(table) or ("" if amount else next(truths, "")):
        yield f"What goes with {outcome}", partial(rank_drivers, table, outcome)
    if time_columns(table):
        yield "The trend", partial(_trend, table, amount)
        yield "The latest change", partial(explain_change, table, amount=amount)
    if not amount:
        return
    if any(PLAN_NAME.search(name) for name in amount_columns(table)):
        yield "The gap to plan", partial(explain_change, table, amount=amount, against="plan")
    yield "Unusual figures", partial(find_unusual, table, amount=amount)
    if not is_level_name(amount):
        yield "Concentration", partial(_concentrated, table, amount)
    yield f"What goes with {amount}", partial(rank_drivers, table, amount)


def _what_it_holds(given: pd.DataFrame, table: pd.DataFrame, amount: str) -> str:
    name, when, total = given.attrs.get("name", "The table"), "", ""
    with contextlib.suppress(MisfitError):
        when = f", covering {timeline_of(table).covered.name}"
    if amount:
        figures, say = figures_in(table, amount)
        is_level = is_level_name(amount) or not np.nanmax(abs(figures)) > 1
        total = (
            f" {amount} averages {say(np.nanmean(figures))}."
            if is_level
            else f" {amount} comes to {say(np.nansum(figures))}."
        )
    return f"{name} has {counting(len(given), 'row')} of {joined(given.columns)}{when}.{total}"


def _columns_of(table: pd.DataFrame) -> pd.DataFrame:
    kinds = [kind_of(cells).replace("boolean", "yes or no") for _, cells in table.items()]
    return tabled(
        {"Column": list(table.columns), "Holds": kinds, "Empty cells": table.isna().sum()}
    )


def _trend(table: pd.DataFrame, amount: str) -> Finding:
    """Kendall's test for a steady rise or fall. Days are added up by month, and judged for each day."""
    from scipy import stats

    time, averaged = timeline_of(table), is_level_name(amount)
    figures, say = figures_in(table, amount) if amount else (np.ones(len(table)), None)
    days = (time.covered.end - time.covered.start).days
    grain = time.grain if time.grain != "day" else "month" if days > 200 else "week"
    past = history_of(time, figures, grain, averaged)
    values, periods = past.figures[past.rows > 0], past.periods[past.rows > 0]
    if len(values) < LEAST_TREND_PERIODS:
        raise MisfitError("There are too few periods for a trend.")
    is_spread = time.grain == "day" and grain == "month" and not averaged
    chance = stats.kendalltau(
        np.arange(len(values)), values / periods.days_in_month if is_spread else values
    ).pvalue
    # Whole years are compared where there are two, so that a season cannot pass for a trend.
    count = SEASON_OF[grain] if len(values) >= 2 * SEASON_OF[grain] else len(values) // 3
    early, late = values[:count].mean(), values[-count:].mean()
    write, subject = say or "{:,.0f}".format, amount or "the number of rows"
    ends = [span_of(each[0], each[-1]).name for each in (periods[:count], periods[-count:])]
    change = f" by {percent_of(abs(late - early), abs(early))}" if early else ""
    told = f"{opening(subject)} has {'risen' if late > early else 'fallen'}{change}: from {write(early)} a {grain} in {ends[0]} to {write(late)} in {ends[1]}."
    x = periods.start_time if periods[0].year >= 1900 else np.arange(1, len(periods) + 1)
    line = tabled({grain.capitalize(): x}, {opening(subject): values})
    drawing = Drawing(
        "line", f"{opening(subject)} by {grain}", line, opening(subject), say and say.unit
    )
    return Finding([told], line, "", drawing, chance=float(np.nan_to_num(chance, nan=1)))


def _concentrated(table: pd.DataFrame, amount: str) -> Finding:
    """It is news if a fifth have most of it, and have more rows than an even spread would give them."""
    from scipy import stats

    if not (party := party_column(table)) or len(counts := grouping_of(table[party]).totals()) < 10:
        raise MisfitError("There are too few to rank.")
    found = measure_concentration(table, party, amount, 20, "share of the top percent")
    return replace(
        found, chance=float(stats.chisquare(counts).pvalue) if found.value >= 60 else 1.0
    )
