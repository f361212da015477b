"""Change how the last chart looks, as a message asks. No figure is worked out again."""

import ast
import json
import re
from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any, get_args

from hushtable.analyst.attempt import Desk
from hushtable.analyst.charting import with_chart
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.steps import Answer, Thought, Update
from hushtable.charts.arranging import arrange
from hushtable.charts.look import COLOURS, MAX_TITLE_CHARS, Look, Sort
from hushtable.charts.numbers import CURRENCIES, FIGURE, MAX_DECIMALS, Scale
from hushtable.charts.spec import Chart, ChartError, capitalised
from hushtable.charts.styling import colourable, target_from, with_look
from hushtable_models.catalogue import Budget
from hushtable_models.requests import Model, Prompt, Request

LANE = "look"
MAX_CHARS = 400
MAX_TOKENS = 96
_TITLES = ("title", "x_title", "y_title")
_OF_NUMBERS = {"numbers": "scale", "decimals": "decimals", "currency": "currency"}


def restyle(
    model: Model, budget: Budget, desk: Desk, facts: Facts, last: Answer
) -> Generator[Update, None, Answer | None]:
    """The last answer again, with its chart in the new look. None if the message asks for no look."""
    if not (chart := last.chart):
        return None
    message = " ".join(facts.question.replace("\\", " ").split())[:MAX_CHARS]
    text = files(__package__).joinpath("restyling.txt").read_text("utf-8").strip()
    prompt = Prompt(tuple(re.split("\n(?:---|===)\n", text)), "", (f"Request: {message}",), LANE)
    grammar = look_grammar(message, colourable(chart, arrange(chart)), list(chart.columns))
    yield Thought("Changing how the chart looks.")
    (reply,) = model.write(Request(prompt, max_tokens=MAX_TOKENS, grammar=grammar), desk.stop)
    # Held to the grammar, a model that wants something else still writes some look, but an unlikely one.
    if budget.finds_unlikely(reply.logprob):
        return None
    wishes = _wishes(reply.text)
    # To colour by a column is to split the figures by it.
    if "colour" in wishes and wishes["colour"] not in COLOURS:
        return None
    try:
        look = _changed(chart, wishes)
    except ChartError as error:
        return Answer(facts.question, "declined", str(error))
    if look == chart.look:
        return None
    answer = with_chart(last, with_look(chart, look))
    return replace(answer, question=facts.question, follows="follow-up", revised=None, steps=1)


def restyled_from(answer: Answer, earlier: Sequence[Answer]) -> Answer | None:
    """The earlier answer whose very figures this one shows, if it is only that in a new look."""
    data = answer.chart and answer.chart.data
    return next((each for each in earlier if each.chart and each.chart.data is data), None)


def look_grammar(message: str, names: Sequence[str], columns: Sequence[str] = ()) -> str:
    """A grammar for a `look(...)` call.

    Titles, targets and names come from the message, so that none is copied from an example.
    """
    words = [_escaped(word) for word in re.findall(r"[^\s\"“”]+", message)]
    # A title may end before the mark that follows its last word.
    runs = [
        f'RUN_{n}: {_any([word.rstrip(".,;:!?") or word])}i | {_any([word])}i (" " RUN_{n + 1})?'
        for n, word in enumerate(map(_unquoted, words))
    ]
    starts = " | ".join(f"RUN_{n}" for n in range(len(words) + 1))
    said = [name for name in names if name.casefold() in message.casefold()]
    splits = [f"{_texts([name])}i" for name in columns if name.casefold() in message.casefold()]
    figures = [found[0] for found in FIGURE.finditer(message)]
    wishes = [
        f'({_any(_TITLES)}) "=\'" ({starts})? "\'"',
        f'"sort=" ({_texts(get_args(Sort))})',
        f'"colour=" ({" | ".join(["COLOUR", *splits])})',
        '"labels=" ("True" | "False")',
        f'"target=" ({_any(["None", *map(_quoted, figures)])})',
        f'"numbers=" ({_texts(get_args(Scale))})',
        f'"decimals=" /[0-{MAX_DECIMALS}]/',
        f'"currency=" ({_texts(CURRENCIES)})',
    ]
    rules = [*runs, f'RUN_{len(words)}: "a" & "b"', f"COLOUR: {_texts(COLOURS)}"]
    if said:
        rules.append(f'PAIR: ({_texts(said)}) ": " COLOUR')
        wishes.append('"colours={" PAIR (", " PAIR)* "}"')
    rules.append(f"WISH: {' | '.join(wishes)}")
    return "\n".join(["start: LOOK", 'LOOK: "look(" (WISH (", " WISH)*)? ")"', *rules])


def _wishes(reply: str) -> dict[str, Any]:
    """The arguments of the model's `look(...)` call. Empty if the reply was cut short."""
    try:
        call = ast.parse(reply.strip(), mode="eval").body
        named = call.keywords if isinstance(call, ast.Call) else []
        return {str(each.arg): ast.literal_eval(each.value) for each in named}
    except (SyntaxError, ValueError):
        return {}


def _changed(chart: Chart, wishes: dict[str, Any]) -> Look:
    look = chart.look
    if wishes.get("sort") and not chart.spec.can_be_sorted:
        raise ChartError(
            "This chart runs in an order of its own. Ask for bars, which can be sorted."
        )
    changes: dict[str, Any] = {
        name: wishes[name] for name in ("sort", "colour", "labels") if name in wishes
    }
    for name in wishes.keys() & _TITLES:
        changes[name] = capitalised(wishes[name][:MAX_TITLE_CHARS])
    if "target" in wishes:
        changes["target"] = target_from(wishes["target"] or "", chart)
    colours = dict(look.colours) | wishes.get("colours", {})
    numbers = {own: wishes[name] for name, own in _OF_NUMBERS.items() if name in wishes}
    return replace(
        look, **changes, colours=tuple(colours.items()), numbers=replace(look.numbers, **numbers)
    )


def _unquoted(word: str) -> str:
    """A word without the single quotation marks that may stand round a title."""
    return re.sub(r"^(\\'|‘)|(\\'|’)(?=[.,;:!?]*$)", "", word) or word


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("'", "\\'")


def _quoted(text: str) -> str:
    return f"'{_escaped(text)}'"


def _texts(choices: Iterable[str]) -> str:
    return _any(map(_quoted, choices))


def _any(choices: Iterable[str]) -> str:
    return " | ".join(json.dumps(choice, ensure_ascii=False) for choice in choices)
