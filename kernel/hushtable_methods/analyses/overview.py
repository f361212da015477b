"""What a table holds, and the few things in it that are worth a look."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated

import numpy as np
import pandas as pd

from hushtable_methods.analyses.changes import explain_change
from hushtable_methods.analyses.drivers import likely_outcome, rank_drivers
from hushtable_methods.analyses.finding import SIGNIFICANT, Drawing, Finding, percents, tabled
from hushtable_methods.analyses.grouping import grouping_of
from hushtable_methods.analyses.guessing import (
    PLAN_NAME,
    amount_columns,
    figures_in,
    is_level_name,
    label_columns,
    narrowed,
    party_column,
    sample_of,
    scope_of,
    yes_or_no,
)
from hushtable_methods.analyses.patterns import Course, course_of
from hushtable_methods.analyses.saying import percent_of
from hushtable_methods.analyses.sides import THE_PLAN
from hushtable_methods.analyses.summaries import measure_concentration
from hushtable_methods.analyses.timeline import timeline_of, with_periods_down
from hushtable_methods.analyses.unusual import find_unusual
from hushtable_methods.cells import MisfitError, counting, joined, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Amount, Condition

LEAST_FINDINGS, MAX_FINDINGS = 3, 5
# In a large table nearly everything is beyond chance. Past this, the kind of finding decides its rank.
CERTAIN = 1e-4
MAX_SHARING_GROUPS = 30
_NOTHING = "Nothing stands out by more than chance would explain."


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
    """Tries the other analyses, and keeps up to five findings that chance would not explain.
    With fewer than three, plain facts are added."""
    given = narrowed(table, where)
    table, course, tried = with_periods_down(given, amount), None, []
    # Several analyses go through these columns, and each is then sorted into groups only once.
    labels = label_columns(table)
    table = table.astype({name: "category" for name in labels if kind_of(table[name]) == "text"})
    amount = amount or next(iter(amount_columns(table)), "")
    when = ""
    with contextlib.suppress(MisfitError):
        time = timeline_of(table)
        when, course = f", covering {time.covered.name}", course_of(table, time, amount)
    for topic, attempt in _attempts(table, amount, labels, course):
        with contextlib.suppress(MisfitError):
            tried.append((topic, attempt()))
    found = [(topic, each) for topic, each in tried if each.chance * len(tried) < SIGNIFICANT]
    found = sorted(found, key=lambda pair: max(pair[1].chance, CERTAIN))[:MAX_FINDINGS]
    facts = islice(_plain_facts(table, amount, labels, course), max(LEAST_FINDINGS - len(found), 0))
    told = [*found, *facts]
    lines = [each.lines[0] for _, each in told]
    return Finding(
        [_what_it_holds(given, table, amount, when), *lines, None if found else _NOTHING],
        _columns_of(given),
        f"Looked at {joined(topic[0].lower() + topic[1:] for topic, _ in tried) or 'the columns'}{scope_of(where)}, allowing for how much was tried.",
        next((each.drawing for _, each in told if each.drawing), None),
        {"amount": amount},
        asked=tabled({"Topic": [topic for topic, _ in told], "Finding": lines}) if told else None,
        chance=min([1.0, *(each.chance * len(tried) for _, each in tried)]),
    )


def _attempts(
    table: pd.DataFrame, amount: str, labels: list[str], course: Course | None
) -> Iterator[tuple[str, Callable[[], Finding]]]:
    """In the order in which people would want to hear of them."""
    truths = (str(name) for name, cells in table.items() if yes_or_no(cells) is not None)
    if outcome := likely_outcome(table) or ("" if amount else next(truths, "")):
        yield f"What goes with {outcome}", partial(rank_drivers, table, outcome)
    if course:
        yield "The trend", course.trend
        yield "The latest change", partial(explain_change, table, amount=amount)
        yield "The season", course.season
    if not amount:
        return
    if any(PLAN_NAME.search(name) for name in amount_columns(table)):
        yield "The gap to plan", partial(explain_change, table, amount=amount, against=THE_PLAN)
    yield "Unusual figures", partial(find_unusual, table, amount=amount)
    is_level = is_level_name(amount)
    if not is_level:
        yield "Concentration", partial(_concentrated, table, amount)
    # That a total goes with the quantity and the price is no news.
    among = () if is_level else labels
    yield f"What goes with {amount}", partial(rank_drivers, table, amount, among=among)


def _plain_facts(
    table: pd.DataFrame, amount: str, labels: list[str], course: Course | None
) -> Iterator[tuple[str, Finding]]:
    """They are true of these rows, and claim nothing beyond them."""
    if course and np.ptp(course.values):
        yield "Highest and lowest", course.extremes()
    adds_up = amount and not is_level_name(amount)
    figures = np.nan_to_num(figures_in(table, amount)[0]) if adds_up else None
    for groups in (grouping_of(table[name]) for name in labels):
        totals, subject = groups.totals(figures), amount if adds_up else "the rows"
        if (
            len(groups) <= MAX_SHARING_GROUPS
            and totals.min() >= 0
            and (totals == totals.max()).sum() == 1
        ):
            share = percent_of(totals.max(), totals.sum())
            told = f"By {groups.column}, “{groups.names[totals.argmax()]}” is the largest, with {share} of {subject}."
            bars = tabled({groups.column: groups.names}, {"Share": percents(totals, totals.sum())})
            drawing = Drawing("bar", f"Share of {subject} by {groups.column}", bars, "Share", "%")
            yield f"The largest {groups.column}", Finding([told], bars, "", drawing)


def _what_it_holds(given: pd.DataFrame, table: pd.DataFrame, amount: str, when: str) -> str:
    name, total = given.attrs.get("name", "The table"), ""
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


def _concentrated(table: pd.DataFrame, amount: str) -> Finding:
    """It is news if a fifth have most of it, and have more rows than an even spread would give them."""
    from scipy import stats

    if not (party := party_column(table)) or sample_of(table[party]).nunique() < 10:
        raise MisfitError("There are too few to rank.")
    found = measure_concentration(table, party, amount, 20, "share of the top percent")
    if found.value < 60:
        return found
    return replace(found, chance=float(stats.chisquare(table[party].value_counts()).pvalue))
