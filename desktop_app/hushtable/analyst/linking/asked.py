"""The cues in a question that code and result are checked against. They never write code."""

import re
from dataclasses import dataclass
from typing import Literal

from hushtable.analyst.linking.numbers import Number

Form = Literal["yes or no", "number", "name", "list", "groups", "named values", "any"]
SeriesKind = Literal["running total", "moving average", "change", "percent change"]
End = Literal["max", "min"]

CUES = {
    "mean": r"average[sd]?|avg|(?<!i )mean|typical",
    "median": r"median",
    "sum": r"total|sum|add(s|ed)? up|altogether|together|combined|in all|overall",
    "count": r"how many|number of|count|how often|headcount",
    "nunique": r"unique|distinct|different(?! question)",
    "std": r"standard deviation|std|stdev",
    "var": r"variance",
    "corr": r"correlat\w+",
    "common": r"(most|least) (common\w*|frequent\w*|often|popular|represented|repeated)|commonest|rarest|mode|predominant\w*",
    "high": r"highest|largest|biggest|greatest|(?<!at )most|max|maximum|top|best|longest|tallest|heaviest|dearest|priciest|busiest|hottest|warmest|wettest|farthest|furthest|deepest|widest|latest|newest|peak|leading|led|richest|strongest",
    "low": r"lowest|smallest|(?<!at )least|fewest|min|minimum|bottom|worst|shortest|lightest|cheapest|coldest|youngest|slowest|earliest|quietest|rarest|poorest|weakest|driest|coolest|calmest|nearest|closest|thinnest",
    "extreme": r"(?!interest|request|test|rest|west|guest|forest|harvest|invest|suggest|contest|honest|\w+west)\w{3,}est|record(?= (for|set|high|low))",
    "first": r"first",
    "last": r"last|final",
    "next": r"next|after|following",
    "previous": r"previous\w*|before|prior|preceding",
    "percent": r"percent\w*|%|per cent|share",
    "fraction": r"proportion|fraction|ratio",
    "rate": r"rates?",
    "growth": r"gr[eo]w\w*|increas\w+|decreas\w+|chang\w+|r[io]se|f[ae]ll|drop\w*|declin\w+|(go|went|gone) (up|down)|added|gain\w*|improv\w+",
    "difference": r"differ(s|ence)?|minus|gap|how (many|much) (more|less|fewer|higher|lower|\w+er)",
    "range": r"range|spread",
    "than": r"than|vs|versus|compar\w+|against",
    "not": r"not|no|never|without|except|exclud\w+|apart from|other than|besides|leaving out|ignoring|\w+n['’]t|dont|didnt|non",
    "missing": r"missing|blanks?|empty|nulls?|nan|gaps",
    "duplicate": r"duplicat\w+|twice|repeated",
    "single": r"single|in one|in a given|one[ -](time|off)|at once",
    "all": r"all|every|always",
    "sorted": r"sort\w*|ascending|descending|in order|ordered by|rank\w*",
}  # fmt: skip
_CUE_PATTERNS = {cue: re.compile(rf"(?i)(?<!\w)({words})(?![\w])") for cue, words in CUES.items()}
MORE = "more|higher|larger|bigger|greater|longer|taller|heavier|dearer"
LESS = "less|fewer|lower|smaller|shorter|lighter|cheaper"
COMPARATIVES = {"high": re.compile(rf"(?i)\b({MORE})\b"), "low": re.compile(rf"(?i)\b({LESS})\b")}
_POLITE = r"(?i)^\W*((please|ok|okay|so|and|now|then|(can|could|would) you|tell me|i (want|need|would like) to know|[\w ]{3,25}:)\W+)*"
_YES_OR_NO = r"(is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|whether|any)\b"
_COUNTED = r"top|bottom|first|last|the|list|which|what|best|worst|highest|lowest|largest|smallest|biggest|minimum|maximum|our|my|me|show|name"
_ASKS_FOR_LIST = re.compile(
    r"list|what (are|were)|name (all|the \w+s\b)|(which|what) \w+[^su]s (are|were|have|do|did|had)\b"
    r"|(show|give|provide)( me)?( with)? (all|a list|every)"
)
_FIGURES = {"mean", "median", "std", "var", "corr", "difference", "range", "percent", "fraction", "growth"}  # fmt: skip
_FIGURE = r"(average|mean|median|total|sum|min(imum)?|max(imum)?|highest|lowest)"
_SEVERAL_FIGURES = re.compile(
    rf"(?i)\b{_FIGURE},? (and )?(the )?{_FIGURE},? and (the )?{_FIGURE}\b"
)
NAMED_VALUE = re.compile(r"(?<!\w)@(\w+)")


@dataclass(frozen=True)
class Asked:
    """`items` is how many things are wanted, `place` which one: the second highest."""

    form: Form
    cues: frozenset[str]
    numbers: tuple[Number, ...] = ()
    items: int | None = None
    place: int | None = None
    names: tuple[str, ...] = ()

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)


