"""Whether a question asks for a chart, and what it says of that chart."""

import re
from dataclasses import dataclass, fields, replace

from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.links import ColumnLink, ViewColumn
from hushtable.charts.spec import Aggregate, Mark, Period, is_continuous, is_time

_MARKS: dict[Mark, str] = {
    "scatter": r"scatter\w*|dot ?plot|bubbles?|as (dots|points)",
    "histogram": r"histograms?|bin(s|ned)?|buckets?",
    "box": r"box ?(plots?|charts?|and whiskers?)",
    "heatmap": r"heat ?maps?",
    "pie": r"pie|do(ugh)?nut",
    "line": r"(?<!trend )(?<!fit )(?<!regression )lines?(?! of best)|line(graph|chart|plot)",
    "area": r"area (chart|graph|plot)|(as|it) an area",
    "bar": r"bars?|bar(chart|graph|plot)s?|columns? (chart|graph)|stacked",
}
_AGGREGATES: dict[Aggregate, str] = {
    "mean": "mean",
    "median": "median",
    "sum": "sum",
    "count": "count",
}
_PERIODS: dict[Period, str] = {
    "month": r"month(s|ly)?", "quarter": r"quarter(s|ly)?", "week": r"week(s|ly)?",
    "year": r"year(s|ly)?|annual(ly)?", "day": r"daily|days?",
}  # fmt: skip
_DRAW = re.compile(
    r"\b((sub)?plot\w*|chart\w*|graph\w*|draw|visuali[sz]\w+|diagram|colou?r(ed|ing|[ -]coded?)?( \w+){0,2} by)\b"
)
_SPREAD = re.compile(r"\b(distribut\w+|spread of|frequency of|breakdown)\b")
_RELATION = re.compile(
    r"\b(relat(e[sd]?|ion\w*)|correlat\w+|vs|versus|against|compar\w+|affects?|var(y|ies)|depends?)\b"
)
_OVER_TIME = re.compile(
    r"\b(trend\w*(?! ?line)|time ?series|timeline|(over|across|through|by|throughout) (the )?(time|years|months)|(year|month) (over|on|by|to) (year|month))\b"
)
_VARIES = re.compile(
    r"\b(chang|var[iy]|differ|evolv)\w* (over|by|with|across|as(?! an?\b))\b|\bhow\b.*\brelate[sd]? to\b"
)
_COUNT_OF = re.compile(r"(?i)\b(count|number)( of| fo)?\W+$|\bhow many $")
_PANELS = re.compile(
    r"\b(facet\w*|trellis\w*|panels?|separate\w*|small multiples|sub-?plots?|side by side (charts|plots|graphs))\b"
)
_ASKS = re.compile(
    r"^\W*(what|which|who|when|where|how (many|much)|is|are|was|were|do|does|did|list)\b"
)


@dataclass(frozen=True)
class ChartWishes:
    """None is what was left unsaid."""

    columns: tuple[ViewColumn, ...]
    mark: Mark | None = None
    aggregate: Aggregate | None = None
    period: Period | None = None
    top: int | None = None
    x: str | None = None
    trend: bool | None = None
    stacked: bool | None = None
    panels: bool | None = None

    def over(self, earlier: "ChartWishes") -> "ChartWishes":
        said = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) is not None}
        columns = {column.name: column for column in (*earlier.columns, *self.columns)}
        return replace(replace(earlier, **said), columns=tuple(columns.values()))


def own_words(brief: Brief) -> str:
    """The question without the names of columns and values: a Product Line is no line chart."""
    named = {
        p
        for link in brief.links
        if link.strength > 0.85 and link.column.sources
        for p in link.places
    }
    named |= {p for offer in brief.conditions for p in offer.places}
    return " ".join("_" if word.place in named else word.plain for word in brief.words)


