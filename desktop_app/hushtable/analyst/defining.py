"""A sentence that defines a word, as the model put it in pandas: tried out, and told back."""

import calendar
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hushtable.analyst.actions import Define
from hushtable.analyst.attempt import Code, Desk
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.defined import renamed
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Definition
from hushtable.analyst.telling.reading import read_out
from hushtable.computation.words import listed
from hushtable.computation.years import is_financial, year_frequency

_SHAPE = "answer = {'rows': len(meaning), 'type': str(meaning.dtype)}"


class DefinitionError(Exception):
    """Its message goes back to the model."""


def definition_answer(desk: Desk, sentence: str, wish: Define) -> Answer:
    """Its value is the number of rows that a filter selects."""
    if wish.first_month:
        return _calendar_rule(desk, sentence, wish)
    code = Code(wish.code)
    is_own = any(source.profile.column(wish.word) for source in desk.sources)
    if wish.word in code.constants and not is_own:
        raise DefinitionError("A word cannot be defined by itself. Say it with other columns.")
    views = desk.tables.used_by(code.free_names, code.mentions)
    tried = desk.attempt(f"meaning = {wish.code}\n{_SHAPE}")
    shape = tried.value if isinstance(tried.value, dict) else {}
    tried = tried if shape else desk.attempt(f"answer = {wish.code}")
    if tried.outcome.error or not views:
        raise DefinitionError(tried.outcome.error or "Say it with the columns of a table.")
    # The code may have been given its brackets.
    first, *rest = tried.written.text.splitlines()
    if len(rest) > bool(shape):
        raise DefinitionError("Say it as one condition or one sum.")
    expression = first.partition("=")[2].strip()
    rows, is_filter = shape.get("rows"), str(shape.get("type")).startswith("bool")
    fitting = (pair for pair in views.items() if pair[1].rows == rows)
    name, view = next(fitting, next(iter(views.items())))
    if rows != view.rows and (shape or not isinstance(tried.value, int | float)):
        raise DefinitionError(f"Give one value for each row of {name}, such as True or False.")
    if wish.word in (column.name for column in view.own):
        wish = Define(f"{wish.word} (as defined)", wish.code)
    table = view.sources[0].name
    definition = Definition(
        wish.word,
        sentence,
        "filter" if is_filter else "figure",
        table,
        renamed(expression, name, table),
        per_row=rows is not None,
    )
    if shape:
        shown = f"len({name}[{expression}])" if is_filter else expression
        tried = desk.attempt(f"answer = {shown}")
    reading = read_out(desk, tried.computed)
    selects = f" It selects {tried.value:,} of {view.rows:,} rows." if is_filter else ""
    return Answer(
        sentence,
        "answered",
        f"I will remember what “{wish.word}” means.{selects}",
        tried.value if is_filter else None,
        reading=reading.text,
        sources=tuple(source.name for source in view.sources),
        code=tried.code,
        rows_code=reading.rows_code,
        definition=definition,
    )


def naming_definitions(answer: Answer, definitions: Sequence[Definition]) -> Answer:
    """A reading spells a definition out, so its word is said after that."""
    code = Code(answer.code or "")
    words = [f"“{each.word}”" for each in definitions if is_used(each, code)]
    if not (words and answer.reading) or answer.definition:
        return answer
    return replace(answer, reading=f"{answer.reading} Uses your definition of {listed(words)}.")


def is_used(definition: Definition, code: Code) -> bool:
    """One figure for a whole table is written out, so it must have the same columns and steps."""
    if definition.per_row:
        return definition.word in code.mentions
    meaning = Code(definition.code)
    return meaning.constants <= code.mentions and meaning.methods <= code.methods


def ignored(facts: Facts, code: Code) -> Iterator[str]:
    """What the question names of the person's definitions, and the code does without."""
    yield from (each.word for each in facts.definitions if not is_used(each, code))
    for said, period in facts.periods:
        years = {
            text
            for text in Code(period).constants
            if str(text).startswith("Y") and is_financial(str(text))
        }
        if not years <= code.constants:
            yield said


def _calendar_rule(desk: Desk, sentence: str, wish: Define) -> Answer:
    dated = ((view, c) for view in desk.tables.views for c in view.own if c.type == "date")
    view, column = max(dated, key=lambda pair: pair[0].rows, default=(None, None))
    if not (view and column):
        raise DefinitionError("No table has dates.")
    table = view.sources[0].name
    code = f"{table}[{column.name!r}].dt.to_period({year_frequency(wish.first_month)!r}).dt.year"
    first = calendar.month_name[wish.first_month]
    text = f"I will remember that a “{wish.word}” starts on 1 {first}, and is named after the year in which it ends."
    definition = Definition(wish.word, sentence, "calendar", table, code)
    return Answer(sentence, "answered", text, definition=definition)
