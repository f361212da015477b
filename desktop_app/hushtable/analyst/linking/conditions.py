"""Linked values, periods and gaps, written out as named conditions on `df`."""

import re
from collections.abc import Iterator, Sequence

from hushtable.analyst.linking.asked import cues_in
from hushtable.analyst.linking.links import ColumnLink, Offer, ViewColumn
from hushtable.analyst.linking.numbers import AND_ALSO
from hushtable.analyst.linking.periods import DATES, Period
from hushtable.analyst.linking.values import ValueLink
from hushtable.analyst.linking.words import (
    DRAWING,
    Word,
    identifier,
    is_akin,
    name_words,
    places_in,
    stem,
    stems,
)
from hushtable.sources.profile import Cell

MAX_SPELLINGS = 8
_LEFT_OUT = re.compile(
    r"(?i)\b(not|non|except|excluding|exclude|without|besides|apart from|aside from|other than|leaving out"
    r"|leave out|ignoring|ignore|outside|(?:do|does|did|is|are|was|were|has|have)n['’]?t)[\s-]+((count|include|including|for|in|from|of|the|an?|any|on|at|by|be|been|yet)\s+){0,3}$"
)
_NOT_ENDED = re.compile(
    r"(?i)\b(current(ly)?|(right )?now(?=\W*$)|at the moment|active|(still )?open(?! on| in)|still( \w+ here)?|existing|ongoing|outstanding|(not|\w+n['’]t) (yet )?(left|ended))\b"
)
_ENDED = re.compile(
    r"(?i)\b(former|ex|leavers?)\b|\b(have|has|who|people) (already )?(left|quit|resigned)\b"
)
_LEAVING = re.compile(r"(?i)\b(left|leave|leavers?|quit|resign\w+)\b")
_BEFORE_A_BOUND = re.compile(
    r"(?i)(before|after|since|until|than|between|to|and|from)( the)?( years?)? $"
)
_AT_A_DATE = re.compile(
    r"(?i)\b(headcount|employed|active|in force|on the books|working|members?|staff)\b"
)
_YES_AND_NO = (("yes", "no"), ("y", "n"), ("t", "f"), ("true", "false"), ("1", "0"))
_AS_COLUMN = re.compile(
    r"(?i)\W*(status|column|values?|rates?|flag|field|(is|=|==|of|equals?|set to|as)\W+(yes|no|true|false|0|1)\b)"
)
_ABOUT_BOTH = re.compile(
    r"(?i)@|\b(vs|versus|compar\w+|correlat\w+|differen\w+|unique|distinct|distribut\w+|breakdown|than (non|those)|(and|or) no[nt])\b"
)
_UNDONE = re.compile(r"un(\w{3,}(ed|able)|paid|sent|sold|read)")
ENDS = frozenset(stems("leave leaver left end exit termination closed cancelled resolved finish"))
STARTS = frozenset(stems("start hire join begin open"))


def as_typed(question: str, words: Sequence[Word], places: frozenset[int]) -> str:
    return question[words[min(places)].start : words[max(places)].end]


def value_offers(
    question: str, words: Sequence[Word], links: list[ValueLink], comparing: bool
) -> Iterator[Offer]:
    """Values of one column in a row ("A, B or C") are one condition, unless they are compared."""
    runs: list[list[ValueLink]] = []
    for link in sorted(links, key=lambda link: min(link.places)):
        last = runs[-1][-1] if runs else None
        if last and last.column == link.column and not (comparing or link.partial or last.partial):
            between = words[max(last.places) + 1 : min(link.places)]
            if len(between) <= 3 and not any(word.plain in ("not", "but") for word in between):
                runs[-1].append(link)
                continue
        runs.append([link])
    for run in runs:
        column, places = run[0].column.name, frozenset().union(*(link.places for link in run))
        values = tuple(dict.fromkeys(value for link in run for value in link.values))
        said = as_typed(question, words, places)
        before = question[: words[min(places)].start]
        # The biggest cost after rent is the biggest of the others.
        runner_up = cues_in(before) & {"high"} and re.search(r"(?i)\bafter $", before)
        negation = _LEFT_OUT.search(before) or runner_up or None
        cells = f"df[{column!r}]"
        if run[0].partial and len(values) > MAX_SPELLINGS // 2:
            code = f"{'~' * bool(negation)}{cells}.str.contains({said.removesuffix('s')!r}, case=False, regex=False)"
        elif len(values) == 1:
            code = f"{cells} {'!=' if negation else '=='} {values[0]!r}"
        else:
            code = f"{'~' * bool(negation)}{cells}.isin({list(values)!r})"
        name = "_or_".join(identifier(as_typed(question, words, link.places)) for link in run[:3])
        if negation:
            places |= places_in(words, negation.span())
            name, said = f"not_{name}", f"not {said}"
        yield Offer("value", name, code, said, (column,), places, values)


