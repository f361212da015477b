"""Code held against the values, names and numbers that stand in the question.

These checks compare spellings. None knows what any word means.
"""

import calendar
import math
from collections import Counter
from collections.abc import Iterator

from rapidfuzz import fuzz

from hushtable.analyst.checking.case import Case
from hushtable.analyst.defining import ignored
from hushtable.analyst.facts.finding import figures_in, numbers_in
from hushtable.analyst.words import fold, name_stems, split, stems
from hushtable_kernel.wire import ResultTable

# A number may be written in other units than it was asked in.
_SCALES = (1, 100, 0.01, 1e3, 1e-3, 1e6, 1e9, 60, 12, 7, 365)
# A limit may be off by one: "over 5" is "at least 6".
_STEPS = (-1, 0, 1)


def unused_definitions(case: Case) -> Iterator[str]:
    for word in ignored(case.facts, case.code):
        yield f"I did not use your definition of “{word}”."


def unused_values(case: Case) -> Iterator[str]:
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
    unused = [
        found
        for found in case.facts.values
        if found.whole and not (found.places & used or headings.issuperset(stems(found.said)))
    ]
    left = Counter(found.column.name for found in unused)
    is_table = isinstance(case.attempt.value, ResultTable)
    for found in unused:
        # One value may be named only as an example of the groups, and then has its own row.
        if not (is_table and found.column.name in case.grouped and left[found.column.name] == 1):
            yield f"“{found.said}” is a value of {found.column.name}, and I did not use it."


def unused_month(case: Case) -> Iterator[str]:
    """Of two months or more, the code may rightly name neither."""
    if any(case.used[name].type == "date" for name in case.grouped & case.used.keys()):
        return
    months = [word.text for word in case.facts.words[1:] if word.text in calendar.month_name]
    written = fold(" ".join(str(text) for text in (*case.constants, *case.used)))
    if len(months) == 1:
        (month,) = months
        number = list(calendar.month_name).index(month)
        if not (
            number in case.constants or f"-{number:02}" in written or fold(month[:3]) in written
        ):
            yield f"I did not use “{month}”."


def unused_numbers(case: Case) -> Iterator[str]:
    written = [number for text in (*case.constants, *case.used) for number in figures_in(str(text))]
    known = [*written, *(source.profile.rows for source in case.sources)]
    known += (n + step for limit in case.limits for n in figures_in(str(limit)) for step in _STEPS)
    question = case.facts.question
    # What is in brackets explains, and a long brief has many numbers that are no conditions.
    if "\n" in question:
        return
    for number in figures_in(" ".join(part.rpartition(")")[2] for part in question.split("("))):
        if number > 1 and not _is_among(number, known):
            yield f"I did not use the number {number:g}."


def stray_constants(case: Case) -> Iterator[str]:
    said = [number + step for number in numbers_in(case.said) for step in _STEPS]
    # The number of a month or a weekday stands for its name.
    of_dates = "dt" in case.code.methods
    for number in case.limits:
        plain = number in range(13 if of_dates else 2)
        if isinstance(number, int | float) and not plain and not _is_among(number, said):
            yield f"I chose the limit {number:g} myself."
    words = [word.stem for word in split(case.said)]
    found = {value for each in case.facts.values for value in each.values}
    for column, values in case.tests("==", "!=", "in", "contains"):
        # Of two values, such as Yes and No, the question names the column and not the value.
        is_own = any(source.profile.column(column.name) for source in case.sources)
        if not (is_own and column.type == "text" and column.distinct > 2):
            continue
        for text in values:
            alike = (fuzz.ratio(a, b) > 75 for a in stems(str(text)) for b in words)
            if text not in found and not any(alike):
                yield f"I took it that you mean rows where {column.name} is “{text}”."


def look_alikes(case: Case) -> Iterator[str]:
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


def _is_among(number: float, others: list[float]) -> bool:
    return any(math.isclose(number, other * scale) for other in others for scale in _SCALES)
