"""The chat in which the model says what the change is."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from hushtable.analyst.changing.calls import OFFERED, written
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.view import View
from hushtable.analyst.prompting.chat import NEW_DATA
from hushtable.analyst.prompting.examples import Example, as_turns, parsed
from hushtable.analyst.prompting.profile import describe_tables, sample
from hushtable.analyst.steps import Answer
from hushtable.analyst.words import quoted
from hushtable.sources.source import Source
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
    """`like` are worked examples, nearest first."""
    own = View(table.name, (table,), table.profile.rows, table.profile.columns)
    about = NEW_DATA + describe_tables([own], PROFILE_CHARS).rstrip() + "\n"
    for other in others:
        names = ", ".join(quoted(c.name) for c in other.profile.columns[:MAX_OTHER_COLUMNS])
        about += f"Another table, {quoted(other.name)}: {names}\n"
    shown = (f"Example on other data: {each.message}\n{each.reply}\n" for each in reversed(like))
    lines = [*shown, *_before(last), *_hints(table, facts), f"Request: {facts.question}"]
    return Prompt(fixed(), f"{about}\n", ("\n".join(lines),), LANE)


def _before(last: Answer | None) -> Iterator[str]:
    """A request may point back, as "remove those" does."""
    if last and last.proposal:
        yield f"Done already: {last.proposal.words[:MAX_TEXT_CHARS]}"
    elif last and last.reading:
        yield f"Shown just now: {last.reading[:MAX_TEXT_CHARS]}"


def _hints(table: Source, facts: Facts) -> Iterator[str]:
    yield from (f"Note: {note[:MAX_TEXT_CHARS]}" for note in facts.notes[:MAX_HINTS])
    for each in facts.definitions[:MAX_HINTS]:
        yield f"Note: {each.word} means {each.code[:MAX_TEXT_CHARS]}"
    own = (
        f for f in facts.values if table in f.view.sources and table.profile.column(f.column.name)
    )
    for found in list(own)[:MAX_HINTS]:
        column, values = quoted(found.column.name), ", ".join(map(sample, found.values[:3]))
        yield f"Hint: {column} has {values}"
