"""Has the result the form that was asked for: yes or no, one number, names, so many items?"""

import re
from collections.abc import Iterator

from hushtable.analyst.attempt import Attempt
from hushtable.analyst.judging.faults import CLEAR, GRAVE, SLIGHT, Fault
from hushtable.analyst.linking.brief import Brief
from hushtable.charts.spec import is_continuous
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Measure
from hushtable.computation.words import listed
from hushtable.sources.profile import plain_cell
from hushtable_kernel.wire import ResultTable, Value

_WITH_FIGURES = re.compile(
    r"(?i)\b((with|and|showing|including|plus) (the|their|each one['’]s) (?!\w*(st|mum)\b)\w+( \w+)?\W*$|and (how (many|much)|what)\b|with (totals|amounts|figures|counts))"
)
_PLURAL = re.compile(r"(?i)^\W*(show|give|find|return|get)( me)?( all| the)* (\w+ )?\w+[^su]s\b")


def single(value: Value) -> Value:
    """A list of one item, or a table of one cell, is that value."""
    if isinstance(value, ResultTable) and value.row_count == value.rows.num_columns == 1:
        return plain_cell(value.rows[0][0].as_py())
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def length(value: Value) -> int:
    if isinstance(value, ResultTable):
        return value.row_count
    return len(value) if isinstance(value, list | dict) else 1


