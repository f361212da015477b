"""Time that a table implies: between two of its dates, or from one of them until today."""

import re
from collections.abc import Iterator, Sequence

from hushtable.analyst.linking.conditions import ENDS, STARTS, dated
from hushtable.analyst.linking.links import ColumnLink, Offer, ViewColumn
from hushtable.analyst.linking.numbers import NUMBER
from hushtable.analyst.linking.words import Places, Word, places_in, stems

BIRTHS = frozenset(stems("birth born dob birthday birthdate"))
_DEADLINES = frozenset(stems("due deadline expiry expires expiration promised expected required"))
_SETTLED = ENDS | frozenset(
    stems("paid payment returned completed delivered delivery arrival done")
)
_SENT = frozenset(stems("shipped dispatched sent"))

_SERVICE = r"tenure|seniority|(length|years) of service|served|serving|(been|worked|working|stayed) (with us|for us|here|employed|(with|at|for) the \w+)"
_AGE = r"ages?|aged|old|older|younger"
_AGO = (
    rf"(?<=than ){NUMBER} (days) (?:ago|old)|(?<=older than ){NUMBER} (days)|(days) (?:since|ago)"
)
_WAIT = r"how long|(lead|delivery|shipping|processing|response|resolution|waiting) times?|turnaround|length of stay|time (?=to|taken|between)"
_PACE = {"fastest|quickest": "lowest", "slowest": "highest"}
_UNIT = r"(calendar )?(days?|hours|weeks)(?! of (the )?week)"
_TAKES = r"takes?|took|taken|taking|between|within|after|later|lasts?|lasted|from \w+( \w+)? (to|until)|(?<=days )to|(?<=hours |weeks )to"


def in_days(question: str, columns: Sequence[ViewColumn]) -> str:
    """Between two dates the fastest is the lowest, though of speeds it is the highest."""
    dates = sum(column.profile.type == "date" for column in columns)
    timed = any(
        re.search(r"(?i)speed|duration|days|mins?\b|minutes|hours", c.name) for c in columns
    )
    for words, end in _PACE.items() if dates > 1 and not timed else ():
        question = re.sub(rf"(?i)\b(the )?({words})\b", f"with the {end} lead time", question)
    return question


def elapsed_offers(
    question: str,
    words: Sequence[Word],
    links: Sequence[ColumnLink],
    columns: Sequence[ViewColumn],
    taken: Places,
) -> Iterator[Offer]:
    """A table's own Age or Days column is meant before anything made from its dates."""
    dates = [column for column in columns if column.profile.type == "date"]
    named = [link for link in links if link.column in dates]
    taken |= {p for n in links if n.strong and n.column.profile.is_measure for p in n.places}

    def said(pattern: str) -> Places:
        found = re.search(rf"(?i)\b(?:{pattern})\b", question)
        places = places_in(words, found.span()) if found else frozenset()
        return frozenset() if places & taken else places

    def offer(name: str, code: str, used: list[ViewColumn], places: Places, more: Places) -> Offer:
        covers = more | {p for link in named if link.column in used for p in link.places}
        return Offer("column", name, code, name, tuple(c.name for c in used), places, covers=covers)

    born, start, end = (dated(dates, kind) for kind in (BIRTHS, STARTS, ENDS))
    events = [column for column in dates if column != born]
    if born and (age := said(_AGE)):
        code = f"(today - df[{born.name!r}]).dt.days // 365.25"
        yield offer("age", code, [born], age, said("years"))
    elif start and (service := said(_SERVICE)):
        until = f"df[{end.name!r}].fillna(today)" if end else "today"
        code = f"({until} - df[{start.name!r}]).dt.days / 365.25"
        yield offer("years of service", code, [start], said("years?") or service, service)
    elif events and (ago := said(_AGO)):
        day = named[0].column if named else events[0]
        code = f"(today - df[{day.name!r}]).dt.days"
        yield offer(
            "days ago", code, [day], said("days"), said("ago|old|since") & ago | said("older")
        )
    elif (pair := _pair(events, named)) and (
        (wait := said(_WAIT)) or (said(_UNIT) and re.search(rf"(?i)\b({_TAKES})\b", question))
    ):
        unit, span = said(_UNIT), f"(df[{pair[1].name!r}] - df[{pair[0].name!r}])"
        name, code = (
            ("hours taken", f"{span}.dt.total_seconds() / 3600") if said("hours")
            else ("weeks taken", f"{span}.dt.days / 7") if said("weeks")
            else ("days taken", f"{span}.dt.days")
        )  # fmt: skip
        verb = said("takes?|took|taken|lasts?|lasted")
        yield offer(name, code, pair, unit or wait, verb)
    due = dated(dates, _DEADLINES)
    others = [column for column in dates if column != due]
    settled = dated(others, _SETTLED) or dated(others, _SENT)
    for words_for_it, test in (("late", ">"), ("on time", "<=")):
        if due and settled and (timely := said(words_for_it)):
            code, used = f"df[{settled.name!r}] {test} df[{due.name!r}]", (settled.name, due.name)
            covers = frozenset(p for link in named if link.name in used for p in link.places)
            name = words_for_it.replace(" ", "_")
            yield Offer("condition", name, code, words_for_it, used, timely, covers=covers)
    if due and (late := said("overdue|past due|expired")):
        code = f"df[{due.name!r}] < today"
        code = f"({code}) & df[{settled.name!r}].isna()" if settled else code
        yield Offer("condition", "overdue", code, "overdue", (due.name,), late)


def _pair(dates: list[ViewColumn], named: Sequence[ColumnLink]) -> list[ViewColumn] | None:
    """Those that are named, filled up with the table's first; the earlier one leads."""
    pair = [link.column for link in named if link.column in dates]
    if not pair and len(dates) > 2:
        # A deadline is no day on which something happened.
        dates = [column for column in dates if not dated([column], _DEADLINES)]
        if len(dates) > 2:
            return None
    pair = (pair + [column for column in dates if column not in pair])[:2]
    if len(pair) < 2:
        return None
    return sorted(pair, key=lambda column: (str(column.profile.low), dates.index(column)))
