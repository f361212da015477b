"""What kind a message is, put to the model as a question of its own.

Among example turns that mostly compute, a small model computes: it takes a definition, or an order
to change a table, for a question. Asked nothing else, it tells them apart.
"""

import json
import re
import threading
from typing import Literal, get_args

from hushtable.analyst.prompting.examples import read
from hushtable_models.requests import Model, Prompt, Request

Kind = Literal["question", "follow-up", "correction", "definition", "year rule", "change", "remark"]

MAX_CHARS = 400
# How a reply must begin, for the kinds that are no question.
OPENINGS: dict[Kind, str] = {
    "definition": "# Answer type: definition.\n",
    "year rule": "# Answer type: definition.\ndefine('financial year', starts",
    "change": "# Answer type: change to the table.\n",
}
_GRAMMAR = f"start: {' | '.join(map(json.dumps, get_args(Kind)))}"


def kind_of(model: Model, message: str, before: str | None, stop: threading.Event) -> Kind:
    """`before` is the last question, if it has an answer that could be built on."""
    lines = [f"Before: {before[-MAX_CHARS:]}"] if before else []
    lines.append(f"Message: {message[:MAX_CHARS]}")
    fixed = tuple(re.split("\n(?:---|===)\n", read("kinds.txt")))
    prompt = Prompt(fixed, turns=("\n".join(lines),), lane="kind")
    (reply,) = model.write(Request(prompt, max_tokens=8, grammar=_GRAMMAR), stop)
    return next((kind for kind in get_args(Kind) if kind == reply.text), "question")
