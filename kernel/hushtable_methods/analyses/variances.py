"""A budget's variances as the figure that was asked for, in words, and as a table."""

from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import (
    TOTAL,
    percents,
    settled,
    tabled,
)
from hushtable_methods.analyses.saying import Saying, opening, percent_of
from hushtable_methods.cells import joined


def line_name(key: Any) -> str:
    return " / ".join(key) if isinstance(key, tuple) else str(key)


def variance_asked(
    show: str, figures: pd.DataFrame, say: Saying, period: str
) -> tuple[Any, str | None, str | None]:
    """What was asked for, that as a figure, and a sentence if the usual first one would not tell it."""
    whole, gaps = figures.sum(), settled(figures["actual"] - figures["budget"])
    gap, left = float(settled(gaps.sum())), float(settled(whole["asked"] - whole["actual"]))
    of_budget = f"of the budget of {say.exact(whole['asked'])} for {period}"
    match show:
        case "amount over" | "amount under":
            figure = f"{say.exact(abs(gap))} {'over' if gap > 0 else 'under'}"
            return gap if show == "amount over" else -gap, figure, None
        case "amount left":
            state = "is left" if left >= 0 else "more has been used than all"
            return left, say.exact(left), f"{say.exact(abs(left))} {state} {of_budget}."
        case "percent used" if whole["asked"]:
            used = percent_of(whole["actual"], whole["asked"])
            return 100 * whole["actual"] / whole["asked"], used, f"{used} {of_budget} is used."
        case "lines over" | "lines under":
            some = gaps[gaps > 0 if show == "lines over" else gaps < 0]
            names = list(map(line_name, some.index))
            labels = {
                str(n): some.index.get_level_values(p) for p, n in enumerate(some.index.names[:2])
            }
            told = f"{joined(names) or 'No line'} {'are' if len(names) > 1 else 'is'}"
            return (
                tabled(labels, {"Variance": some}),
                None,
                f"{told} {show.removeprefix('lines ')} budget.",
            )
    return None, None, None


def variances_in_words(
    subject: str, when: str, figures: pd.DataFrame, say: Saying
) -> list[str | None]:
    actual, allowed = figures["actual"].sum(), figures["budget"].sum()
    gap, gaps = settled(actual - allowed), settled(figures["actual"] - figures["budget"])
    share = f" ({percent_of(abs(gap), abs(allowed))})" if allowed else ""
    state = f"{say(abs(gap))}{share} {'over' if gap > 0 else 'under'}" if gap else "exactly on"
    told: list[str | None] = [
        f"{opening(subject)} was {state} budget{when}: {say(actual)} against {say(allowed)}."
    ]
    for word, some in (
        ("over", gaps[gaps > 0].nlargest(3)),
        ("under", gaps[gaps < 0].nsmallest(3)),
    ):
        named = joined(f"{line_name(key)} ({say.signed(each)})" for key, each in some.items())
        told.append(f"Furthest {word}: {named}." if named and len(gaps) > 1 else None)
    for words, column in (("No budget", "year"), ("No actual figures", "actual to date")):
        named = joined(map(line_name, figures.index[figures[column] == 0]))
        told.append(f"{words}: {named}." if named else None)
    return told


def variance_table(figures: pd.DataFrame, with_year_to_date: bool, dated: bool) -> pd.DataFrame:
    labels = {
        str(name): [*figures.index.get_level_values(place), "" if place else TOTAL]
        for place, name in enumerate(figures.index.names)
    }
    column = {name: settled(np.append(cells, cells.sum())) for name, cells in figures.items()}
    gaps = settled(column["actual"] - column["budget"])
    shown = {"Actual": column["actual"], "Budget": column["budget"], "Variance": gaps}
    shown["Variance %"] = percents(gaps, abs(column["budget"]))
    if with_year_to_date:
        shown["YTD actual"] = column["actual to date"]
        shown["YTD variance"] = settled(column["actual to date"] - column["budget to date"])
    if dated:
        shown["Whole budget"] = column["year"]
    shown["Left"] = settled(column["year"] - column["actual to date"])
    notes = np.select(
        [column["year"] == 0, column["actual to date"] == 0], ["No budget", "No actual"], ""
    )
    table = tabled(labels, shown, {"Note": notes} if any(notes) else {})
    return table if len(figures) > 1 else table.head(1)
