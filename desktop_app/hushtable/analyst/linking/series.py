"""Running totals, moving averages and growth: a plain figure for each period, then one step more.

The step is taken out of the question, so that the model has only the plain figure to write.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from hushtable.analyst.linking.asked import End, Series, SeriesKind, cues_in
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.words import stems
from hushtable.charts.subjects import adds_up

USUAL_WINDOW = 3
_PERIOD = r"(?P<period>day|week|month|quarter|year)"
_EVERY = r"(?P<period>dai|week|month|quarter|year)ly"
_CHANGE = r"(?P<percent>percent\w* |% )?(?P<change>growth(?: rates?)?|changes?|increases?)"
_OF = r"(?: (?:in|of)\b)?"
_BETWEEN = r"(?P<keep>(?: [\w']+){0,3}? ?)"
_WISHES: tuple[tuple[SeriesKind, str], ...] = (
    ("running total", rf"(?:running (?:total|sum)s?|cumulative(?:ly)?(?: (?:total|sum)s?)?){_OF}"),
    ("moving average", rf"(?:(?P<window>\d+)[- ]{_PERIOD} )?(?:moving|rolling) (?:average|mean){_OF}"),
    ("moving average", rf"(?:moving|rolling) (?P<window>\d+)[- ]{_PERIOD} (?:average|mean){_OF}"),
    ("change", rf"{_PERIOD}[- ](?:on|over|to)[- ](?P=period){_BETWEEN}{_CHANGE}{_OF}"),
    ("change", rf"{_CHANGE}{_OF}{_BETWEEN}(?:from )?{_PERIOD}[- ](?:on|over|to)[- ](?P=period)"),
    ("change", rf"{_EVERY}{_BETWEEN}{_CHANGE}{_OF}"),
    ("change", rf"{_CHANGE}{_OF}{_BETWEEN}(?:by|per|(?:for |in )?each) {_PERIOD}"),
    ("change", rf"^(?:in )?(?:which|what) {_PERIOD} (?:had|saw|has|shows?|did we have) the "
               rf"(?:biggest|largest|greatest|highest|sharpest|steepest){_BETWEEN}(?P<percent>percent\w* )?"
               rf"(?:(?P<rise>increase|rise|jump|growth)|(?P<fall>drop|fall|decline|decrease)){_OF}"),
    ("change", rf"^in (?:which|what) {_PERIOD} did{_BETWEEN}"
               r"(?:(?P<rise>increase|rise|grow|go up)|(?P<fall>drop|fall|decrease|go down))(?: the)? most"),
)  # fmt: skip
_SHOWING = re.compile(
    r"(?i)^\W*(what(['’]s| is| are| was| were)|how (do|does|did|has|have)|show|give|plot|chart|graph|draw|calculate)( me)?( an?| the| our)?\b"
    r"|\b(as|in|with)? ?(an? )?(line |bar )?(chart|graph|plot)( of)?( the)?\b|\bover time\b|[?.]+$"
)
_IN_PERCENT = re.compile(r"(?i),? ?\(?\b(in|as)( a)? (percent\w*|%)\)?")
_STEP_WORDS = stems("running cumulative moving rolling growth change increase rise jump drop fall")
_YEARS = re.compile(r"(?i)\D*\byears?|(in |from |since )?\d{4}( to \d{4})?|.*\d+ (weeks|months)")


def as_series(whole: Brief, link: Callable[[str], Brief]) -> Brief | None:
    """The brief for the plain figures, if the `whole` question is for a series."""
    question = whole.question
    wishes = ((kind, re.search(rf"(?i)\b{pattern}\b", question)) for kind, pattern in _WISHES)
    kind, found = next((wish for wish in wishes if wish[1]), ("change", None))
    if not found or _is_in_the_table(whole):
        return None
    before, after = question[: found.start()], question[found.end() :]
    if _goes_further(before, kind):
        return None
    said = {name: text for name, text in found.groupdict().items() if text}
    rest, in_percent = _IN_PERCENT.subn("", f"{before} {said.get('keep', '')} {after}")
    if kind == "change" and (in_percent or "percent" in said or "growth" in found[0].lower()):
        kind = "percent change"
    end: End | None = "max" if "rise" in said else "min" if "fall" in said else None
    series = Series(kind, int(said.get("window", USUAL_WINDOW)), end)
    every = re.search(rf"(?i)\b{_EVERY}\b", rest)
    period = said.get("period", every["period"] if every else "").lower().replace("dai", "day")
    bare = link(" ".join(_SHOWING.sub(" ", rest.replace(every[0], "") if every else rest).split()))
    # "What is the cumulative score?" is only a total.
    if re.match(r"(?i)(what|how).*cumulative", question) and not (period or bare.groups):
        return None
    plain = link(_in_full(bare, series, period or "day" * (not bare.groups)))
    fits = plain.asked.form == "groups" and (kind == "running total" or _has_several(plain, period))
    return replace(plain, series=series) if fits else None


def _is_in_the_table(whole: Brief) -> bool:
    """A column Growth has taken the step itself, and an oil change is no step."""
    named = [link.places for link in whole.links if link.strength > 0.85 and link.column.sources]
    named += (offer.places for offer in whole.offers if offer.kind == "value")
    return any(whole.words[place].stem in _STEP_WORDS for places in named for place in places)


def _goes_further(lead: str, kind: SeriesKind) -> bool:
    """As "the average monthly growth" does, or "when did the running total pass 100?"."""
    cues = cues_in(lead)
    of_changes = kind == "change" and cues & {"mean", "median", "sum", "count"}
    asks = re.match(r"(?i)\W*([io]n )?(when|which|who|is|was|did)\b", lead)
    return bool(cues & {"high", "low", "extreme", "than"} or of_changes or asks)


def _in_full(bare: Brief, series: Series, period: str) -> str:
    """Says what a series leaves unsaid: which figure, and for which periods."""
    measures = [link.column.profile for link in bare.named if link.column.profile.is_measure]
    level = series.kind != "running total" and not all(map(adds_up, measures))
    figure = "Average" if level else "Total" if measures else "Number of"
    figure = "" if bare.asked.has("sum", "mean", "median", "count") else figure
    split = not period or any(link.name.lower() == period for link in bare.groups)
    return f"{figure} {bare.question}{'' if split else f' by {period}'}".strip()


def _has_several(plain: Brief, period: str) -> bool:
    """ "Month-on-month growth in May" sets two periods against each other, and is no series."""
    spans = [offer.said for offer in plain.conditions if offer.kind == "period"]
    return (
        not spans
        or period in ("day", "week")
        or (period != "year" and all(map(_YEARS.fullmatch, spans)))
    )
