"""What kind a message is, put to the model as a question of its own.

Among example turns that mostly compute, a small model computes: it takes a definition, or an order
to change a table, for a question. Asked nothing else, it tells them apart.
"""

import json
import threading
from functools import cache
from itertools import zip_longest

from hushtable.analyst.prompting import examples
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.steps import Answer
from hushtable_methods.analyses import ANALYSES
from hushtable_models.requests import Model, Prompt, Request

MAX_CHARS = 400
QUESTION, NAME = "question", "question for a name"
_AFTER_AN_ANSWER = {"follow-up", "correction"}
_AFTER_A_CHART = {"restyle"}


def kind_of(model: Model, message: str, last: Answer | None, stop: threading.Event) -> str:
    """One of the kinds that `kinds.txt` lists, or an analysis's. `last` is the answer before."""
    # A change or a definition leaves nothing that a question could build on.
    last = None if last and (last.definition or last.proposal) else last
    lines = [f"Before: {last.question[-MAX_CHARS:]}"] if last else []
    lines.append(f"Message: {message[:MAX_CHARS]}")
    kinds = [kind for kind in _kinds() if _can_follow(kind, last)]
    grammar = f"start: {' | '.join(map(json.dumps, kinds))}"
    (reply,) = model.write(Request(prompt("\n".join(lines)), max_tokens=8, grammar=grammar), stop)
    return reply.text if reply.text in kinds else QUESTION


def prompt(message: str = "") -> Prompt:
    return Prompt(fixed(), turns=(message,), lane="kind")


@cache
def fixed() -> tuple[str, ...]:
    """Each analysis adds its line and its first example, among the others."""
    instructions, own = examples.instructions_and_examples("kinds.txt")
    analyses = ANALYSES.values()
    menu = "\n".join(f"{each.kind}: asks {each.asks}" for each in analyses)
    added = [Example(f"Message: {next(iter(each.examples))}", each.kind) for each in analyses]
    mixed = [each for pair in zip_longest(own, added) for each in pair if each]
    return (instructions.replace("{analyses}", menu), *examples.as_turns(mixed))


def _kinds() -> list[str]:
    return [line.partition(":")[0] for line in fixed()[0].splitlines() if line[0].islower()]


def _can_follow(kind: str, last: Answer | None) -> bool:
    if kind in _AFTER_A_CHART:
        return bool(last and last.chart)
    return bool(last) or kind not in _AFTER_AN_ANSWER
