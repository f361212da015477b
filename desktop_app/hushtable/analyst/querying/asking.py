"""Ask the model for a query, and give it back as a reply with pandas."""

import threading
from collections.abc import Collection
from functools import cache

from hushtable.analyst.actions import AnswerType
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.prompting import chat, examples
from hushtable.analyst.querying.coding import QueryError, reply_for
from hushtable.analyst.querying.grammar import query_grammar
from hushtable_models.requests import Completion, Model, Prompt, Request

MAX_TOKENS = 120


def query_start(about: str) -> Prompt:
    """The prompt for a query, as far as the profile."""
    return Prompt(_fixed(), about, lane="query")


def queried(
    model: Model,
    prompt: Prompt,
    facts: Facts,
    wanted: Collection[AnswerType],
    stop: threading.Event,
) -> Completion | None:
    """The reply that the model's query stands for, or None if it stands for none."""
    request = Request(prompt, max_tokens=MAX_TOKENS, grammar=query_grammar(facts, wanted))
    (query,) = model.write(request, stop)
    try:
        reply = reply_for(query.text, dict(facts.periods))
    except QueryError:
        return None
    return Completion(reply, query.lines) if query.finished else None


@cache
def _fixed() -> tuple[str, ...]:
    instructions, shown = examples.instructions_and_examples("queries.txt")
    first, *rest = examples.as_turns(shown)
    return (instructions, f"{chat.NEW_DATA}{examples.read('two_tables.txt')}\n\n{first}", *rest)
