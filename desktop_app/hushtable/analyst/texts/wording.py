"""The model reads a request about texts, and says it again as the arguments of a step."""

import json
import re
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from hushtable.analyst.words import quoted
from hushtable.cleaning.step import Step
from hushtable.cleaning.texts import EXTRACT, FIND, LABEL, THEMES
from hushtable.texts.filling import MAX_ASKED_CHARS
from hushtable.texts.reader import NO, YES, one_line
from hushtable_methods.cells import MisfitError
from hushtable_methods.declaring import Arguments
from hushtable_models.requests import Model, Prompt, Request

LANE = "text request"
SENTIMENTS = ("Positive", "Negative", "Neutral")
MAX_SAMPLE_CHARS = 50
MAX_REPLY_TOKENS = 200
# What may follow the two columns. A person who says "label" may have named no categories, and
# one who says "themes" may have named them.
_ASKS = {
    "label": "categories | question | SENTIMENT | THEMES",
    "themes": "categories | THEMES",
    "extract": "field",
    "find": "question",
}
_GRAMMAR = r"""
start: "column: " ({columns}) "\nnew column: " NAME "\n" ({asks})
categories: "categories: [" "\"" SAID "\"" (", \"" SAID "\"")+ "]"
question: "yes or no: " /[^\n?]{{5,300}}\?/
field: "extract: " /[^\n]{{2,100}}/
NAME: /[^\s][^\n]{{0,39}}/
SENTIMENT: "sentiment"
THEMES: "themes" {counts}
SAID: PART & /[\p{{L}}\d<>£$€]([^",;]*[^" ,;:.?])?/
PART: %regex {parts}
"""


@cache
def _fixed() -> tuple[str, ...]:
    opening = files(__package__).joinpath("opening.txt").read_text("utf-8").strip()
    return tuple(re.split("\n(?:---|===)\n", opening))


def step_asked_for(
    model: Model, kind: str, request: str, samples: Mapping[str, str], stop: threading.Event
) -> Step:
    """Have the model word a request as a step.

    `samples` has a text of each column that it may be about.
    """
    request = " ".join(request.split())
    shown = (
        f"{quoted(n)} like {quoted(one_line(t, MAX_SAMPLE_CHARS))}" for n, t in samples.items()
    )
    message = f"Columns: {'; '.join(shown)}\n{kind.capitalize()}: {request}"
    prompt = Prompt(_fixed(), turns=(message,), lane=LANE)
    grammar = grammar_for(kind, request, list(samples))
    (reply,) = model.write(Request(prompt, ("",), MAX_REPLY_TOKENS, grammar), stop)
    said = re.fullmatch(r"column: (.*)\nnew column: (.*)\n([a-z ]+):? ?(.*)", reply.text.strip())
    column = said and next((name for name in samples if quoted(name) == said[1]), None)
    if not (said and column and reply.finished):
        raise MisfitError("Name the column, and say in fewer words what to look for in it.")
    method, arguments = _meant(kind, said[3], said[4].strip(), request)
    return Step(method, {"column": column, "name": said[2].strip(), **arguments})


def grammar_for(kind: str, request: str, columns: Sequence[str]) -> str:
    """The grammar of the model's reply.

    Categories, and a number of themes, can only be copied from the request.
    """
    counts = " | ".join(f'": {number}"' for number in set(re.findall(r"\b\d\d?\b", request)))
    return _GRAMMAR.format(
        columns=" | ".join(json.dumps(quoted(name), ensure_ascii=False) for name in columns),
        asks=_ASKS[kind],
        counts=f"({counts})?" if counts else "",
        parts=json.dumps({"substring_words": request}, ensure_ascii=False),
    )


def _meant(kind: str, ask: str, words: str, request: str) -> tuple[str, Arguments]:
    match ask:
        case "extract":
            return EXTRACT, {"field": words}
        case "themes":
            return THEMES, {"count": int(words or 0)}
        case "yes or no":
            return FIND if kind == "find" else LABEL, {"question": words}
        case "sentiment":
            return LABEL, {"categories": list(SENTIMENTS)}
    named = {each.casefold(): each[:1].upper() + each[1:] for each in re.findall('"(.*?)"', words)}
    # The request may say what its categories mean.
    guidance = request[:MAX_ASKED_CHARS]
    if named.keys() == {YES.casefold(), NO.casefold()}:
        return LABEL, {"question": guidance}
    return LABEL, {"categories": list(named.values()), "guidance": guidance}
