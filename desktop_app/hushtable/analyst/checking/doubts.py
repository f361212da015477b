"""Reasons to doubt code that ran. They are told to the person, and the code is not sent back."""

import ast
from collections.abc import Iterator

from hushtable.analyst.actions import type_in
from hushtable.analyst.checking import grain, mentions
from hushtable.analyst.checking.case import Case
from hushtable.analyst.figures import column_of, holds_infinity
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Measure, Opaque, Operation
from hushtable.computation.words import listed
from hushtable_kernel.wire import ResultTable

# One thing may come with its figure, and its code.
MAX_CELLS_OF_ONE_THING = 3
_PLACEHOLDERS = ("-", "--", "\N{EN DASH}", "\N{EM DASH}", "?")


def doubts_about(case: Case) -> list[str]:
    """The weightiest first."""
    checks = (
        mentions.unused_definitions,
        grain.files_left_out,
        _mixed_units,
        grain.limit_beyond_every_row,
        _nothing_found,
        dropped_conditions,
        _same_as_before,
        _one_spelling,
        mentions.unused_values,
        mentions.unused_month,
        mentions.unused_numbers,
        mentions.stray_constants,
        _other_type,
        _places_of_rows,
        _dash_for_a_name,
        _after_new_year,
        _numbers_lost,
        mentions.look_alikes,
        grain.counted_cells,
        grain.rows_for_things,
        grain.repeated_parents,
        grain.counted_in_their_own_list,
        grain.first_of_several,
        _times_of_day,
    )
    return [doubt for check in checks for doubt in check(case)]


def slip_in(case: Case) -> str | None:
    """A doubt that is so seldom false that a second derivation may be told of it."""
    checks = (
        grain.counted_cells,
        grain.counted_in_their_own_list,
        grain.limit_beyond_every_row,
        _other_type,
        _places_of_rows,
        _numbers_lost,
    )
    return next((slip for check in checks for slip in check(case)), None)


def _nothing_found(case: Case) -> Iterator[str]:
    value = case.attempt.value
    if (
        value is None
        or value in ([], {})
        or (isinstance(value, ResultTable) and not value.row_count)
    ):
        yield "Nothing came of it."
    elif holds_infinity(value):
        yield "Something was divided by zero."
    elif case.reading and case.reading.kept == 0 and not isinstance(value, bool):
        yield "No row meets the conditions."
    else:
        yield from (f"Nothing came of {name}." for name in case.empty_results)


def dropped_conditions(case: Case) -> Iterator[str]:
    """A follow-up may rightly widen the rows, but more often the model has forgotten a condition."""
    before = terms.filters(case.builds_on) if case.builds_on else ()
    for name in terms.columns(*(each.test for each in before)):
        if name in case.columns and name not in case.used:
            yield f"I no longer went by {name}, as the answer before did."


def _same_as_before(case: Case) -> Iterator[str]:
    """A small model that does not understand a follow-up writes its last reply again."""
    computed = case.attempt.computed
    if computed == case.builds_on and not any(terms.find(Opaque, computed)):
        yield "This is worked out just as the answer before was."


def _one_spelling(case: Case) -> Iterator[str]:
    """Code that tidies texts first may well catch them all."""
    if not case.code.methods.isdisjoint({"str", "replace", "map", "apply"}):
        return
    for column, values in case.tests("==", "!=", "in"):
        for spellings in column.spellings:
            others = [f"“{each}”" for each in spellings if each not in case.constants]
            if others and not set(spellings).isdisjoint(values):
                yield f"{column.name} also has {listed(others)}, which I took for something else."


def _mixed_units(case: Case) -> Iterator[str]:
    measures = {measure.name for measure in terms.find(Measure, case.attempt.computed)}
    if measures <= {"count", "nunique"}:
        return
    for name, column in case.used.items():
        if column.mixed_units and f"{name} currency" not in case.used:
            yield f"{name} mixes {listed(column.mixed_units)}, and I did not convert them."


