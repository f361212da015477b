"""Questions that need no table: today's date, a sum, or one of the caller's tools."""

import re
from collections.abc import Generator, Sequence
from dataclasses import replace

from hushtable.analyst.attempt import Desk
from hushtable.analyst.linking.numbers import find_numbers
from hushtable.analyst.linking.words import split, stems
from hushtable.analyst.prompting import script
from hushtable.analyst.steps import Action, Answer, Observation, Step
from hushtable.analyst.telling.figures import preview
from hushtable.analyst.tools import Tool
from hushtable_models.requests import Model, Prompt, Request

_ERRAND = re.compile(
    r"(?i)\d\s*([-+*/×÷^x]|plus|minus|times|multiplied by|divided by|(%|percent|per cent) of|to the power)\s*\W?\d"
    r"|\b(root|square) of \W?\d|\b(is half|a third|a quarter) of \W?\d|\d squared|\bwhat percent\w* of \W?\d"
    r"|\b(date|day|month|year|weekday)\b.*\b(is it|it is|are we in|will it be|was it)\b"
    r"|\btoday['’]?s date|\bcurrent (date|year|month)\W*$|\b(date|day)( is| was)? (today|tomorrow|yesterday)\W*$"
    r"|\bhow many (days|weeks) (are there |are left |is it )?(until|till|to go|since \d)"
    r"|\b(date|day)\b.*\d (days|weeks|months) (from (today|now)|ago)"
)
_ERRAND_WORDS = frozenset(stems(
    "date day week weekday month year today tomorrow yesterday now current ago until till left go "
    "plus minus times x multiplied divided power root square squared half third quarter percent "
    "calculate compute january february march april may june july august september october "
    "november december st nd rd th what which how much many is are was will be it s we in "
    "the a of to by from and there since per cent please tell me"
))  # fmt: skip
_IMPLIED = {0, 1, 2, 3, 4, 7, 0.5, 100}
_TASK = "Answer each question with one line of Python. Never work a figure out yourself."
_EXAMPLES = """```python
# Question: What is today's date?
answer = today

# Question: What is 12.5% of 1,480?
answer = 12.5 / 100 * 1480

# Question: What day of the week is it tomorrow?
answer = (today + pd.DateOffset(days=1)).day_name()

# Question: What is 310 divided by 4, plus 18?
answer = 310 / 4 + 18

# Question: How many days until 2 March 2031?
answer = (pd.Timestamp('2 March 2031') - today).days

# Question: What was the date 6 weeks ago?
answer = today - pd.DateOffset(weeks=6)

"""


def is_errand(question: str) -> bool:
    """Any other word, however common, may name a value in a table."""
    said = {word.stem for word in split(question) if word.plain.isalpha()}
    return bool(_ERRAND.search(question)) and said <= _ERRAND_WORDS


def run_errand(
    model: Model, desk: Desk, question: str, tools: Sequence[Tool] = ()
) -> Generator[Step, None, Answer]:
    definitions = "".join(f"{tool.definition}\n" for tool in tools)
    asked = f"{definitions}# Question: {script.one_line(question)}\n"
    prompt = Prompt(script.SYSTEM, _TASK, _EXAMPLES, (asked,), lane="errands")
    opening = f"answer = {tools[0].name}(" if len(tools) == 1 else "answer ="
    for steps in (1, 2):
        code = model.write(Request(prompt, (opening,), 100, r"\n"), desk.stop)[0].text.strip()
        yield Action(code)
        outcome = desk.run(code)
        yield Observation(outcome.error or preview(outcome.value), failed=bool(outcome.error))
        if not outcome.error:
            shown = preview(outcome.value)
            answer = Answer(
                question, "answered", f"The answer is {shown}.", outcome.value,
                shown if isinstance(outcome.value, str | int | float) else None,
                f"Worked out without your tables, as {code.removeprefix('answer = ')}.",
                code=code, steps=steps,
            )  # fmt: skip
            doubt = _doubt(question, code, tools)
            return replace(answer, status="unsure", doubt=doubt) if doubt else answer
        prompt = script.observed(prompt, code, "Error", outcome.error)
    return Answer(
        question, "failed", f"I could not work that out. {outcome.error}", code=code, steps=2
    )


def _doubt(question: str, code: str, tools: Sequence[Tool]) -> str | None:
    """The model may copy figures, and never make one."""
    asked = {abs(number.value) for number in find_numbers(question)}
    asked |= {float(n) for n in re.findall(r"(?<![\d.,])\d+(?![\d.,]\d)", question)}
    written = {float(n) for n in re.findall(r"(?<![\w.])\d+(?:\.\d+)?", code)}
    if made_up := written - asked - {number / 100 for number in asked} - _IMPLIED:
        return f"I chose the number {min(made_up):g} myself."
    if left := [n for n in asked - _IMPLIED if not {n, n / 100} & written]:
        return f"{left[0]:g} was not taken into account."
    unused = tools and not any(f"{tool.name}(" in code for tool in tools)
    return f"I did not use {tools[0].name}." if unused else None
