"""The chat in which the model says what the change is."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from hushtable.analyst.changing.calls import OFFERED, written
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.view import View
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
    """The menu is the methods' worked examples: a small model follows those, and not a signature."""
    menu = "\n".join(
        f"{request} -> {written(method, arguments)}"
        for method in OFFERED
        for request, arguments in method.examples.items()
    )
    text = files(__package__).joinpath("instructions.txt").read_text("utf-8")
    return (text.strip().replace("{menu}", menu),)


def change_prompt(
    table: Source, others: Sequence[Source], facts: Facts, last: Answer | None
) -> Prompt:
    own = View(table.name, (table,), table.profile.rows, table.profile.columns)
    about = describe_tables([own], PROFILE_CHARS).rstrip() + "\n"
    for other in others:
        names = ", ".join(quoted(c.name) for c in other.profile.columns[:MAX_OTHER_COLUMNS])
        about += f"Another table, {quoted(other.name)}: {names}\n"
    lines = [*_before(last), *_hints(table, facts), f"Request: {facts.question}"]
    return Prompt(fixed(), f"{about}\n", ("\n".join(lines),), LANE)


def _before(last: Answer | None) -> Iterator[str]:
    """A request may point back, as "remove those" does."""
    if last and last.proposal:
        yield f"Done already: {last.proposal.words[:MAX_TEXT_CHARS]}"
    elif last and last.reading:
        yield f"Shown just now: {last.reading[:MAX_TEXT_CHARS]}"


def _hints(table: Source, facts: Facts) -> Iterator[str]:
    yield from (f"Note: {note[:MAX_TEXT_CHARS]}" for note in facts.notes[:MAX_HINTS])
    own = (
        f for f in facts.values if table in f.view.sources and table.profile.column(f.column.name)
    )
    for found in list(own)[:MAX_HINTS]:
        column, values = quoted(found.column.name), ", ".join(map(sample, found.values[:3]))
        yield f"Hint: {column} has {values}"
