"""Is a figure worked out over the right things: customers or their rows, months or their days?"""

import re
from collections.abc import Iterator

from hushtable.analyst.attempt import Attempt
from hushtable.analyst.judging.faults import CLEAR, GRAVE, Fault
from hushtable.analyst.judging.shape import length, shown_columns
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.links import ColumnLink
from hushtable.analyst.linking.words import stems
from hushtable.charts.subjects import adds_up, is_level
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Operation
from hushtable_kernel.wire import ResultTable, Value

_LEVEL = re.compile(r"(?i)balance|running|cumulative")
_AT_A_TIME = re.compile(r"(?i)\b(end|closing|final|latest|current|now|as (of|at)|on)\b")
_HOW_OFTEN = {
    r"more than once|at least twice|repeat\w*|again|came back|multiple times": "> 1",
    r"once": "== 1",
    r"more than twice": "> 2",
    r"twice": "== 2",
}


def _in_two_stages(attempt: Attempt) -> bool:
    return any(rows.source or rows.having for rows in terms.find(Computation, attempt.computed))


def how_often(brief: Brief) -> str | None:
    """The test in "customers who ordered more than once", as code."""
    said = (
        t for words, t in _HOW_OFTEN.items() if re.search(rf"(?i)\b({words})\b", brief.question)
    )
    if any(link.column.profile.is_measure for link in brief.named):
        return next(said, None)
    return next(said, None) or next(
        (f"{number.test} {number.value:g}" for number in brief.asked.numbers if number.test), None
    )


