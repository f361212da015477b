"""Turn the code that won into the answer that a person sees."""

import ast
import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.attempt import Attempt, Desk
from hushtable.analyst.guidance import Guidance
from hushtable.analyst.judging.checks import Judged
from hushtable.analyst.judging.shape import length, single
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.steps import Answer, Context
from hushtable.analyst.telling.figures import figure, holds_infinity, preview
from hushtable.analyst.telling.reading import read_out
from hushtable.charts.from_result import chart_for
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Opaque, Term
from hushtable.computation.words import listed, phrase
from hushtable_kernel.inside.saved_files import give_instead_of_saving
from hushtable_kernel.wire import ResultTable, Value

MAX_TIED = 10
MAX_QUERY_CHARS = 4_000
_QUERIES = "\n\n# The database ran:\n# "
_INFINITE = "An infinite figure usually comes of dividing by zero."
_NO_FILE = "No file was saved: code cannot reach your folders. Export a table to keep it."
_LONE_WINNER = re.compile(r"(?s)(.*)answer = (df\.loc\[)?(.+)\.idx(max|min)\(\)(?(2)(, '[^']+'\]))")


def plain_answer(desk: Desk, question: str, attempt: Attempt) -> Answer:
    """What is known from the code alone, whoever wrote it."""
    computed, value = attempt.computed, attempt.value
    if attempt.outcome.saves_file and give_instead_of_saving(tree := ast.parse(attempt.code)):
        computed = desk.read(ast.unparse(tree))
    reading = read_out(desk, computed)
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
            *[_INFINITE] * holds_infinity(value),
            *[_NO_FILE] * attempt.outcome.saves_file,
            *reading.warnings,
        ),
        sources=tuple(terms.tables(computed)),
        code=with_queries(attempt.code, attempt.outcome.queries),
        rows_code=reading.rows_code,
        chart=chart_for(computed, value, attempt.code, desk.sources, desk.run),
    )


def with_queries(code: str, queries: Sequence[str]) -> str:
    """The SQL that pandas code came to is shown under it."""
    code = code.partition(_QUERIES)[0]
    ran = (" ".join(query.split())[:MAX_QUERY_CHARS] for query in queries if query not in code)
    shown = [line for query in ran for line in textwrap.wrap(query, 88, subsequent_indent="  ")]
    return code + _QUERIES + "\n# ".join(shown) if shown else code


def judged_answer(desk: Desk, brief: Brief, best: Judged, guidance: Guidance) -> Answer:
    attempt = _with_ties(desk, brief, best.attempt) if guidance.mends else best.attempt
    if brief.asked.form != "list":
        attempt = replace(attempt, outcome=replace(attempt.outcome, value=single(attempt.value)))
    answer = plain_answer(desk, brief.question, attempt)
    if attempt.code != best.attempt.code:
        answer = replace(answer, warnings=(f"{length(attempt.value)} are tied.", *answer.warnings))
    context = Context(brief, best.attempt.written, attempt.computed)
    unlikely = best.attempt.logprob < guidance.least_logprob
    if best.penalty < guidance.doubt and not unlikely:
        return _among_rivals(replace(answer, context=context), brief)
    doubt = (
        best.faults[0].message if best.faults else "I am not sure that I understood the question."
    )
    return replace(
        answer,
        status="unsure",
        doubt=doubt,
        alternatives=_alternatives(brief, best),
        context=context,
    )


def _among_rivals(answer: Answer, brief: Brief) -> Answer:
    """A right figure from the wrong table is still wrong."""
    if not (rivals := [table.name for table in brief.view.rivals]):
        return answer
    used = [table.name for table in brief.view.sources]
    return replace(
        answer,
        status="unsure",
        doubt=f"I used {listed(used)}, but the question fits {listed(rivals)} as well.",
        alternatives=tuple((name, f"{brief.question} (in {name})") for name in rivals),
    )


def _with_ties(desk: Desk, brief: Brief, attempt: Attempt) -> Attempt:
    """`idxmax` names the first of several winners and hides the others."""
    if not (found := _LONE_WINNER.fullmatch(attempt.written)):
        return attempt
    lead, looks_up, ranking, end, column = found.groups()
    winners = f"ranking.index[ranking == ranking.{end}()]"
    value = f"df.loc[{winners}{column}.unique()" if looks_up else winners
    tied = desk.attempt(brief, f"{lead}ranking = {ranking}\nanswer = {value}.tolist()")
    several = isinstance(tied.value, list) and 1 < len(tied.value) <= MAX_TIED
    return replace(tied, computed=attempt.computed) if several else attempt


def _alternatives(brief: Brief, best: Judged) -> tuple[tuple[str, str], ...]:
    """The question again, with the doubtful words replaced by each column that they may mean."""
    doubted = {fault.about for fault in best.faults if fault.kind == "look-alike"}
    options = []
    for link in brief.links:
        if link.name in doubted and link.places:
            before = brief.question[: brief.words[min(link.places)].start]
            after = brief.question[brief.words[max(link.places)].end :]
            options += [(name, f"{before}{name}{after}") for name in (link.name, *link.rivals)]
    return tuple(options)


def _sentence(value: Value, shown: str | None, computed: Term) -> str:
    if isinstance(value, bool):
        return f"{shown}."
    if isinstance(value, ResultTable):
        return f"The answer is a table: {preview(value)}."
    followed = isinstance(computed, Computation) and not any(terms.find(Opaque, computed))
    if shown and followed and isinstance(computed, Computation) and not computed.source:
        subject = phrase(replace(computed, filters=(), joins=()))
        return f"The {subject.removeprefix('the ')} is {shown}."
    if isinstance(value, list) and not shown:
        return f"There are {len(value):,}: {preview(value)}." if value else "There are none."
    return f"The answer is {shown or preview(value)}."
