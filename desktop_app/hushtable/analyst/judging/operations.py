"""Does the code work out what the question asks for: that measure, that end of a ranking?"""

import re
from collections.abc import Iterator

from hushtable.analyst.attempt import Attempt
from hushtable.analyst.judging.faults import CLEAR, GRAVE, SLIGHT, Fault
from hushtable.analyst.linking.asked import LESS, MORE, cues_in
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.period_ranges import LOOKS_BACK
from hushtable.analyst.prompting.profile import quoted
from hushtable.charts.spec import is_continuous
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Measure, Opaque, Operation

_NAMED_MEASURES = {
    "mean": "an average", "median": "a median", "std": "a standard deviation",
    "var": "a variance", "corr": "a correlation",
}  # fmt: skip
_RANKS = re.compile(r"max|min|largest|smallest|sort_|value_counts")
_HOW_MANY = re.compile(
    r"(?i)(how many (\w+ (did|do|were|was|have|has) (we |i )?)?|total number of )$"
)
_IN_ALL = re.compile(r"(?i)(did|do|was|is|were|are|have|has) (we \w+ |there )?(more|less|fewer)\b")
_THAN = re.compile(rf"(?i)\b((?P<more>{MORE})|{LESS})\b.*?\bthan\b")
_SUPERLATIVE = re.compile(r"(?i)\bthe (\w{3,}est|most|least|max\w*|min\w*)\b")
_FALLS = re.compile(r"(?i)\b(f[ae]ll\w*|drop\w*|decreas\w+|declin\w+|down|los[est]+|than)\b")
_COUNTS = {"count", "count if", "nunique"}
# The best place has the lowest number.
_COUNTS_DOWN = re.compile(r"(?i)rank|position|place|\bpos\b")

_BY_MERIT = re.compile(r"(?i)\b(top|best|worst|bottom|highest|lowest)\b")


def as_mask(column: str) -> str:
    """A pattern for code that picks rows by a column, which is its one group."""
    return rf"df(?:\.loc)?\[(df\[{re.escape(quoted(column))}\])(?:, '[^']+')?\]"


