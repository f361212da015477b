"""Reasons to doubt code that ran. They are told to the person, and never sent back to the model.

Each holds the code against the data, or against values, names and numbers that stand in the
question. None knows what any word means.
"""

import calendar
from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from rapidfuzz import fuzz

from hushtable.analyst.actions import type_in
from hushtable.analyst.checking.case import Case
from hushtable.analyst.facts.finding import figures_in, numbers_in
from hushtable.analyst.knowing.keys import thing_of
from hushtable.analyst.knowing.parts import are_alike, are_copies
from hushtable.analyst.telling.figures import column_of, holds_infinity
from hushtable.analyst.words import fold, name_stems, split, stems
from hushtable.computation import terms
from hushtable.computation.terms import Measure, Operation
from hushtable.computation.words import listed
from hushtable_kernel.wire import ResultTable

# A number may be written in other units than it was asked in.
_SCALES = (1, 100, 0.01, 1e3, 1e-3, 1e6, 1e9, 60, 12, 7, 365)


def doubts_about(case: Case) -> list[str]:
    checks = (
        _files_left_out, _nothing_found, _unused_values, _unused_numbers, _stray_constants,
        _other_type, _look_alikes, _rows_for_things, _repeated_parents, _times_of_day,
    )  # fmt: skip
    return [doubt for check in checks for doubt in check(case)]


def _files_left_out(case: Case) -> Iterator[str]:
    """No open file is left out of a total unsaid, and none is counted twice unsaid."""
    used = case.sources
    left = [
        source
        for source in case.tables.sources
        if source not in used
        and any(are_alike(source, each) for each in used)
        and all(source.profile.column(name) for name in case.used)
    ]
    said = set(stems(case.said))
    theirs = {part for source in left for part in name_stems(source.name)}
    if left and not any(said & set(name_stems(source.name)) - theirs for source in used):
        yield f"I left out {listed(source.name for source in left)}, with the same columns."
    for view in case.views:
        stacked = view.own and view.own[-1].name.startswith("source") and len(view.sources) == 2
        if stacked and view.own[-1].name not in case.used and are_copies(*view.sources):
            yield f"I counted both {listed(s.name for s in view.sources)}, though they have most rows in common."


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


def _other_type(case: Case) -> Iterator[str]:
    """The model said what the question wants, and its own code gave something else."""
    value, planned = case.attempt.value, type_in(case.plan)
    count = len(value) if isinstance(value, list | dict) else getattr(value, "row_count", 1)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if (
        (count > 1 and planned in ("number", "name", "date", "yes or no"))
        or (is_number and planned == "yes or no")
        or (
            is_number
            and planned in ("table", "list")
            and not case.code.methods & {"tolist", "unique"}
        )
    ):
        yield f"I meant to give {'' if planned == 'yes or no' else 'a '}{planned}, and this is none."
    column = column_of(case.attempt.computed, case.sources)
    pointers = {extra.through for view in case.views for extra in view.extras}
    if column and column.is_id and column.name in pointers and planned == "name":
        yield f"This is the {column.name}, and not a name."


def _unused_values(case: Case) -> Iterator[str]:
    texts = [fold(text) for text in case.constants if isinstance(text, str) and text.strip()]
    headings = {
        part for name in (*case.used, *(s.name for s in case.sources)) for part in name_stems(name)
    }
    named = Counter(found.column.name for found in case.facts.values)
    used = {
        place
        for found in case.facts.values
        if (found.column.name in case.grouped and named[found.column.name] >= found.column.distinct)
        or any(
            t in fold(v) or fold(v) in t for t in texts for v in (found.said, *found.values[:50])
        )
        for place in found.places
    }
    for found in case.facts.values:
        is_heading = headings.issuperset(stems(found.said))
        if found.whole and not (found.places & used or is_heading):
            yield f"“{found.said}” is a value of {found.column.name}, and I did not use it."
    if not any(
        c.type in ("date", "text") and c.name not in case.grouped for c in case.used.values()
    ):
        return
    months = [word.text for word in case.facts.words[1:] if word.text in calendar.month_name]
    written = " ".join(texts)
    for month in months if len(months) == 1 else ():
        number = list(calendar.month_name).index(month)
        if not (
            number in case.constants or f"-{number:02}" in written or fold(month[:3]) in written
        ):
            yield f"I did not use “{month}”."