def counted(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    if brief.counted and brief.asked.form in ("number", "groups") and not _in_two_stages(attempt):
        name = brief.counted.name
        if how_often(brief):
            yield Fault("counted", CLEAR, f"The question asks how often each {name} occurs.", name)
        elif "nunique" not in attempt.measures:
            yield Fault("counted", CLEAR, f"One {name} may have several rows.", name)


def tallies(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    grouped = any(rows.groups for rows in terms.find(Computation, attempt.computed))
    if brief.tallied and not (grouped and attempt.measures & {"count", "nunique"}):
        name = brief.tallied[0].name
        yield Fault("tally", GRAVE, f"The question asks how many rows each {name} has.", name)


def idle_tests(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """The labels of a column of yeses and noes are all of them, and not those of the yeses."""
    match attempt.computed:
        case Computation(labels_only=True, kept=None, values=(test,)) if terms.is_test(test):
            yield Fault("idle test", GRAVE, "The condition was worked out, and not applied.")


def balances(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    dated = any(column.profile.type == "date" for column in brief.view.columns)
    if not dated or brief.groups or brief.asked.has("sum", "mean", "high", "low"):
        return
    kept = any(rows.kept for rows in terms.find(Computation, attempt.computed))
    for link in brief.named:
        level = link.column.profile.is_measure and _LEVEL.search(link.name)
        if level and _AT_A_TIME.search(brief.question) and not kept:
            yield Fault("level", CLEAR, f"The question asks for the last {link.name}.", link.name)


def averages(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """The average month is the average of the months' totals."""
    of_averages = re.search(r"groupby\(.*\.mean\(\)\.mean\(\)", attempt.written)
    if of_averages and not brief.averaged and not re.search(r"(?i)\b(per|each)\b", brief.question):
        yield Fault("averaged", CLEAR, "I took an average of averages.")
    if brief.averaged and not (
        attempt.measures & {"sum", "count"}
        and (_in_two_stages(attempt) or "nunique" in attempt.measures)
    ):
        name = brief.averaged.name
        yield Fault(
            "averaged", CLEAR, f"The question asks for the average total of a {name}.", name
        )


def totals(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """The month with the highest sales is not the month of the highest sale."""
    subject, computed = brief.subject, attempt.computed
    shown = shown_columns(computed) or ()
    if not subject and len(shown) == 1 and (column := brief.view.column(shown[0])):
        subject = ColumnLink(column, frozenset(), 0)
    amounts = [link for link in brief.named if link.column.profile.is_measure]
    if not (subject and len(amounts) == 1 and isinstance(computed, Computation)):
        return
    figure, first = amounts[0].column, brief.view.tables[0]
    # The rows of another table that point at someone are that person's, all together.
    points = bool(subject.column.sources) and first not in subject.column.sources
    sums = adds_up(figure.profile) or figure.name.startswith("money ")
    # So are the miles of whoever drove more miles.
    counted = re.search(r"(?i)\b(more|fewer) $", brief.before(amounts[0]))
    options = [offer for offer in brief.conditions if offer.columns == (subject.name,)]
    gathers = (points and first in figure.sources) or (counted and len(options) > 1)
    sums = sums or bool(gathers and not is_level(figure.profile))
    of_rows = brief.asked.has("single", "mean", "median") or any(
        word.stem in brief.view.things and word.place not in amounts[0].places | subject.places
        for word in brief.words
    )
    profile = subject.column.profile
    repeats = profile.type == "text" and (points or profile.distinct < profile.filled / 2)
    if (
        sums
        and repeats
        and not of_rows
        and computed.kept
        and not any(rows.groups for rows in terms.find(Computation, computed))
    ):
        yield Fault(
            "totals",
            CLEAR,
            f"I ranked single rows, and not each {subject.name}'s total.",
            subject.name,
        )


def rates(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """The most cases are not the highest rate of them."""
    divides = any(step.name == "/" for step in terms.find(Operation, attempt.computed))
    if (
        brief.asked.has("rate", "percent", "fraction")
        and brief.asked.form == "name"
        and brief.conditions
        and attempt.measures <= {"count", "count if"}
        and not divides
    ):
        yield Fault("rate", CLEAR, "The question asks for a rate, and I only counted.")


def ratios(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    divides = any(step.name == "/" for step in terms.find(Operation, attempt.computed))
    if brief.ratio and not divides:
        yield Fault("ratio", GRAVE, "The question asks for {} divided by {}.".format(*brief.ratio))
    one_figure = brief.words[0].plain == "what" and brief.asked.form in ("any", "number")
    for_each = brief.groups or re.search(r"(?i)\b(each|every|are|were)\b", brief.question)
    if brief.ratio and one_figure and not for_each and length(attempt.value) > 1:
        yield Fault("ratio", CLEAR, "The question asks for one figure over all the rows.")


def repeats(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """A join gives a customer once for each order. Their ages must not be averaged over that."""
    computed, view = attempt.computed, brief.view
    if not (isinstance(computed, Computation) and computed.joins) or computed.source:
        return
    if computed.groups or computed.distinct or computed.kept:
        return
    used = [c for name in terms.columns(*computed.values) if (c := view.column(name))]
    owners = {table for column in used for table in column.sources}
    if len(owners) != 1 or (owner := owners.pop()) is view.tables[0]:
        return
    own = [column for column in owner.profile.columns if column.unique and not column.gaps]
    key = next(
        (
            c.name
            for label in own
            for c in view.columns
            if c.profile.name == label.name and (owner in c.sources or label.is_id)
        ),
        None,
    )
    each = view.tables[0].name
    # "The average age per order" does mean each order.
    if not key or re.search(
        r"(?i)\b((each|every)(?! \w+ (who|that))|per|weighted)\b", brief.question
    ):
        return
    adds = attempt.measures & {"sum", "mean", "median"} and all(c.profile.is_measure for c in used)
    named = stems(owner.name)[-1] in stems(brief.question)
    unique = any(column.profile.unique for column in used)
    lists = not computed.measured and (unique or named)
    if (adds and named) or (lists and _has_repeats(attempt.value)):
        message = f"A row of {owner.name} counts once for each of its rows in {each}."
        yield Fault("repeats", CLEAR, message, key if adds or not unique else "")


def twice_named(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """ "Which towns ...?" wants each town once."""
    rows, subject = attempt.computed, brief.subject
    which = subject and subject.column.profile.type == "text" and brief.words[0].plain == "which"
    asks = which or (subject and subject.column.profile.is_id and brief.view.tables[1:])
    plain = isinstance(rows, Computation) and not rows.kept and isinstance(attempt.value, list)
    if asks and plain and _has_repeats(attempt.value):
        yield Fault("repeats", CLEAR, "Some are named more than once.")


def _has_repeats(value: Value) -> bool:
    items = value.rows.to_pylist() if isinstance(value, ResultTable) else value
    return isinstance(items, list) and len(set(map(repr, items))) < len(items)
