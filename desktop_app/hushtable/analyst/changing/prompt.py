"""The chat in which the model says what the change is."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from hushtable.analyst.changing.calls import OFFERED, written
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.keys import key_between
from hushtable.analyst.knowing.view import View
from hushtable.analyst.prompting.chat import NEW_DATA
from hushtable.analyst.prompting.examples import Example, as_turns, parsed
from hushtable.analyst.prompting.profile import describe_tables, sample
from hushtable.analyst.steps import Answer
from hushtable.analyst.words import quoted
from hushtable.sources.source import Source
from hushtable_methods.formulas.parsing import bracketed
from hushtable_models.requests import Prompt

# With a cache of its own, the conversation's need not be read again afterwards.
LANE = "change"
PROFILE_CHARS = 2_000
MAX_OTHER_COLUMNS = 25
MAX_HINTS = 6
MAX_TEXT_CHARS = 300


@cache
def fixed() -> tuple[str, ...]:
    """The menu shows each method by its first example: a small model follows that, not a signature."""
    menu = (
        f"{m.title.rstrip('…')}: {written(m, next(iter(m.examples.values())))}" for m in OFFERED
    )
    instructions, opening = (
        files(__package__).joinpath(name).read_text("utf-8").strip()
        for name in ("instructions.txt", "opening.txt")
    )
    return (instructions.replace("{menu}", "\n".join(menu)), *as_turns(parsed(opening)))


def change_prompt(
    table: Source,
    others: Sequence[Source],
    facts: Facts,
    last: Answer | None,
    like: Sequence[Example],
) -> Prompt:
    """The prompt that asks the model for a change. `like` are worked examples, nearest first."""
    own = View(table.name, (table,), table.profile.rows, table.profile.columns)
    about = NEW_DATA + describe_tables([own], PROFILE_CHARS).rstrip() + "\n"
    for other in others:
        names = ", ".join(quoted(c.name) for c in other.profile.columns[:MAX_OTHER_COLUMNS])
        about += f"Another table, {quoted(other.name)}: {names}\n"
    shown = (f"Example on other data: {each.message}\n{each.reply}\n" for each in reversed(like))
    lines = [
        *shown,
        *_before(last),
        *_hints(table, facts),
        *_keys(table, others, facts),
        f"Request: {facts.question}",
    ]
    return Prompt(fixed(), f"{about}\n", ("\n".join(lines),), LANE)


def _before(last: Answer | None) -> Iterator[str]:
    """A request may point back, as "remove those" does."""
    if last and last.proposal:
        yield f"Done already: {last.proposal.words[:MAX_TEXT_CHARS]}"
        if made := next(
            (s.arguments["name"] for s in last.proposal.add if "name" in s.arguments), ""
        ):
            yield f"Hint: the column that was just made is {bracketed(made)}"
    elif last and last.reading:
        yield f"Shown just now: {last.reading[:MAX_TEXT_CHARS]}"


def _keys(table: Source, others: Sequence[Source], facts: Facts) -> Iterator[str]:
    """For another table that the request names, the columns by which its rows are found."""
    for other in (each for each in others if facts.share_of(each.name)):
        if (key := key_between(table, other)) and key.child == table.name and not key.guess:
            matched = f"key={quoted(key.pointer)}, other_key={quoted(key.label)}"
            yield f"Hint: columns of {quoted(other.name)} can be had by look_up, with {matched}"


def _hints(table: Source, facts: Facts) -> Iterator[str]:
    yield from (f"Note: {note[:MAX_TEXT_CHARS]}" for note in facts.notes[:MAX_HINTS])
    for each in facts.definitions[:MAX_HINTS]:
        yield f"Note: {each.word} means {each.code[:MAX_TEXT_CHARS]}"
    own = (
        f for f in facts.values if table in f.view.sources and table.profile.column(f.column.name)
    )
    named = list(own)
    in_part = {(found.column.name, found.places) for found in named if not found.whole}
    for found in named[:MAX_HINTS]:
        column, values = quoted(found.column.name), ", ".join(map(sample, found.values[:3]))
        if not found.whole:
            test = f"CONTAINS({bracketed(found.column.name)}, {quoted(found.said)})"
            yield f"Hint: {test} finds {values}"
        elif (found.column.name, found.places) not in in_part:
            yield f"Hint: {column} has {values}"
