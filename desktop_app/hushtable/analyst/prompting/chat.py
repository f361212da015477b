"""The chat that the model continues, most stable part first so that the engine can reuse it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.facts.periods import DATES, days_in
from hushtable.analyst.figures import preview
from hushtable.analyst.knowing.defined import renamed
from hushtable.analyst.prompting import examples
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.prompting.profile import sample
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Definition
from hushtable.analyst.words import quoted
from hushtable_models.requests import Prompt

MAX_VALUE_FACTS = 6
MAX_NOTES = 6
MAX_TEXT_CHARS = 500
# Old turns are dropped this many at a time, since dropping any means reading the rest again.
RECENT_TURNS = 3
NEW_DATA = "New data.\n\n"


@cache
def fixed(several_tables: bool) -> tuple[str, ...]:
    shown = examples.examples_in("opening.txt")
    return _opening(examples.read("instructions.txt"), shown, several_tables)


def statistical(about: str, several_tables: bool) -> Prompt:
    """For a stated procedure. After everyday examples, a small model skips steps and renames results."""
    instructions, shown = examples.instructions_and_examples("statistics.txt")
    return Prompt(_opening(instructions, shown, several_tables), about, lane="statistics")


def _opening(instructions: str, shown: Sequence[Example], several_tables: bool) -> tuple[str, ...]:
    """The examples name their tables as the data's are named, for a small model copies that."""
    if not several_tables:
        shown = [each.for_one_table() for each in shown if not each.needs_two_tables]
    about = examples.read("two_tables.txt" if several_tables else "one_table.txt")
    first, *rest = examples.as_turns(shown)
    return (instructions, f"{NEW_DATA}{about}\n\n{first}", *rest)


def second_way(about: str) -> Prompt:
    """Without example turns to imitate, a small model plans in its own words, and errs elsewhere."""
    return Prompt((examples.read("second_way.txt"),), about.removeprefix(NEW_DATA), lane="second")


def question_prompt(
    start: Prompt,
    earlier: Sequence[Answer],
    like: Sequence[Example],
    hints: Sequence[str],
    question: str,
) -> Prompt:
    turns, result = [], ""
    for answer in recent(earlier):
        reply = answer.reply or (answer.code or "")[-MAX_TEXT_CHARS:]
        turns += [f"{result}Question: {answer.question[:MAX_TEXT_CHARS]}", reply]
        shown = answer.value is not None and "chart(" not in reply and not answer.definition
        result = f"Result: {preview(answer.value)[:120]}\n\n" if shown else ""
    lines = [
        *(
            f"Example on other data: {each.message.removeprefix('Question: ')}\n{each.reply}\n"
            for each in like
        ),
        *hints,
        f"Question: {question}",
    ]
    return replace(start, turns=(*turns, result + "\n".join(lines)))


def is_a_turn(answer: Answer) -> bool:
    """Whether the model can be shown it, as something that it replied."""
    return answer.status != "failed" and bool(answer.reply or answer.code)


def recent(earlier: Sequence[Answer]) -> Sequence[Answer]:
    usable = list(filter(is_a_turn, earlier))
    return usable[max(len(usable) - 2, 0) // RECENT_TURNS * RECENT_TURNS :]


def continued(prompt: Prompt, reply: str, message: str) -> Prompt:
    return replace(prompt, turns=(*prompt.turns, reply, message))


def hints_of(facts: Facts, about: str, today: dt.date) -> Iterator[str]:
    """What the question holds of the data, where the profile does not show it plainly."""
    for note in facts.notes[:MAX_NOTES]:
        yield f"Note: {note[:MAX_TEXT_CHARS]}"
    for lesson in facts.lessons:
        yield f'Confirmed as right for "{lesson.question[:MAX_TEXT_CHARS]}":\n{lesson.code[-MAX_TEXT_CHARS:]}'
    for definition in facts.definitions:
        yield from _definition_hint(definition, facts)
    for found in facts.values[:MAX_VALUE_FACTS]:
        cells = f"{found.view.name}[{quoted(found.column.name)}]"
        if found.whole:
            yield f"Hint: {cells} has the value {', '.join(map(quoted, found.values[:4]))}"
        else:
            shown = ", ".join(map(sample, found.values[:2]))
            if len(found.values) > 2:
                shown += ", ..."
            yield f'Hint: "{found.as_in_cells}" is part of {shown} in {cells}'
    unseen = [
        f"{view.name}[{quoted(column.name)}]"
        for view in facts.views
        for column in view.own
        if quoted(column.name) not in about and facts.share_of(column.name) == 1
    ]
    if unseen:
        yield f"Hint: there is {', '.join(unseen[:8])}"
    for said, day in days_in(facts.question):
        if day > today:
            yield f"Hint: \"{said}\" is pd.Timestamp('{day}'), and is later than today"
    dates = [(view, c) for view in facts.views for c in view.own if c.type == "date"]
    if dates:
        view, column = max(dates, key=lambda pair: (facts.share_of(pair[1].name), pair[0].rows))
        for said, code in facts.periods:
            yield f'Hint: "{said}" is {code.replace(DATES, f"{view.name}[{quoted(column.name)}]")}'


def _definition_hint(definition: Definition, facts: Facts) -> Iterator[str]:
    word = definition.word
    if not definition.per_row:
        own = (v.name for v in facts.views if v.sources[0].name == definition.table)
        code = renamed(definition.code, definition.table, next(own, definition.table))
        yield f'Hint: "{word}" is {code}'
    elif holders := [f"{v.name}[{quoted(word)}]" for v in facts.views if word in v.columns]:
        kind = ", True or False" if definition.kind == "filter" else ""
        yield f'Hint: "{word}" is the column {" and ".join(holders)}{kind}'