@dataclass(frozen=True)
class Series:
    """A step from period to period. With an `end`, only the greatest rise or fall is wanted."""

    kind: SeriesKind
    window: int
    end: End | None


def cues_in(text: str) -> frozenset[str]:
    return frozenset(cue for cue, pattern in _CUE_PATTERNS.items() if pattern.search(text))


def is_yes_or_no(question: str) -> bool:
    return _form(question, frozenset(), None, False, None) == "yes or no"


def mark_cues(text: str) -> str:
    """The text with each cue's words replaced by its name, so that wordings can be compared."""
    for cue, pattern in _CUE_PATTERNS.items():
        text = pattern.sub(f"_{cue}_", text)
    return text


def read_asked(
    question: str, rest: str, numbers: list[Number], grouped: bool, subject: str | None
) -> Asked:
    """`rest` is the question with the names of columns, values and periods blanked out.

    `subject` is the type of the column that the question opens with, if there is one.
    """
    cues = cues_in(rest)
    # "Which is cheaper?" asks for an end of a ranking, as "cheapest" does.
    if re.search(r"(?i)\b(which|who)\b", rest) and "than" not in cues and not numbers:
        cues |= {end for end, words in COMPARATIVES.items() if words.search(rest)}
    items = place = None
    for number in numbers:
        before, after = question[: number.span[0]].lower(), question[number.span[1] :].lower()
        if number.ordinal and cues_in(" ".join(re.findall(r"\w+", after)[:2])) & {
            "high",
            "low",
            "extreme",
        }:
            place = int(number.value)
        elif (
            not (number.test or number.ordinal)
            and 1 < number.value < 1000
            and re.search(rf"\b({_COUNTED})\s+$", before)
        ):
            ranked = cues & {"high", "low", "extreme", "first", "last", "common"}
            items = items or (int(number.value) if ranked else None)
    names = tuple(dict.fromkeys(NAMED_VALUE.findall(question)))
    form = "named values" if names else _form(question, cues, items, grouped, subject)
    return Asked(form, cues, tuple(numbers), items, place, names)


def _form(
    question: str, cues: frozenset[str], items: int | None, grouped: bool, subject: str | None
) -> Form:
    clauses = [
        re.sub(_POLITE, "", part).lower() for part in re.split(r"(?<=[.?!,])\s+", question.strip())
    ]
    opens = [
        c
        for c in clauses
        if re.match(rf"{_YES_OR_NO}|(wh|how\b|list|show|give|name|find|provide|count|return)", c)
    ]
    main = opens[0] if opens and not (items and clauses[0].startswith("top ")) else clauses[0]
    if re.search(r"(?i)true or false|yes or no", question):
        return "yes or no"
    if re.match(_YES_OR_NO, main) and not re.match(r"do ?n.?t\b", main):
        return (
            "any"
            if re.search(r"\bor\b(?! (more|less|fewer|not|above|below|equal|over|under))", main)
            and not re.search(r"\b(any\w*|there|if|whether|regardless|either)\b", main)
            else "yes or no"
        )
    extreme = bool(cues & {"high", "low", "extreme", "common"})
    if grouped and not (items or re.match(r"wh(ich|o)\b", main)):
        return "groups"
    if re.search(
        r"\b(how (many|much|long|old|often|far)|what (percent\w*|%|share|proportion|fraction))",
        main,
    ):
        return "number"
    figure = cues & _FIGURES
    if items:
        lead = re.split(r"\d|\b(?:top|bottom|two|three|four|five|ten)\b", main)[0]
        summed = cues_in(lead) & {"mean", "median", "sum"} or re.search(
            r"together|combined|add up|in total", main
        )
        return "number" if summed and not main.startswith("list") else "list"
    # "What were the sales in May?" asks for a total.
    amount = subject == "number" and main.startswith("what were") and not extreme
    if _ASKS_FOR_LIST.match(main) and not (figure or amount or "sum" in cues):
        return "list"
    asking = re.search(r"\b(who|whom|which|whose|where|when)\b", " ".join(main.split()[:3]))
    if asking and not cues_in(main[: asking.start()]) & {"mean", "median", "sum", "count"}:
        return "name" if extreme else "any"
    if (subject == "text" or "common" in cues) and extreme and not cues & {"count", "nunique"}:
        return "name"
    if (
        "count" in cues
        and not extreme
        and re.match(
            r"(what \w+ |find |give (me )?|return |show (me )?)?(the )?(total )?(number|count)\b",
            main,
        )
    ):
        return "number"
    if (
        subject != "text"
        and (figure or cues & {"sum", "count"})
        and " and " not in main
        and not _SEVERAL_FIGURES.search(question)
        and not cues & {"sorted", "common"}
    ):
        return "number"
    return "any"
