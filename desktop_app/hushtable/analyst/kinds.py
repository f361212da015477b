"""What kind a message is, put to the model as a question of its own.

Among example turns that mostly compute, a small model computes: it takes a definition, or an order
to change a table, for a question. Asked nothing else, it tells them apart better. It errs on other
messages than the embedding model does, so the two are added up.
"""

import json
import threading
from collections import defaultdict
from functools import cache
from itertools import zip_longest

from hushtable.analyst.likeness import likeness
from hushtable.analyst.prompting import examples
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.steps import Answer
from hushtable_methods.analyses import ANALYSES
from hushtable_models.requests import FORK_MARGIN, Completion, Model, Prompt, Request

MAX_CHARS = 400
QUESTION = "question"
RUNNERS_UP = 8
EXAMPLES_OF_AN_ANALYSIS = 2
# What a likeness of 1 is worth, as a log-probability of the model's.
LIKENESS_WEIGHT = 7
# A message that is this much more like one harmless kind than any other is not shown to the model.
CLEAR_LEAD = 0.4
# In a close call it is a question or a follow-up, which change nothing and are checked most.
HEAD_START = 0.5
# The model alone cannot pick a kind with less than these shares of the best likeness, and of a question's.
LEAST_OF_BEST, LEAST_OF_QUESTION = 0.25, 0.5
_HARMLESS = {QUESTION, *(each.kind for each in ANALYSES.values())}
_AFTER_AN_ANSWER = {"follow-up", "correction"}
_AFTER_A_CHART = {"restyle"}


def kind_of(model: Model, message: str, last: Answer | None, stop: threading.Event) -> str:
    """One of the kinds that `kinds.txt` lists, or an analysis's. `last` is the answer before."""
    kinds = [kind for kind in _kinds() if _can_follow(kind, _to_build_on(last))]
    like = defaultdict(float, likeness(model, _shortened(message), stop))
    best, *others = sorted(kinds, key=like.__getitem__, reverse=True)
    if best in _HARMLESS and all(like[best] - like[kind] >= CLEAR_LEAD for kind in others):
        return best
    grammar = f"start: {' | '.join(map(json.dumps, kinds))}"
    asked = prompt(as_asked(message, last))
    (reply,) = model.write(Request(asked, max_tokens=8, grammar=grammar, forks=RUNNERS_UP), stop)
    least = max(LEAST_OF_BEST * like[best], LEAST_OF_QUESTION * like[QUESTION])
    scores = {
        kind: LIKENESS_WEIGHT * like[kind] - _behind(kind, reply)
        for kind in kinds
        if like[kind] >= least or kind in (QUESTION, *_AFTER_AN_ANSWER, *_AFTER_A_CHART)
    }
    for kind in scores.keys() & {QUESTION, "follow-up"}:
        scores[kind] += HEAD_START
    return max(scores, key=scores.__getitem__)


def as_asked(message: str, last: Answer | None) -> str:
    """The message as the model is shown it, after the question that it may build on."""
    last = _to_build_on(last)
    before = f"Before: {last.question[-MAX_CHARS:]}\n" if last else ""
    return f"{before}Message: {_shortened(message)}"


def _shortened(message: str) -> str:
    """A long message says at its end what is to come of it."""
    half = MAX_CHARS // 2
    return message if len(message) <= MAX_CHARS else f"{message[:half]} … {message[-half:]}"


def _to_build_on(last: Answer | None) -> Answer | None:
    """A change or a definition leaves nothing that a question could build on."""
    return None if last and (last.definition or last.proposal) else last


def _behind(kind: str, reply: Completion) -> float:
    """How much less likely the model found this kind than the one that it wrote."""
    if kind == reply.text:
        return 0
    # A fork is the first token of a kind. One letter would stand for too many.
    others = (f for f in reply.forks if len(f.text) > 1 and not reply.text.startswith(f.text))
    return min((f.margin for f in others if kind.startswith(f.text)), default=FORK_MARGIN)


def prompt(message: str = "") -> Prompt:
    return Prompt(fixed(), turns=(message,), lane="kind")


@cache
def fixed() -> tuple[str, ...]:
    """Each analysis adds its line and its first examples, among the others."""
    instructions, own = examples.instructions_and_examples("kinds.txt")
    analyses = ANALYSES.values()
    menu = "\n".join(f"{each.kind}: asks {each.asks}" for each in analyses)
    added = [
        Example(f"Message: {text}", each.kind)
        for place in range(EXAMPLES_OF_AN_ANALYSIS)
        for each in analyses
        for text in list(each.examples)[place : place + 1]
    ]
    mixed = [each for pair in zip_longest(own, added) for each in pair if each]
    return (instructions.replace("{analyses}", menu), *examples.as_turns(mixed))


def _kinds() -> list[str]:
    return [line.partition(":")[0] for line in fixed()[0].splitlines() if line[0].islower()]


def _can_follow(kind: str, last: Answer | None) -> bool:
    if kind in _AFTER_A_CHART:
        return bool(last and last.chart)
    return bool(last) or kind not in _AFTER_AN_ANSWER
