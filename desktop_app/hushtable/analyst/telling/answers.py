"""The answer that a person sees: from code that ran, or else why there is none."""

import ast
import textwrap
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
from rapidfuzz import fuzz

from hushtable.analyst.actions import Refuse
from hushtable.analyst.attempt import Attempt, Desk
from hushtable.analyst.figures import figure, holds_infinity, preview
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.calendars import in_calendar_order
from hushtable.analyst.telling.reading import Reading, read_out
from hushtable.analyst.telling.ties import with_ties
from hushtable.charts.from_result import chart_for
from hushtable.charts.spec import capitalised, spoken
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Opaque, Term
from hushtable.computation.words import phrase
from hushtable_kernel.inside.saved_files import give_instead_of_saving
from hushtable_kernel.wire import ResultTable, Value

MAX_QUERY_CHARS = 4_000
# A longer account of a figure buries it, and is left to the reading.
MAX_SUBJECT_CHARS = 120
_QUERIES = "\n\n# The database ran:\n# "
_INFINITE = "An infinite figure usually comes of dividing by zero."
_NO_FILE = "No file was saved: code cannot reach your folders. Export a table to keep it."


def plain_answer(
    desk: Desk,
    question: str,
    attempt: Attempt,
    reading: Reading | None = None,
    may_tie: bool = True,
    ranking: pa.Table | None = None,
) -> Answer:
    """Make the answer from code that ran, whoever wrote it: its sentence, reading and chart.

    A caller that already knows the `reading`, the `ranking` of the groups or that nothing can tie
    says so, and saves the kernel a run.
    """
    attempt, tie = with_ties(desk, attempt) if may_tie else (attempt, None)
    computed = attempt.computed
    if attempt.outcome.saves_file and give_instead_of_saving(tree := ast.parse(attempt.code)):
        computed = desk.read(ast.unparse(tree))
    reading = reading or read_out(desk, computed)
    value = in_calendar_order(attempt.value, computed)
    shown = figure(value, computed, desk.sources)
    warnings = [tie] if tie else []
    if holds_infinity(value):
        warnings.append(_INFINITE)
    if attempt.outcome.saves_file:
        warnings.append(_NO_FILE)
    return Answer(
        question,
        "answered",
        _sentence(value, shown, computed)
        if value is not None
        else attempt.outcome.printed.strip() or "There is no result.",
        value,
        shown,
        reading.text,
        (*warnings, *reading.warnings),
        sources=tuple(terms.tables(computed)),
        code=with_queries(attempt.code, attempt.outcome.queries),
        rows_code=reading.rows_code,
        chart=chart_for(computed, value, attempt.code, desk.sources, desk.run, ranking),
    )


def with_queries(code: str, queries: Sequence[str]) -> str:
    """The code, with the SQL that a database ran for it added as a comment."""
    code = code.partition(_QUERIES)[0]
    ran = (" ".join(query.split())[:MAX_QUERY_CHARS] for query in queries if query not in code)
    shown = [line for query in ran for line in textwrap.wrap(query, 88, subsequent_indent="  ")]
    return code + _QUERIES + "\n# ".join(shown) if shown else code


def failure(question: str, attempt: Attempt | None = None) -> Answer:
    """The answer to give when no code gave a result."""
    text = "I could not work that out. Try naming the columns, or ask in smaller steps."
    if attempt and attempt.outcome.over_limit:
        text = attempt.outcome.error or text
    return Answer(question, "failed", text, code=attempt.code if attempt else None)


def refusal(question: str, refuse: Refuse) -> Answer:
    """The answer that declines, and says whether the data or the app falls short."""
    text = (
        f"I can't answer that from this data: it has nothing on {spoken(refuse.what)}."
        if refuse.lacks == "data"
        else f"Hushtable can't do that ({refuse.what}). The data is not at fault."
    )
    # A small model tends to offer the question itself.
    if not refuse.nearest or fuzz.ratio(refuse.nearest, question) > 85:
        return Answer(question, "declined", text)
    offer = ((refuse.nearest, refuse.nearest),)
    return Answer(question, "declined", text, alternatives=offer)


def _sentence(value: Value, shown: str | None, computed: Term) -> str:
    if isinstance(value, bool):
        return f"{shown}."
    if isinstance(value, ResultTable):
        return f"The answer is a table: {preview(value)}."
    followed = isinstance(computed, Computation) and not any(terms.find(Opaque, computed))
    if shown and followed and isinstance(computed, Computation) and not computed.source:
        subject = phrase(replace(computed, filters=(), joins=()), spoken)
        if len(subject) > MAX_SUBJECT_CHARS:
            return f"The answer is {shown}."
        if isinstance(value, list) and len(value) > 1:
            return f"{capitalised(subject)}: {shown}."
        return f"The {subject.removeprefix('the ')} is {shown}."
    if isinstance(value, list) and not shown:
        return f"There are {len(value):,}: {preview(value)}." if value else "There are none."
    return f"The answer is {shown or preview(value)}."
