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
from hushtable.analyst.telling.reading import Reading, read_out
from hushtable.analyst.telling.ties import with_ties
from hushtable.charts.from_result import chart_for
from hushtable.charts.spec import spoken
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Opaque, Term
from hushtable.computation.words import phrase
from hushtable_kernel.inside.saved_files import give_instead_of_saving
from hushtable_kernel.wire import ResultTable, Value

MAX_QUERY_CHARS = 4_000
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
    """What is known from the code alone, whoever wrote it. The rest is given to save finding it."""
    attempt, tie = with_ties(desk, attempt) if may_tie else (attempt, None)
    computed, value = attempt.computed, attempt.value
    if attempt.outcome.saves_file and give_instead_of_saving(tree := ast.parse(attempt.code)):
        computed = desk.read(ast.unparse(tree))
    reading = reading or read_out(desk, computed)
    shown = figure(value, computed, desk.sources)
    return Answer(
        question,
        "answered",
        _sentence(value, shown, computed)
        if value is not None
        else attempt.outcome.printed.strip() or "There is no result.",
        value,
        shown,
        reading.text,
        (
            *filter(None, [tie]),
            *[_INFINITE] * holds_infinity(value),
            *[_NO_FILE] * attempt.outcome.saves_file,
            *reading.warnings,
        ),
        sources=tuple(terms.tables(computed)),
        code=with_queries(attempt.code, attempt.outcome.queries),
        rows_code=reading.rows_code,
        chart=chart_for(computed, value, attempt.code, desk.sources, desk.run, ranking),
    )


def with_queries(code: str, queries: Sequence[str]) -> str:
    """The SQL that pandas code came to is shown under it."""
    code = code.partition(_QUERIES)[0]
    ran = (" ".join(query.split())[:MAX_QUERY_CHARS] for query in queries if query not in code)
    shown = [line for query in ran for line in textwrap.wrap(query, 88, subsequent_indent="  ")]
    return code + _QUERIES + "\n# ".join(shown) if shown else code


def failure(question: str, attempt: Attempt | None = None) -> Answer:
    text = "I could not work that out. Try naming the columns, or ask in smaller steps."
    if attempt and attempt.outcome.over_limit:
        text = attempt.outcome.error or text
    return Answer(question, "failed", text, code=attempt.code if attempt else None)


def refusal(question: str, refuse: Refuse) -> Answer:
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
        return f"The {subject.removeprefix('the ')} is {shown}."
    if isinstance(value, list) and not shown:
        return f"There are {len(value):,}: {preview(value)}." if value else "There are none."
    return f"The answer is {shown or preview(value)}."
