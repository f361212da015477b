"""The chat that the model continues, most stable part first so that the engine can reuse it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.facts.periods import DATES, days_in
from hushtable.analyst.prompting import examples
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.prompting.profile import sample
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.figures import preview
from hushtable.analyst.words import quoted
from hushtable_models.requests import Prompt

MAX_VALUE_FACTS = 6
MAX_NOTES = 6
MAX_TEXT_CHARS = 500
# Old turns are dropped this many at a time, since dropping any means reading the rest again.
RECENT_TURNS = 3


@cache
def fixed() -> tuple[str, ...]:
    shown = examples.examples_in("opening.txt")
    exchanges = (text for example in shown for text in (example.message, example.reply))
    return (examples.read("instructions.txt"), *exchanges)


def question_prompt(
    about: str,
    earlier: Sequence[Answer],
    like: Sequence[Example],
    hints: Sequence[str],
    question: str,
) -> Prompt:
    turns, result = [], ""
    for answer in recent(earlier):
        reply = answer.reply or (answer.code or "")[-MAX_TEXT_CHARS:]
        turns += [f"{result}Question: {answer.question[:MAX_TEXT_CHARS]}", reply]
        shown = answer.value is not None and "chart(" not in reply
        result = f"Result: {preview(answer.value)[:120]}\n\n" * shown
    lines = [
        *(
            f"Example on other data: {each.message.removeprefix('Question: ')}\n{each.reply}\n"
            for each in like
        ),
        *hints,
        f"Question: {question}",
    ]
    return Prompt(fixed(), about, (*turns, result + "\n".join(lines)))


def recent(earlier: Sequence[Answer]) -> Sequence[Answer]:
    usable = [a for a in earlier if a.status != "failed" and (a.reply or a.code)]
    return usable[max(len(usable) - 2, 0) // RECENT_TURNS * RECENT_TURNS :]


def continued(prompt: Prompt, reply: str, message: str) -> Prompt:
    return replace(prompt, turns=(*prompt.turns, reply, message))


def hints_of(facts: Facts, about: str, today: dt.date) -> Iterator[str]:
    """What the question holds of the data, where the profile does not show it plainly."""
    for note in facts.notes[:MAX_NOTES]:
        yield f"Note: {note[:MAX_TEXT_CHARS]}"
    for found in facts.values[:MAX_VALUE_FACTS]:
        cells = f"{found.view.name}[{quoted(found.column.name)}]"
        if found.whole:
            yield f"Hint: {cells} has the value {', '.join(map(quoted, found.values[:4]))}"
        else:
            shown = ", ".join([*map(sample, found.values[:2]), *["..."] * (len(found.values) > 2)])
            yield f'Hint: "{found.said}" is part of {shown} in {cells}'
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