def measures(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    asked, found = brief.asked, attempt.measures
    if any(terms.find(Opaque, attempt.computed)):
        yield Fault("operation", SLIGHT, "I could not check all of the code against the question.")
        found = found | set(re.findall(r"\.(\w+)\(", attempt.written))
    for name, words in _NAMED_MEASURES.items():
        if (
            asked.has(name)
            and not found & {name, "rank corr"}
            and not (name == "mean" and "/" in attempt.written)
        ):
            yield Fault("measure", GRAVE, f"The question asks for {words}.", name)
        elif (
            name in found
            and not asked.has(name, "percent", "fraction", "rate")
            and not (name == "mean" and asked.has("than"))
        ):
            yield Fault("measure", SLIGHT, f"I took the question to ask for {words}.", "sum")
    amounts = [link for link in brief.named if link.column.profile.is_measure]
    if (
        asked.has("sum")
        and not asked.has("count", "mean", "single")
        and amounts
        and "sum" not in found
        and not asked.has("high", "low")
    ):
        yield Fault("measure", CLEAR, "The question asks for a total.", "sum")
    if (
        asked.has("count")
        and asked.form == "number"
        and not amounts
        and not found & {*_COUNTS, "sum", "share"}
    ):
        yield Fault("measure", CLEAR, "The question asks how many there are.", "count")
    if (
        asked.has("nunique")
        and asked.has("count")
        and "nunique" not in found
        and not asked.has("difference")
        and "other" not in attempt.written
    ):
        yield Fault("measure", CLEAR, "The question asks for different values.", "nunique")
    counted = [link for link in amounts if _HOW_MANY.search(brief.before(link))]
    tested = terms.columns(*(each.test for each in terms.filters(attempt.computed)))
    if counted and counted[0].name not in tested and found == {"count"}:
        yield Fault(
            "measure", SLIGHT, f"The question may ask for the total of {counted[0].name}.", "sum"
        )
    if (
        asked.form == "yes or no"
        and "any" in found
        and len(amounts) > 1
        and _IN_ALL.match(brief.question)
    ):
        yield Fault("measure", SLIGHT, "The question may compare totals.", "sum")
    ranked = asked.has(
        "count", "common", "high", "low", "extreme", "duplicate", "percent", "fraction", "nunique"
    )
    if (
        brief.subject
        and brief.subject.column.profile.type != "text"
        and not asked.has("common", "count")
    ):
        # "The latest years" are the highest, however often they occur.
        ranked = ranked and not cues_in(" ".join(brief.before(brief.subject).split()[-3:])) & {
            "high",
            "low",
        }
    if (
        "value_counts" in attempt.written
        and (asked.form == "list" or (asked.form == "any" and asked.has("first", "last")))
        and not (ranked or any(n.test for n in asked.numbers))
    ):
        yield Fault("measure", CLEAR, "I counted how often each value occurs.")
    if asked.has("common") and not found & {"count", "share"}:
        yield Fault("measure", GRAVE, "The question asks which is most or least common.")
    if (
        asked.form == "yes or no"
        and asked.has("all")
        and "any" in found
        and not asked.has("not", "missing")
    ):
        yield Fault("measure", SLIGHT, "The question may be about all rows, not any.", "all")
    if asked.form == "yes or no" and not asked.has("all", "not") and "all" in found:
        yield Fault("measure", SLIGHT, "The question may be about any row, not all.", "any")
    for measure in terms.find(Measure, attempt.computed):
        columns = [
            brief.view.column(part.name) for part in measure.parts if isinstance(part, terms.Field)
        ]
        of_figures = columns and all(c and c.profile.is_measure for c in columns)
        if (
            measure.name == "count"
            and of_figures
            and asked.has("sum")
            and not set(terms.columns(measure)) & set(tested)
        ):
            yield Fault(
                "measure", SLIGHT, "I counted figures that may be meant to be added.", "sum"
            )
        if measure.name == "count" and any(map(terms.is_test, measure.parts)):
            yield Fault("measure", GRAVE, "I counted the noes along with the yeses.", "sum")
        percent = [c.name for c in columns if c and (c.profile.unit == "%" or "%" in c.name)]
        if measure.name == "sum" and percent and not asked.has("sum"):
            yield Fault("operation", SLIGHT, f"I added up {percent[0]}, which is a percentage.")
        if measure.name in ("sum", "mean", "median") and any(
            c and (c.profile.is_id or c.profile.type == "text") for c in columns
        ):
            yield Fault(
                "measure",
                GRAVE,
                f"{terms.columns(measure)[0]} is not something to add up.",
                "count",
            )


def direction(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    asked, found = brief.asked, attempt.measures
    ends = {name == "max" for name in found & {"max", "min"}}
    for rows in terms.find(Computation, attempt.computed):
        if rows.order and rows.kept:
            ends.add(rows.order.descending != (rows.kept[0] < 0))
    ranks = asked.has("high", "low", "extreme", "common")
    if (
        ranks
        and not ends
        and not any(terms.find(Opaque, attempt.computed))
        and asked.form != "yes or no"
    ):
        yield Fault(
            "operation",
            SLIGHT if asked.form == "groups" else CLEAR,
            "The question asks for a highest or lowest.",
        )
    if asked.form == "yes or no" and _SUPERLATIVE.search(brief.question) and ranks and not ends:
        yield Fault("operation", SLIGHT, "The question is about a highest or lowest.")
    if (
        ends
        and _RANKS.search(attempt.written)
        and not ranks
        and not asked.has("first", "last", "than", "range", "difference", "sorted")
        and asked.form != "yes or no"
    ):
        yield Fault("operation", SLIGHT, "I took the question to ask for a highest or lowest.")
    orders = [
        rows.order.by
        for rows in terms.find(Computation, attempt.computed)
        if rows.order and rows.kept
    ]
    orders += (
        m.parts[0]
        for m in terms.find(Measure, attempt.computed)
        if m.name in ("max", "min") and m.parts
    )
    for by in orders if not re.search(r"(?i)alphabet|\ba.to.z\b|sort", brief.question) else ():
        column = brief.view.column(by.name) if isinstance(by, terms.Field) else None
        better = [
            link.name for link in brief.links if link.column.profile.type in ("number", "date")
        ]
        if column and column.sources and column.profile.type == "text":
            message = f"I ranked {column.name} by the alphabet."
            yield Fault("ranked by", CLEAR if better else SLIGHT, message, "".join(better[:1]))
    if asked.has("high") == asked.has("low"):
        return
    ranked_by = terms.columns(
        *(rows.order.by for rows in terms.find(Computation, attempt.computed) if rows.order),
        *(each for each in terms.find(Measure, attempt.computed) if each.name in ("max", "min")),
    )
    if not any(map(_COUNTS_DOWN.search, ranked_by)):
        if ends == {asked.has("low")}:
            yield Fault("direction", GRAVE, "This may be the wrong end of the ranking.")
    elif ends == {asked.has("high")} and not found & _COUNTS and _BY_MERIT.search(brief.question):
        yield Fault("direction", CLEAR, "The best place is the one with the lowest number.")


def comparison(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """More of this than of that: the two must stand on the right sides of the sign."""
    said = _THAN.search(brief.question)
    if not said or brief.asked.has("not"):
        return
    named = [(o.name, o.places) for o in brief.conditions] + [
        (quoted(link.name), link.places) for link in brief.named if link.column.profile.is_measure
    ]
    code = re.fullmatch(r"([^<>&|]*) ([<>])=? ([^<>&|]*)", attempt.written)
    if not code:
        return
    left, sign, right = code.groups()
    wanted = set()
    for name, places in named:
        if places and (name in left) != (name in right):
            first = brief.words[min(places)].start < said.end()
            wanted.add(">" if (first == (name in left)) == bool(said["more"]) else "<")
    if len(wanted) == 1 and sign not in wanted:
        yield Fault(
            "comparison",
            CLEAR,
            "The comparison may be the wrong way round.",
            f"{sign} {wanted.pop()}",
        )


def change(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """A change is the later figure set against the earlier. "How much did it fall?" may be either."""
    periods = [offer for offer in attempt.offers if offer.kind == "period"]
    if len(periods) != 2 or not brief.asked.has("growth") or _FALLS.search(brief.question):
        return
    back = [offer for offer in periods if LOOKS_BACK.search(offer.said)]
    if len(back) == 1:
        periods.sort(key=lambda offer: offer not in back)
    elif len({re.sub(r"\d+", "", offer.code) for offer in periods}) == 1 and all(
        re.search(r"\d{4}", offer.code) for offer in periods
    ):
        periods.sort(key=lambda offer: offer.code)
    else:
        return
    early, late = (offer.name for offer in periods)
    if re.fullmatch(rf"((?!\b{late}\b).)*\b{early}\b[^/-]* [/-] .*\b{late}\b.*", attempt.written):
        yield Fault(
            "swapped",
            CLEAR,
            "This may run from the later period to the earlier.",
            f"{early} {late}",
        )


def arithmetic(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    asked = brief.asked
    found = {operation.name for operation in terms.find(Operation, attempt.computed)}
    shares = "share" in attempt.measures or bool(found & {"/", "relative change"})
    in_percent = any(
        link.column.profile.unit == "%" or re.search(r"(?i)percent|pct|%|rate", link.name)
        for link in brief.named
    )
    figure = asked.form in ("number", "groups")
    if asked.has("percent") and figure and not in_percent:
        if not shares:
            yield Fault("operation", CLEAR, "The question asks for a percentage.")
        elif 100 not in attempt.literals:
            yield Fault("percent", CLEAR, "This is a fraction, not a percentage.")
    elif (
        100 in attempt.literals
        and "*" in found
        and (
            (in_percent and not shares)
            or not (asked.has("percent", "growth") or "rate" in brief.question)
        )
    ):
        yield Fault("percent", SLIGHT, "I gave a percentage.", "remove")
    for operation in terms.find(Operation, attempt.computed):
        alike = len(operation.parts) == 2 and operation.parts[0] == operation.parts[1]
        if alike and operation.name in {"/", "-", *terms.COMPARISONS}:
            yield Fault("operation", GRAVE, "I set a figure against itself.")
    for offer in brief.conditions:
        as_value = rf"[=<>]= {offer.name}\b(?!\.)|\b{offer.name} [<>]=? \d"
        if re.search(as_value, attempt.written.partition("=")[2]):
            yield Fault("mask", GRAVE, f"“{offer.said}” was compared as a value.", offer.name)
    for link in brief.named:
        if is_continuous(link.column.profile) and re.search(as_mask(link.name), attempt.written):
            yield Fault("mask", GRAVE, f"{link.name} was used as a condition.", link.name)
    value = attempt.value
    is_share = asked.has("percent") and not (
        in_percent or asked.has("growth", "than", "difference")
    )
    if is_share and isinstance(value, int | float) and not 0 <= value <= 100:
        yield Fault("operation", CLEAR, "A share should lie between 0% and 100%.")
    if asked.has("difference", "range") and figure and not found & {"-", "!=", "change"}:
        yield Fault("operation", CLEAR, "The question asks for a difference.")
    if (
        asked.has("growth")
        and len([o for o in brief.conditions if o.kind == "period"]) == 2
        and not found & {"-", "/", *terms.COMPARISONS - {"=="}}
    ):
        yield Fault("operation", CLEAR, "The question asks for a change.")
    if (
        found & {"-", "/"}
        and not asked.has("percent", "fraction", "growth", "difference", "range", "than", "mean")
        and not re.search(
            r"(?i)\b(per|between|divid|net|rate|closest|nearest|less|from|left)|[-/]",
            brief.question,
        )
    ):
        yield Fault("operation", SLIGHT, "I did arithmetic that the question may not ask for.")
    if (
        asked.has("not")
        and not found & {"not", "!=", "missing", "not in", "<", "<="}
        and not {0, "No", "no"} & set(attempt.literals)
        and "drop" not in attempt.written
    ):
        yield Fault("operation", SLIGHT, "The question has a “not” that I may have missed.")
    if (
        asked.has("missing")
        and not found & {"missing", "complete"}
        and "na(" not in attempt.written
    ):
        yield Fault("operation", CLEAR, "The question is about empty cells.")
    if (
        attempt.written.endswith(".empty")
        and " not " not in attempt.written
        and not asked.has("not", "all")
    ):
        yield Fault("operation", CLEAR, "I answered whether there are none.", "empty")
    if asked.has("duplicate") and not re.search(r"duplicate|value_counts|unique", attempt.written):
        yield Fault("operation", CLEAR, "The question is about duplicates.")