def period_offers(
    question: str,
    words: Sequence[Word],
    periods: list[Period],
    links: Sequence[ColumnLink],
    columns: Sequence[ViewColumn],
) -> Iterator[Offer]:
    dates = [column for column in columns if column.profile.type == "date"]
    years = [column for column in columns if column.profile.is_year]
    start, end = dated(dates, STARTS), dated(dates, ENDS)
    last_year: int | None = None
    for period in periods:
        places, said = places_in(words, period.span), question[slice(*period.span)]
        near = sorted(links, key=lambda link: min(abs(a - b) for a in link.places for b in places))
        named = [
            link.column
            for link in near
            if link.column in dates or (period.year and link.column in years)
        ]
        leaves = end and _LEAVING.search(question) and not _NOT_ENDED.search(question)
        named += [end] if end and leaves else []
        column = next(
            iter(
                named
                or sorted(dates, key=lambda c: c.profile.gaps > 0)
                or (years if period.year else [])
            ),
            None,
        )
        if not (column and period.code):
            continue
        name = (
            identifier(said)
            if re.match(r"(?i)since|before|after|until|from", said)
            else f"in_{identifier(said)}"
        )
        one_day = period.ends and period.ends[0] == period.ends[1]
        if period.ends and one_day and start and end and not named and _AT_A_DATE.search(question):
            day = period.ends[0]
            code = f"(df[{start.name!r}] <= {day}) & ~(df[{end.name!r}] < {day})"
            yield Offer(
                "period",
                f"active_on_{identifier(said)}",
                code,
                said,
                (start.name, end.name),
                places,
            )
        elif column in years:
            before = question[: period.span[0]]
            if (
                not _BEFORE_A_BOUND.search(before)
                or (len(periods) == 1 and before.endswith("from "))
                or (last_year is not None and AND_ALSO.fullmatch(before, last_year))
            ):
                last_year = period.span[1]
                yield Offer(
                    "period",
                    name,
                    f"df[{column.name!r}] == {period.year}",
                    said,
                    (column.name,),
                    places,
                )
        else:
            yield Offer(
                "condition" if period.recurs else "period",
                name,
                period.code.replace(DATES, f"df[{column.name!r}]"),
                said,
                (column.name,),
                places,
            )


def dated(dates: Sequence[ViewColumn], kinds: frozenset[str]) -> ViewColumn | None:
    return next(
        (column for column in dates if kinds & set(map(stem, name_words(column.name)))), None
    )


def gap_offers(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink], columns: Sequence[ViewColumn]
) -> Iterator[Offer]:
    """An empty cell has a meaning: no category given, or no leaving date yet."""
    end = dated([c for c in columns if c.profile.type == "date" and c.profile.gaps], ENDS)
    if end and not re.search(r"(?i)\bincluding\b|\bcurrent (year|month|quarter|week)", question):
        for pattern, name, test in ((_NOT_ENDED, "current", "isna"), (_ENDED, "ended", "notna")):
            if found := pattern.search(question):
                places = frozenset(
                    p for each in pattern.finditer(question) for p in places_in(words, each.span())
                )
                yield Offer(
                    "condition", name, f"df[{end.name!r}].{test}()", found[0], (end.name,), places
                )
                break
    for link in links:
        before, after = (
            question[: words[min(link.places)].start],
            question[words[max(link.places)].end :],
        )
        found = re.search(
            r"(?i)\b(no|without|missing|blank|empty|lacks?|lacking|(?:not|\w+n['’]?t) (?:have|got))( an?| any| the| their)? $",
            before,
        )
        trailing = re.match(r"(?i) (is|are|was|were) (missing|blank|empty)", after)
        profile = link.column.profile
        # To have no discount is to have one of nought, too.
        nought = found and found[1].lower() in ("no", "without") and profile.low == 0
        if (found or trailing) and profile.gaps and link.column != end and not nought:
            places = link.places | (places_in(words, found.span()) if found else frozenset())
            yield Offer(
                "condition",
                f"no_{identifier(link.name)}",
                f"df[{link.name!r}].isna()",
                f"no {link.name}",
                (link.name,),
                places,
            )


def flag_offers(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink], others: Sequence[Offer]
) -> list[Offer]:
    """To name a column of yes and no, as in "how many are members", is to ask for its yeses."""
    if any(word.stem in DRAWING for word in words) or _ABOUT_BOTH.search(question):
        return []
    offers, tested = [], {name for offer in others for name in offer.columns}
    for link in links:
        answers, after = _yes_and_no(link.column), question[words[max(link.places)].end :]
        if not answers or link.strength < 0.85 or link.name in tested or _AS_COLUMN.match(after):
            continue
        negation = _LEFT_OUT.search(question[: words[min(link.places)].start])
        places = link.places | (places_in(words, negation.span()) if negation else frozenset())
        name = "not_" * bool(negation) + identifier(link.name)
        code = f"df[{link.name!r}] == {answers[bool(negation)]!r}"
        said = as_typed(question, words, places)
        offers.append(Offer("value", name, code, said, (link.name,), places))
    return offers


def negated_flags(words: Sequence[Word], columns: Sequence[ViewColumn]) -> Iterator[Offer]:
    """The unpaid are the noes of Paid, or those of any status but Paid. The unrated have no Rating."""
    for word in words:
        for column in columns if word.plain.startswith("un") else ():
            if stems(word.plain[2:]) == stems(column.name) and (answers := _yes_and_no(column)):
                code, places = f"df[{column.name!r}] == {answers[1]!r}", frozenset({word.place})
                yield Offer("value", word.plain, code, word.text, (column.name,), places)
            elif _UNDONE.fullmatch(word.plain) and (
                done := [v for v, _ in column.profile.common if str(v).lower() == word.plain[2:]]
            ):
                code, places = f"df[{column.name!r}] != {done[0]!r}", frozenset({word.place})
                yield Offer("value", word.plain, code, word.text, (column.name,), places)
                break
            elif column.profile.gaps and any(
                is_akin(word.plain[2:], part) or stem(word.plain[2:]) == stem(part)
                for part in name_words(column.name)
            ):
                code, places = f"df[{column.name!r}].isna()", frozenset({word.place})
                yield Offer("condition", word.plain, code, word.text, (column.name,), places)
                break


def _yes_and_no(column: ViewColumn) -> tuple[Cell, Cell] | None:
    values = {str(value).lower(): value for value, _ in column.profile.common}
    return next(((values[a], values[b]) for a, b in _YES_AND_NO if values.keys() == {a, b}), None)