def is_number(value: Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_mask(value: Value) -> bool:
    return isinstance(value, list) and len(value) > 1 and all(isinstance(v, bool) for v in value)


def form(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    asked, value = brief.asked, single(attempt.value)
    several = isinstance(value, list | dict | ResultTable)
    if asked.form == "yes or no" and not isinstance(value, bool):
        yield Fault("form", 2 * GRAVE, "The question asks for a yes or a no.")
    elif asked.form == "number" and not is_number(value):
        yield Fault("form", GRAVE + several * SLIGHT, "The question asks for one number.")
    elif asked.form == "name" and (several or isinstance(value, bool)):
        yield Fault("form", CLEAR, "The question asks for one name.")
    elif asked.place and several and not asked.items:
        yield Fault("form", CLEAR, "The question asks for one place in the ranking.")
    elif asked.form == "groups" and not several:
        yield Fault("form", CLEAR, "The question asks for a figure for each group.")
    elif (
        asked.form == "named values"
        and isinstance(value, dict)
        and any(isinstance(v, dict) or length(v) > 20 for v in value.values())
    ):
        yield Fault("form", CLEAR, "Each name should have one value.")
    elif asked.form in ("list", "any") and (is_mask(value) or isinstance(value, bool)):
        yield Fault("form", CLEAR, "The question does not ask for a yes or a no.")
    elif asked.form == "list" and asked.items and not _has_items(brief, attempt):
        yield Fault("items", CLEAR, f"The question asks for {asked.items} items.")
    elif asked.form == "list" and not isinstance(attempt.value, list | dict | ResultTable):
        yield Fault("form", SLIGHT, "The question asks for a list.")
    elif (
        asked.form == "any"
        and not _PLURAL.search(brief.question)
        and length(value) > 25
        and isinstance(value, list)
    ):
        yield Fault("form", SLIGHT, "The question may ask for one value, not a list.")


def _has_items(brief: Brief, attempt: Attempt) -> bool:
    """The different values among the top five may be fewer than five."""
    count, wanted = length(single(attempt.value)), brief.asked.items or 0
    thinned = brief.asked.has("nunique") and re.search(rf"\({wanted}\b.*unique", attempt.written)
    return count == wanted or bool(thinned and count < wanted)


def shown_columns(computed: terms.Term) -> list[str] | None:
    """The columns whose values make up the result; None if that is not known."""
    if not isinstance(computed, Computation) or not (computed.values or computed.groups):
        return None
    if computed.labels_only:
        return terms.columns(*computed.groups)
    earlier = computed.source.values if computed.source else ()
    return terms.columns(*computed.groups, *computed.values, *earlier)


def subject(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    wanted, shown = brief.subject, shown_columns(attempt.computed)
    if brief.asked.form not in ("name", "list", "any"):
        return
    if shown is None:
        first = (
            attempt.value[0] if isinstance(attempt.value, list) and attempt.value else attempt.value
        )
        whole_rows = (
            isinstance(first, ResultTable) and first.rows.num_columns > 3 and brief.asked.items
        )
        if (
            wanted
            and wanted.strong
            and (whole_rows or (wanted.column.profile.type == "text" and is_number(first)))
        ):
            yield Fault("subject", CLEAR, f"The question asks for {wanted.name}.", wanted.name)
        return
    a_figure = (
        wanted
        and wanted.column.profile.type == "text"
        and brief.asked.form == "name"
        and is_number(single(attempt.value))
    )
    if wanted and wanted.strong and (a_figure or not {wanted.name, *wanted.rivals} & set(shown)):
        yield Fault("subject", CLEAR, f"The question asks for {wanted.name}.", wanted.name)
    elif brief.asked.form == "name" and not wanted:
        measured = [
            name for name in shown if (c := brief.view.column(name)) and c.profile.is_measure
        ]
        if re.search(r"(?i)\bwhom?\b", brief.question):
            measured += [
                c.name
                for c in brief.view.columns
                if c.name in shown and c.profile.type in ("date", "number")
            ]
        measured += [
            name
            for name in shown
            if name in {offer.name for offer in brief.offers if not offer.is_date_part}
        ]
        if len(measured) >= len(shown):
            yield Fault("subject", CLEAR, "The question asks for a name, not a figure.")


def figures(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """A ranking that is asked for with its figures must show them."""
    ranking = brief.asked.items and isinstance(attempt.value, list)
    if ranking and _WITH_FIGURES.search(brief.question):
        yield Fault("figures left out", CLEAR, "The question asks for the figures too.")


def listing(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    value, names = attempt.value, [link.name for link in brief.listed]
    if isinstance(value, ResultTable):
        shown = value.rows.column_names
    elif isinstance(value, dict):
        shown = list(value)
    else:
        shown = shown_columns(attempt.computed) or []
    spare = len(shown) > len(names) + 1
    if names and (spare or not set(names) <= set(shown)):
        yield Fault("listed", GRAVE, f"The question asks for {listed(names)}.")


def groups(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    parts = list(terms.find(Computation, attempt.computed))
    grouped = terms.columns(*(group for rows in parts for group in rows.groups))
    for link in brief.groups if brief.asked.form == "groups" else ():
        if not {link.name, *link.rivals} & set(grouped) and "groupby" not in attempt.written[-60:]:
            yield Fault("groups", CLEAR, f"The question asks for each {link.name}.", link.name)
    for rows in parts:
        columns = [brief.view.column(name) for name in terms.columns(*rows.groups)]
        counted = any(measure.name == "count" for measure in terms.find(Measure, *rows.values))
        split = {link.name for link in brief.groups}
        figures = [
            c.name for c in columns if c and is_continuous(c.profile) and c.name not in split
        ]
        if figures and not counted:
            yield Fault("groups", CLEAR, f"I treated each value of {figures[0]} as a group.")
        totalled = any(measure.name == "sum" for measure in terms.find(Measure, *rows.values))
        named = columns and all(c and c.profile.type == "text" for c in columns)
        if totalled and named and rows.kept and brief.asked.has("single"):
            yield Fault("groups", SLIGHT, "I added rows up, where single rows may be meant.")
        if counted and rows.kept and columns and all(c and c.profile.unique for c in columns):
            yield Fault(
                "groups",
                GRAVE,
                f"Every {terms.columns(*rows.groups)[0]} occurs once, so none is commonest.",
            )


def order(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    wanted, rows = brief.sorting, attempt.computed
    if not (wanted and isinstance(rows, Computation)) or rows.kept or length(attempt.value) < 2:
        return
    by = terms.columns(rows.order.by) if rows.order else []
    right_key = rows.measured or wanted.column is None or wanted.column in by
    if not (rows.order and right_key and rows.order.descending == wanted.descending):
        yield Fault("order", CLEAR, "This is not in the order that was asked for.")


def choice(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """ "Who sold more, Ann or Bo?" is answered by Ann or by Bo."""
    named = [offer for offer in brief.conditions if offer.kind == "value" and offer.places]
    last = [o for o in named if o.columns == named[-1].columns]
    options = [value for offer in last for value in offer.values]
    if brief.asked.form not in ("name", "any") or len(options) < 2:
        return
    start = brief.words[min(min(offer.places) for offer in last)].start
    either = re.fullmatch(r"[^,.?]+ or [^,.?]+\W*", brief.question[start:])
    offered = re.search(r"(?i)^(is|was) |[,:?] (the )?$", brief.question[:start])
    if either and offered and single(attempt.value) not in options:
        yield Fault(
            "subject", CLEAR, f"The question asks for {listed(options, 'or')}.", last[0].columns[0]
        )


def echo(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """Asked who is like Ann, or comes after her, Ann is no answer."""
    named = [offer.values for offer in brief.conditions if offer.places and len(offer.values) == 1]
    value = single(attempt.value)
    if len(brief.conditions) == 1 and (value,) in named and brief.asked.form in ("name", "any"):
        yield Fault("subject", SLIGHT, f"“{value}” is only what the question itself names.")


def row_numbers(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """pandas numbers rows from 0, and nobody sees those numbers."""
    rows = attempt.computed
    if isinstance(rows, Computation) and rows.labels_only and not (rows.groups or rows.source):
        yield Fault("subject", CLEAR, "This is a row's number, and not what stands in the row.")


def placeholder(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    value = single(attempt.value)
    if isinstance(value, str) and not any(letter.isalnum() for letter in value):
        yield Fault("empty", SLIGHT, f"“{value}” may only stand for an empty cell.")


def emptiness(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    value = attempt.value
    if value is None or not length(value) or (isinstance(value, dict) and None in value.values()):
        yield Fault("empty", CLEAR, "No rows fit the question as I read it.")
    elif (
        is_number(value)
        and value == 0
        and terms.filters(attempt.computed)
        and not brief.asked.has("missing", "duplicate")
    ):
        yield Fault("empty", SLIGHT, "No rows may fit the question as I read it.")
    for rows in terms.find(Computation, attempt.computed):
        named = [
            o
            for o in attempt.offers
            if o.kind != "condition" and any(c.name == o.name for c in rows.filters)
        ]
        if len({(offer.kind, offer.columns) for offer in named}) < len(named) and not value:
            yield Fault("empty", GRAVE, "No row can meet all these conditions at once.", "either")
            break
