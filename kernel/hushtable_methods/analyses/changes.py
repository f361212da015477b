"""Why a figure changed between two periods, or missed its plan."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.contributions import Contributions, contributions_of
from hushtable_methods.analyses.finding import Finding, all_in, waterfall_of
from hushtable_methods.analyses.grouping import Grouping, grouping_of
from hushtable_methods.analyses.guessing import (
    PLAN_NAME,
    amount_columns,
    figures_in,
    is_count,
    is_level_name,
    label_columns,
    narrowed,
    scope_of,
    with_figures,
)
from hushtable_methods.analyses.saying import FRACTIONS, Saying, day_in_words, opening, percent_of
from hushtable_methods.analyses.scanning import best_split
from hushtable_methods.analyses.sides import THE_PLAN, TwoSides, against_plan, between_periods
from hushtable_methods.analyses.timeline import time_columns, timeline_of, with_periods_down
from hushtable_methods.cells import MisfitError, joined
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import (
    Amount,
    Condition,
    How,
    Labels,
    NumberColumn,
    Period,
    TimeColumn,
)

MAX_EXPLAINING_COLUMNS = 30
WATERFALL_BARS = 6


@analysis(
    "Explain a change or a gap to plan",
    "Find out",
    "Explain the change< in {amount}>< in {period}>< against {against}>< where {where}>",
    kind="why",
    asks="why a figure rose, fell or missed its plan",
    ranges=True,
    examples={
        "Why did our income fall between April and May?": {
            "amount": "Fare", "how": "total", "period": "May", "against": "April",
        },
        "The typical hire got shorter in Q4. How come?": {
            "amount": "Hours", "how": "average", "period": "Q4",
        },
        "Why did we get fewer bookings in Oban last month?": {
            "how": "count", "period": "last month", "where": "[Harbour] = 'Oban'",
        },
        "Explain why takings were short of quota in June": {
            "amount": "Fare", "how": "total", "period": "June", "against": THE_PLAN,
        },
    },
)  # fmt: skip
def explain_change(
    table: pd.DataFrame,
    how: How = "automatic",
    amount: Amount = "",
    period: Period = "",
    against: Period = "",
    date: TimeColumn = "",
    plan: Annotated[NumberColumn, "Or against the plan in"] = "",
    by: Annotated[Labels, "Look only at"] = (),
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Finds the groups that account for it, across all likely columns. Unless you say otherwise,
    the last finished period is compared with the one before."""
    table = with_periods_down(narrowed(table, ""), amount)
    amounts = amount_columns(table)
    how = "total" if how == "count" and is_count(table, amount) else how
    if against.lower() == THE_PLAN or not (plan or time_columns(table)):
        plans = (name for name in [amount, *amounts] if PLAN_NAME.search(name))
        if not (plan := plan or next(plans, "")):
            raise MisfitError("This needs dates or a column with the plan, and the table lacks it.")
    amount = next((name for name in [amount, *amounts] if name and name != plan), "")
    how = "count" if not amount else "total" if plan and how == "count" else how
    # A sheet may have rows for the months to come, with nothing in them yet.
    whole = table if plan or how == "count" else with_figures(table, amount)
    table = narrowed(whole, where)
    figures, say = (np.ones(len(table)), Saying()) if how == "count" else figures_in(table, amount)
    if how == "automatic":
        how = "average" if is_level_name(amount) or say.unit in (FRACTIONS, "%") else "total"
    if how == "total" and say.unit == FRACTIONS:
        say = Saying()
    if plan:
        sides = against_plan(table, figures, figures_in(table, plan)[0], date, period)
    else:
        sides = between_periods(table, figures, timeline_of(whole, date, where), period, against)
    columns = (
        list(by) or label_columns(sides.rows, [amount]) or label_columns(sides.rows, [amount], True)
    )
    if not columns:
        raise MisfitError(
            "No column sorts these rows into groups, so nothing can explain a change."
        )
    groupings = [grouping_of(sides.rows[name]) for name in columns[:MAX_EXPLAINING_COLUMNS]]
    moves, sizes = _row_moves(sides, how == "average")
    parts = contributions_of(best_split(groupings, moves, sizes), sides, how == "average")
    say = say.beside(parts.old_whole)
    subject = {"count": "the number of rows", "average": f"average {amount}"}.get(how, amount)
    lines = [
        f"{_headline(subject + scope_of(where), sides, parts, say)} {_chief_cause(parts, say)}",
        *_mix_and_rate(parts, say),
        *_other_angles(groupings, parts, moves, say),
        _largest_rows(sides, groupings, parts, say) if how == "total" and not plan else None,
    ]
    bars = parts.leaders(WATERFALL_BARS)
    ends = (sides.old_name, parts.old_whole), (sides.new_name, parts.new_whole)
    title = f"{opening(subject)}: from {sides.old_name} to {sides.new_name}, by {parts.heading}"
    when = sides.new_name.removeprefix("Actual") if plan else f": {sides.new_name}"
    dated = f", by {sides.date}" if sides.date else ""
    shown = parts.as_table(sides.old_name, sides.new_name)
    return Finding(
        lines,
        shown,
        f"{opening(subject)}{scope_of(where)}{when} against {plan or sides.old_name}{dated}."
        f" Looked at {joined(columns)}, alone and in pairs.",
        waterfall_of(title, ends[0], bars, ends[1], opening(subject), say.unit),
        {"how": how, "amount": "" if how == "count" else amount, "date": sides.date, "plan": plan},
        sides.remarks,
        chance=parts.split.chance,
        units=all_in(say.unit, shown),
    )