def _other_type(case: Case) -> Iterator[str]:
    """The model said what the question wants, and its own code gave something else."""
    value, planned = case.attempt.value, type_in(case.plan)
    if is_a_number_for_each(case):
        return
    count = len(value) if isinstance(value, list | dict) else getattr(value, "row_count", 1)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    is_whole_row = (
        isinstance(value, ResultTable) and value.rows.num_columns > MAX_CELLS_OF_ONE_THING
    )
    if (
        ((count > 1 or is_whole_row) and planned in ("number", "name", "date", "yes or no"))
        or (is_number and planned == "yes or no")
        or (
            is_number
            and planned in ("table", "list")
            and not case.code.methods & {"tolist", "unique"}
        )
    ):
        found = f"has {count:,} values" if count > 1 else "is something else"
        yield f"I meant to give a {planned}, but the result {found}."
    column = column_of(case.attempt.computed, case.sources)
    pointers = {extra.through for view in case.views for extra in view.extras}
    is_a_pointer = column and column.is_id and column.name in pointers
    if column and is_a_pointer and planned == "name" and case.facts.share_of(column.name) < 1:
        yield f"This is the {column.name}, and not a name."


def is_a_number_for_each(case: Case) -> bool:
    """Whether a plan that calls its answer a number ends with one for each group, as the code does.

    Either the model misnamed a table, or it stopped a step short. Only a second derivation can tell.
    """
    if type_in(case.plan) != "number":
        return False
    match case.attempt.computed:
        case Computation(groups=groups, measured=True, having=(), order=None, kept=None):
            names, last_step = terms.columns(*groups), case.plan.rpartition(";")[2].rstrip(". ")
            return any(last_step.endswith(f" {name}") for name in names)
    return False


def _places_of_rows(case: Case) -> Iterator[str]:
    """pandas numbers rows from 0, and those numbers look like identifiers."""
    match case.attempt.computed:
        case Computation(labels_only=True, groups=(), source=None, measured=False):
            yield "This gives the places of rows, and not what is in them."


def _dash_for_a_name(case: Case) -> Iterator[str]:
    if type_in(case.plan) == "name" and case.attempt.value in _PLACEHOLDERS:
        yield f"“{case.attempt.value}” may only mark a cell with nothing in it."


def _after_new_year(case: Case) -> Iterator[str]:
    """Later than 1 January is neither after that year nor from its start."""
    for column, days in case.tests(">"):
        day = str(days[0])
        if column.type == "date" and day.endswith("-01-01"):
            yield f"I took every {column.name} from 2 January {day[:4]} on."


def _numbers_lost(case: Case) -> Iterator[str]:
    """Forced into numbers, cells such as "12 kg" become empty, and pandas says nothing."""
    read = {extra.own_name for view in case.views for extra in view.extras if extra.reads_text}
    for node in case.code.nodes:
        match node:
            case ast.Call(
                ast.Attribute(attr="to_numeric"),
                [ast.Subscript(ast.Name(), ast.Constant(str(name)))],
                [ast.keyword("errors", ast.Constant("coerce"))],
            ) if name in read and "str" not in case.code.methods:
                yield f"I left out the cells of {name} that hold more than a number."


def _times_of_day(case: Case) -> Iterator[str]:
    for column, days in case.tests("==", "<=", "between"):
        if column.is_timed and any(isinstance(day, str) and len(day) == 10 for day in days):
            yield f"{column.name} has times of day, so {days[-1]} counts only up to its first moment."
    for part in terms.find(Operation, case.attempt.computed):
        for name in terms.columns(part) if part.name == "hour" else ():
            if (
                name in case.used
                and case.used[name].type == "date"
                and not case.used[name].is_timed
            ):
                yield f"{name} has no times of day."


def period_outside(case: Case) -> str | None:
    """A total or average over no rows, because the dates that it names lie beyond the data's."""
    measures = {measure.name for measure in terms.find(Measure, case.attempt.computed)}
    if not (case.reading and case.reading.kept == 0 and measures & {"sum", "mean", "median"}):
        return None
    for condition in terms.filters(case.attempt.computed):
        years = [
            int(str(v)[:4])
            for v in terms.constants(condition.test)
            if str(v)[:4].isdigit() and len(str(v)) > 3
        ]
        for name in terms.columns(condition.test) if years else ():
            column = case.used.get(name)
            if column and column.low and (column.type == "date" or column.is_year):
                first, last = str(column.low)[:10], str(column.high)[:10]
                test = condition.test.name if isinstance(condition.test, Operation) else ""
                early = max(years) < int(first[:4]) and test in ("==", "in", "between", "<", "<=")
                late = min(years) > int(last[:4]) and test in ("==", "in", "between", ">", ">=")
                if early or late:
                    return f"{name} runs from {first} to {last}"
    return None
