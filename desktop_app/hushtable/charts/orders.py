"""Labels that have an order of their own: calendars, periods, bands, and the scales of surveys."""

import calendar
import re
from collections.abc import Callable, Sequence

_MONTHS = {
    name.lower(): number % 13
    for number, name in enumerate([*calendar.month_name, *calendar.month_abbr])
    if name
} | {"sept": 9}
_WEEKDAYS = {
    name.lower(): number % 7 for number, name in enumerate([*calendar.day_name, *calendar.day_abbr])
} | {"tues": 1, "thur": 3, "thurs": 3}
_LADDERS = (
    "never|almost never|very rarely|rarely|seldom|occasionally|sometimes|about half the time|often"
    "|frequently|very often|usually|most of the time|almost always|always",
    "never|yearly|annually|quarterly|monthly|fortnightly|weekly|daily",
    "none|very low|lowest|low|minor|mild|normal|medium|moderate|high|major|very high|highest"
    "|severe|urgent|critical",
    "terrible|very poor|very bad|poor|bad|below average|fair|ok|okay|neutral|average"
    "|satisfactory|above average|good|very good|great|excellent|outstanding",
    "xxs|xs|extra small|s|small|m|medium|l|large|xl|extra large|xxl",
    "detractor|passive|promoter",
    "beginner|intermediate|advanced|expert",
    "morning|midday|afternoon|evening|night",
)
_POLES = {
    -1: "disagree|dissatisfied|unsatisfied|unlikely|unhappy|unimportant|ineffective|difficult"
    "|disapprove|oppose|negative|worse|unhelpful",
    1: "agree|satisfied|likely|happy|important|effective|easy|approve|support|positive|better"
    "|helpful|useful|confident",
}
_STRENGTHS = {
    "not at all": -3, "not very": -1.5, "not so": -1.5, "not": -2, "slightly": 0.3, "a little": 0.3,
    "somewhat": 0.5, "tend to": 0.5, "moderately": 0.6, "fairly": 0.7, "quite": 0.8, "mostly": 0.9,
    "": 1, "very": 2, "much": 2, "strongly": 2, "highly": 2, "extremely": 3, "completely": 3,
}  # fmt: skip
_MIDDLE = re.compile(r"neutral|neither .+ nor .+|undecided|(about )?the same|no change")
# These stand after any scale.
_APART = re.compile(
    r"other|\(empty\)|n/?a|not applicable|don.?t know|not sure|unsure|no opinion|unknown|total"
    r"|prefer not to (say|answer)"
)
_BAND = re.compile(
    r"(?:over |more than )?(<|under |less than |up to )?\W*[qh]?(\d[\d,]*(?:\.\d+)?)"
)

_Rank = Callable[[str], float | None]


def own_order(names: Sequence[str]) -> list[float] | None:
    """A figure for each name to sort by, if they all belong to one order."""
    return _order(names, (_MONTHS.get, _WEEKDAYS.get, _period, _band, *_SCALES))


def is_scale(names: Sequence[str]) -> bool:
    """Whether they are steps from less to more, as from "disagree" to "agree"."""
    return len(names) > 2 and _order(names, _SCALES) is not None


def is_month(name: str) -> bool:
    """Whether a name is a month's, such as "Jan", "March 2025" or "2025-03"."""
    return name.lower() in _MONTHS or _month_of_year(name.lower()) is not None


def _order(names: Sequence[str], ranks: Sequence[_Rank]) -> list[float] | None:
    words = [" ".join(name.lower().replace("_", " ").split()) for name in names]
    inside = {word for word in words if not _APART.fullmatch(word)}
    for rank in ranks if len(inside) > 1 else ():
        places = {word: place for word in inside if (place := rank(word)) is not None}
        # Codes that merely begin with the same number are no bands.
        if len(places) == len(inside) and (
            rank is not _band or len({*places.values()}) == len(inside)
        ):
            return [places.get(word, float("inf")) for word in words]
    return None


def _month_of_year(word: str) -> float | None:
    if found := re.fullmatch(r"((?:19|20)\d\d)[-/](0[1-9]|1[0-2])", word):
        return int(found[1]) * 12 + int(found[2])
    if (found := re.fullmatch(r"([a-z]+)[-/ ']+(\d\d|\d{4})", word)) and found[1] in _MONTHS:
        return (int(found[2]) + (2000 if len(found[2]) == 2 else 0)) * 12 + _MONTHS[found[1]]
    return None


def _period(word: str) -> float | None:
    """Such as "Mar 2025", "Q1 2025", "2025-Q1", "Week 7" or "FY24"."""
    if found := re.fullmatch(r"[qh]([1-4])[-/ ]+(?:fy ?)?(\d{2,4})", word):
        return int(found[2]) * 100 + int(found[1])
    if found := re.fullmatch(r"(?:fy ?)?(\d{4})[-/ ]?[qhw](\d\d?)", word):
        return int(found[1]) * 100 + int(found[2])
    if found := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)(/.*)?", word):
        return int(found[1] + found[2] + found[3])
    if found := re.fullmatch(r"(?:week|wk|w|month|period|year|fy|day|quarter) ?(\d+)", word):
        return int(found[1])
    return _month_of_year(word)


def _band(word: str) -> float | None:
    """Such as "<18", "18-24", "65+" or "Q1"."""
    if found := re.match(r"[(\[](-inf|-[\d.]*\d),", word):
        return float(found[1])
    found = _BAND.match(word)
    return float(found[2].replace(",", "")) - (0.5 if found[1] else 0) if found else None


def _attitude(word: str) -> float | None:
    if _MIDDLE.fullmatch(word):
        return 0
    for sign, poles in _POLES.items():
        if found := re.fullmatch(rf"(.*?) ?\b(?:{poles})\b ?(.*)", word):
            strength = _STRENGTHS.get(found[1] or found[2])
            return None if strength is None else sign * strength
    return None


_SCALES: tuple[_Rank, ...] = (
    _attitude,
    *({step: place for place, step in enumerate(each.split("|"))}.get for each in _LADDERS),
)