def _unused_numbers(case: Case) -> Iterator[str]:
    written = [number for text in (*case.constants, *case.used) for number in figures_in(str(text))]
    known = [*written, *(source.profile.rows for source in case.sources)]
    question = case.facts.question
    # What is in brackets explains, and a long brief has many numbers that are no conditions.
    asked = figures_in(" ".join(part.rpartition(")")[2] for part in question.split("(")))
    for number in asked if "\n" not in question else ():
        if number > 1 and not _is_among(number, known):
            yield f"I did not use the number {number:g}."


def _stray_constants(case: Case) -> Iterator[str]:
    said = numbers_in(case.said)
    for number in case.limits:
        if number not in (0, 1) and not _is_among(number, said):
            yield f"I chose the limit {number:g} myself."
    words = [word.stem for word in split(case.said)]
    found = {value for each in case.facts.values for value in each.values}
    for column, values in case.tests("==", "!=", "in", "contains"):
        # Of two values, such as Yes and No, the question names the column and not the value.
        is_own = any(source.profile.column(column.name) for source in case.sources)
        for text in values if is_own and column.type == "text" and column.distinct > 2 else ():
            alike = (fuzz.ratio(a, b) > 75 for a in stems(str(text)) for b in words)
            if text not in found and not any(alike):
                yield f"I took it that you mean rows where {column.name} is “{text}”."


def _is_among(number: float, others: list[float]) -> bool:
    """Off by one will do: "over 5" is "at least 6"."""
    near = any(abs(number - other) <= 1 for other in others)
    return near or any(abs(number - o * s) < 1e-9 * number for o in others for s in _SCALES)


def _look_alikes(case: Case) -> Iterator[str]:
    """A column that was used, where the question has more of the name of another."""
    share = {name: case.facts.share_of(name) for name in case.columns}
    valued = {found.column.name for found in case.facts.values}
    accounted = {word for name in case.used for word in case.facts.words_of(name)}
    for name, column in case.used.items():
        if share[name] == 1 or column.is_id or name in valued or repr(name) in case.said:
            continue
        for other in case.columns.values():
            if other.name in case.used or other.is_id or other.type != column.type:
                continue
            # A word that the code's own columns account for points to no other.
            if share[other.name] < 1 and not case.facts.words_of(other.name) - accounted:
                continue
            akin = fuzz.partial_ratio(fold(name), fold(other.name)) > 55
            if share[other.name] > share[name] + (0.2 if akin else 0.9):
                yield f"I used {name}, but you may mean {other.name}."


def _rows_for_things(case: Case) -> Iterator[str]:
    """Rows were counted, though one of the things that the question names takes several."""
    measures = list(terms.find(Measure, case.attempt.computed))
    if any(m.name == "nunique" for m in measures) or any(
        case.used[name].is_id for name in case.grouped if name in case.used
    ):
        return
    for column in case.measured("count"):
        if column.type == "boolean" or (column.is_id and not column.unique and not case.grouped):
            yield f"I counted every row that has any {column.name}."
    if not any(measure.name == "share" or measure == Measure("count") for measure in measures):
        return
    plurals = {word.stem for word in case.facts.words if word.plain.endswith("s")}
    for view in case.views:
        named = [c for c in view.own if c.is_id and thing_of(c) and thing_of(c) <= plurals]
        of_rows = set(name_stems(view.sources[0].name)) <= plurals or any(c.unique for c in named)
        for column in named if not of_rows else ():
            if column.name not in case.used:
                yield f"I counted rows, but one {column.name} may have several."


def _repeated_parents(case: Case) -> Iterator[str]:
    """All the columns are of one table, whose rows a join has repeated."""
    measures = {measure.name for measure in terms.find(Measure, case.attempt.computed)}
    for one, other in permutations(case.sources, 2):
        own = case.used and all(one.profile.column(name) for name in case.used)
        named = case.facts.share_of(one.name) > case.facts.share_of(other.name)
        repeated = one.profile.rows <= other.profile.rows and named
        if (
            own
            and repeated
            and measures & {"mean", "count", "median"}
            and not are_alike(one, other)
        ):
            yield f"Each row of {one.name} counts once for each of its rows in {other.name}."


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
    """A figure over no rows, because the dates that it names lie beyond the data's."""
    if not (case.reading and case.reading.kept == 0):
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
                if max(years) < int(first[:4]) or min(years) > int(last[:4]):
                    return f"{name} runs from {first} to {last}"
    return None
