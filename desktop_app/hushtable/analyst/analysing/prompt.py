"""The chat in which the model fills in an analysis."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import groupby

from hushtable.analyst.analysing.coding import columns_offered
from hushtable.analyst.analysis_call import Call
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.view import View
from hushtable.analyst.prompting.chat import NEW_DATA
from hushtable.analyst.prompting.profile import sample
from hushtable.analyst.steps import Answer
from hushtable.analyst.words import quoted
from hushtable.sources.profile import Column
from hushtable_methods.analyses import ANALYSES
from hushtable_methods.analyses.period_labels import months_in
from hushtable_methods.declaring import Analysis
from hushtable_models.requests import Prompt

LANE = "analysis"
USUAL_TABLE = "rentals"
TABLE_CHARS = 900
FEW_VALUES = 4
MAX_NOTES = 3
MAX_TEXT_CHARS = 400


def examples_of(method: Analysis) -> dict[str, Call]:
    return {
        request: Call(
            method.name,
            given.get("table", USUAL_TABLE),
            {n: v for n, v in given.items() if n != "table"},
        )
        for request, given in method.examples.items()
    }


@cache
def fixed() -> tuple[str, ...]:
    """The opening of the prompt, which is the same for all methods.

    Only a few prompts are kept on disk, and each takes long to read.
    """
    instructions, tables = (
        files(__package__).joinpath("opening.txt").read_text("utf-8").split("\n---\n")
    )
    examples = (each for method in ANALYSES.values() for each in examples_of(method).items())
    first, *rest = (text for request, call in examples for text in (request, call.written))
    return (instructions, f"{tables}\n{first}", *rest)


def analysis_prompt(views: Mapping[str, View], facts: Facts, last: Answer | None) -> Prompt:
    """The prompt that asks the model for a call.

    `last` is shown as a turn of its own, since the request may only say what is to differ.
    """
    about = NEW_DATA + "".join(f"Table {name}: {_columns(view)}\n" for name, view in views.items())
    notes = "".join(f"Note: {note[:MAX_TEXT_CHARS]}\n" for note in facts.notes[:MAX_NOTES])
    before = (last.question[:MAX_TEXT_CHARS], last.reply) if last and last.reply else ()
    return Prompt(fixed(), f"{about}\n", (*before, notes + facts.question), LANE)


def _columns(view: View) -> str:
    parts = []
    for are_periods, run in groupby(columns_offered(view), lambda c: bool(months_in(c.name))):
        columns = list(run)
        if are_periods and len(columns) > 2:
            parts.append(f"{quoted(columns[0].name)} to {quoted(columns[-1].name)} numbers")
        else:
            parts += (f"{quoted(column.name)} {_holding(column)}" for column in columns)
    text = ", ".join(parts)
    return text if len(text) <= TABLE_CHARS else text[:TABLE_CHARS].rpartition(", ")[0] + ", ..."


def _holding(column: Column) -> str:
    if column.type == "boolean":
        return "('Yes', 'No')"
    if column.type == "text" and column.distinct <= FEW_VALUES:
        return f"({', '.join(sample(value) for value, _ in column.common)})"
    return "id" if column.is_id else column.type