def wants_chart(brief: Brief, wishes: ChartWishes, after_chart: bool) -> bool:
    text, form = own_words(brief), brief.asked.form
    nothing_to_draw = not (wishes.columns or wishes.mark or brief.earlier or after_chart)
    if form == "named values" or (form == "yes or no" and nothing_to_draw):
        return False
    asks = bool(_ASKS.match(text))
    drawn = _DRAW.search(text) or (not asks and re.search(r"\bax[ie]s\b", text))
    # A match may end in a draw, and some people call a table "the chart".
    otherwise = (
        r"\b(a|the|how many|in) draws?\b" + r"|\b(on|in|of|from|to) (the|this) chart\b" * asks
    )
    if drawn and not re.search(otherwise, text):
        return True
    if (not asks and (wishes.mark or after_chart)) or (
        wishes.columns and re.search(r"\bbins of\b", text)
    ):
        return True
    if not wishes.columns or brief.asked.has("high", "low", "extreme", "common"):
        return False
    # A count for each of hundreds of weights is a histogram.
    lone = len(wishes.columns) == 1 and is_continuous(wishes.columns[0].profile)
    if lone and wishes.aggregate == "count" and re.search(r"\b(by|per) _( _)*$", text):
        return True
    if form in ("number", "list"):
        varies = _OVER_TIME.search(text) or _VARIES.search(text)
        if text.startswith("compare") and len(brief.conditions) > 2:
            return True
        return bool(varies) and not re.search(r"\b(how (many|much)|percent\w*)\b", text)
    figures = [column for column in wishes.columns if is_continuous(column.profile)]
    if _RELATION.search(text) and len(wishes.columns) > 1 and not brief.conditions:
        return form != "yes or no" or (
            len(figures) > 1
            and not brief.asked.has("mean", "median", "sum")
            and not brief.asked.numbers
        )
    if form == "yes or no":
        return False
    compared = (
        text.startswith("compare")
        and any(offer.kind == "period" for offer in brief.conditions)
        and len(brief.conditions) > 2
    )
    paired = (
        len(figures) == 2
        and not (asks or wishes.aggregate or brief.asked.numbers or brief.conditions or brief.ratio)
        and not re.search(r"\b(divided|multiplied|minus|plus|less|times|net of)\b", text)
    )
    return any(cue.search(text) for cue in (_SPREAD, _OVER_TIME, _VARIES)) or paired or compared


def read_wishes(brief: Brief) -> ChartWishes:
    text, asked = own_words(brief), brief.asked
    columns = {}
    made = {offer.name: offer for offer in brief.offers if offer.kind == "column"}
    for link in brief.named:
        dated = link.name in _PERIODS and link.name in made
        column = brief.view.column(made[link.name].columns[0]) if dated else link.column
        if column and (dated or not _means_rows(brief, link)):
            columns[column.name] = column
    for offer in brief.conditions:
        several = (
            len(offer.values) > 1 or sum(o.columns == offer.columns for o in brief.conditions) > 1
        )
        if offer.kind == "value" and several and (column := brief.view.column(offer.columns[0])):
            columns[column.name] = column
    period = next(
        (name for name, words in _PERIODS.items() if re.search(rf"\b({words})\b", text)), None
    )
    mark = next(
        (name for name, words in _MARKS.items() if re.search(rf"\b({words})\b", text)), None
    )
    in_time = (
        period
        or _OVER_TIME.search(text)
        or re.search(r"\b(dates?|time)\b", text)
        or (mark == "line" and len(columns) == 1)
    )
    if in_time and not any(is_time(column.profile) for column in columns.values()):
        times = sorted(
            (c for c in brief.view.columns if is_time(c.profile)), key=lambda c: c.profile.gaps > 0
        )
        columns |= {column.name: column for column in times[:1]}
    aggregate = next((name for name, cue in _AGGREGATES.items() if asked.has(cue)), None)
    numbers = [link for link in brief.named if link.column.profile.is_measure]
    # Beside another figure, "the number of rooms" only names the column Rooms.
    if (
        aggregate == "count"
        and len(numbers) > 1
        and any(_COUNT_OF.search(brief.before(link)) for link in numbers)
    ):
        aggregate = None
    elif (mark == "histogram" and not aggregate) or (
        re.search(r"\btotal (number|count)\b", text) and not asked.has("mean")
    ):
        aggregate = "count"
    top = asked.items and (-asked.items if asked.has("low") else asked.items)
    return ChartWishes(
        tuple(columns.values()), mark, aggregate, period, top, _on_x_axis(brief),
        trend=bool(re.search(r"trend ?line|best fit|regression", text)) or None,
        stacked=True if "stack" in text else False if re.search(r"grouped|clustered|side by side", text) else None,
        panels=bool(_PANELS.search(text)) or None,
    )  # fmt: skip


def _means_rows(brief: Brief, link: ColumnLink) -> bool:
    """As "titles" does in "the number of titles", or "orders" beside a column Order Date."""
    profile = link.column.profile
    if profile.type == "date":
        return not link.strong
    following = [w.plain for w in brief.words if w.place - 1 == max(link.places, default=-9)]
    counted = _COUNT_OF.search(brief.before(link)) or following == ["count"]
    return profile.type == "text" and profile.distinct > 50 and bool(link.strength < 0.9 or counted)


def _on_x_axis(brief: Brief) -> str | None:
    for link in brief.links:
        for place in link.places:
            after, before = (
                brief.question[brief.words[place].end :],
                brief.question[: brief.words[place].start],
            )
            if re.match(
                r"(?i)\W+((on|as|along|in|for) )?(the )?(x|horizontal)\b(?!\s*[=:])", after
            ) or re.search(r"(?i)\bx([ -]axis)?\s*(is|=|:)\s*$", before):
                return link.name
    return None