def _row_moves(sides: TwoSides, averaged: bool) -> tuple[Any, Any]:
    """To an average, a row adds by how far it lies from the middle."""
    old, new = sides.old, sides.new
    if averaged:
        if np.isnan(old).all() or np.isnan(new).all():
            raise MisfitError("One of the two sides has no figures to average.")
        middle = (np.nanmean(old) + np.nanmean(new)) / 2
        old, new = ((side - middle) / np.isfinite(side).sum() for side in (old, new))
    old, new = np.nan_to_num(old), np.nan_to_num(new)
    return new - old, np.maximum(abs(old), abs(new))


def _headline(subject: str, sides: TwoSides, parts: Contributions, say: Saying) -> str:
    old, new, change = parts.old_whole, parts.new_whole, parts.change
    share = f" ({percent_of(abs(change), abs(old))})" if old and say.unit != FRACTIONS else ""
    if sides.old_name == "Plan":
        when = sides.new_name.removeprefix("Actual")
        gap = f"{say.gap(change)}{share} {'above' if change > 0 else 'below'}" if change else "on"
        return f"{opening(subject)}{when} was {gap} plan: {say(new)} against {say(old)}."
    moved = f"{'rose' if change > 0 else 'fell'} by {say.gap(change)}{share}" if change else "held"
    return f"{opening(subject)} {moved}, from {say(old)} in {sides.old_name} to {say(new)} in {sides.new_name}."


def _chief_cause(parts: Contributions, say: Saying) -> str:
    lead, change = parts.split.lead, parts.change
    own, name = parts.effects[lead], parts.label_of(lead, with_columns=True)
    if not change:
        return f"Beneath that, {name} moved by {say.signed(own)}." if own else ""
    if own / change > 1.005:
        rest = f"the rest moved the other way, by {say.gap(change - own)}"
        return f"{name} accounts for all of it ({say.signed(own)}); {rest}."
    share = f"{percent_of(own, change)} of it ({say.signed(own)})"
    if parts.split.is_clear:
        return f"{name} accounts for {share}."
    return f"No group is clearly out of step with the rest; the likeliest is {name}, with {share}."


def _mix_and_rate(parts: Contributions, say: Saying) -> Iterator[str]:
    if parts.mix is None:
        return
    lead, mix = parts.split.lead, parts.mix.sum()
    shares = (percent_of(rows[lead], rows.sum()) for rows in (parts.old_rows, parts.new_rows))
    levels = (
        "none" if np.isnan(each[lead]) else say(each[lead]) for each in (parts.old, parts.new)
    )
    yield (
        f"A change of mix gives {say.signed(mix)}, and changes within groups {say.signed(parts.change - mix)}. "
        f"{parts.label_of(lead)} went from {' to '.join(shares)} of the rows, and its own average from {' to '.join(levels)}."
    )


def _other_angles(
    groupings: Sequence[Grouping], parts: Contributions, moves: Any, say: Saying
) -> Iterator[str]:
    """Where, within the leading group, the change lies."""
    split, found = parts.split, []
    inside = split.codes == split.lead
    for groups in (each for each in groupings if all(each is not part for part in split.parts)):
        totals = groups.of_rows(inside).totals(moves[inside])
        if np.count_nonzero(totals) > 1:
            top = (totals * np.sign(totals.sum())).argmax()
            found.append(
                (
                    abs(totals[top]),
                    f"{groups.column} {groups.names[top]} ({say.signed(totals[top])})",
                )
            )
    if found:
        largest = [text for _, text in sorted(found, reverse=True)[:3]]
        yield f"Within {parts.label_of(split.lead)}, the change lies most in {joined(largest)}."


def _largest_rows(
    sides: TwoSides, groupings: Sequence[Grouping], parts: Contributions, say: Saying
) -> str | None:
    """Those of the leading group in its higher period, if any is a real part of the change."""
    higher = np.nan_to_num(sides.new if abs(parts.new_whole) > abs(parts.old_whole) else sides.old)
    largest = pd.Series(abs(higher))[parts.split.codes == parts.split.lead].nlargest(3)
    told = []
    for place in largest.index[largest > 0.03 * abs(parts.change)]:
        day = sides.rows[sides.date].iloc[place]
        when = day_in_words(day) if isinstance(day, pd.Timestamp) and day.year >= 1900 else None
        about = [when, *(each.names[each.codes[place]] for each in groupings[:2])]
        told.append(f"{say(higher[place])} ({', '.join(filter(None, about))})")
    return f"Its largest single rows: {'; '.join(told)}." if told else None
