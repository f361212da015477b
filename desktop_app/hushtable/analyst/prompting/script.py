"""The prompt is one Python script, most stable part first. The program writes all its headings."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from hushtable.analyst.guidance import Guidance
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.words import name_words
from hushtable.analyst.prompting import examples
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.prompting.profile import describe_tables, first_rows, quoted
from hushtable.analyst.prompting.question import column_kinds, linked_question
from hushtable.sources.source import Source
from hushtable_models.requests import Prompt, Request, Slot

MAX_OBSERVATION_CHARS = 600
DRAFTS = 6
SYSTEM = "You are a careful data analyst who answers questions with pandas."
_TASK = (
    "Answer each question with pandas code. Names in backticks are ready-made boolean masks on df."
)
_FREE_TASK = (
    "Answer the last question with Python. pd, np, today and the tables exist; you may import "
    "scipy and sklearn. Think in one line, then write code that sets `answer`. Lines after a "
    "question were prepared for you: use them if they fit. To look at the data first, end with "
    "print(...) and you will be shown the output. Never type a figure that code can work out. "
    "If the tables cannot tell, set answer = None."
)
_BOATS = """```python
# Table df, with the columns:
# 'Boat' text: 'Seagull', ...
# 'Harbour' text: 'Oslo', 'Bergen'
# 'Type' text: 'Kayak', 'Canoe'
# 'Skipper' text: 'Maria', ...
# 'Day' date
# 'Hours' number
# 'Fare' number
# 'Crew' number
# 'Insured' boolean

"""
_FREE_EXAMPLES = """# Question: What did kayaks bring in last month?
kayaks = df['Type'] == 'Kayak'
# Thought: Add up Fare over last month's kayak rentals.
last_month = df['Day'].dt.to_period('M') == today.to_period('M') - 1
answer = df[kayaks & last_month]['Fare'].sum()

# Question: Which harbour is busiest?
# Thought: Count the rentals of each harbour and take the largest.
answer = df['Harbour'].value_counts().idxmax()

# Question: Did any rental last over 9 hours?
# Thought: Compare Hours with 9.
answer = (df['Hours'] > 9).any()

# Question: How many boats are named after a bird?
# Thought: I need to see the names first.
print(df['Boat'].unique())
# Output: ['Seagull', 'Aurora', 'Puffin']
# Thought: Seagull and Puffin are birds.
answer = df[df['Boat'].isin(['Seagull', 'Puffin'])]['Boat'].nunique()

# Question: Who built the boats?
# Thought: No column names a builder.
answer = None

# Question: List the 3 boats with the highest fares.
# Thought: Take the 3 largest by Fare and give their names.
answer = df.nlargest(3, 'Fare')['Boat'].tolist()

"""
_TOOL_EXAMPLE = """def in_minutes(hours: float) -> float:
    'Turn hours into minutes.'

# Question: What is the average 'Hours' of `kayak` in minutes?
answer = in_minutes(df[kayak]['Hours'].mean())

"""
_BEFORE_COLUMN = (
    r"(?:df|\])\[\[?'|groupby\(\[?'|groupby\(\['[^']*', '|n(?:larg|small)est\(\d+, '|idxm(?:ax|in)\(\), '"
    r"|(?:groupby|nlargest|nsmallest|sort_values)\([^()]*\)\[\[?'|sort_values\((?:by=)?'"
)
END_OF_ACTION = r"\n(?=# (?:Question|Output|Error|Table)|```)|(?m:^print\(.*\)\n)(?=# Thought)"


def table_prompt(sources: Sequence[Source], guidance: Guidance, sample_rows: int) -> Prompt:
    """The part that can be read before there is a question."""
    profile = describe_tables(sources, guidance.profile_chars)
    profile += first_rows(sources, sample_rows, guidance.profile_chars)
    if guidance.close:
        return Prompt(SYSTEM, _TASK, _fixed_examples(), (profile,))
    return Prompt(SYSTEM, _FREE_TASK, _BOATS + _FREE_EXAMPLES, (profile,))


def extended(prompt: Prompt, *sections: str, lane: str = "main") -> Prompt:
    return Prompt(prompt.system, prompt.user, prompt.fixed, (*prompt.sections, *sections), lane)


def question_prompt(tables: Prompt, brief: Brief, guidance: Guidance, skip: int = 0) -> Prompt:
    """`skip` passes over that many of the nearest examples, for a fresh attempt."""
    notes = "".join(f"# Note: {one_line(note)}\n" for note in brief.notes)
    tools = "".join(f"{tool.definition}\n" for tool in brief.tools)
    if not guidance.close:
        earlier = "".join(f"{_free_question(before)}{code}\n\n" for before, code in brief.earlier)
        return extended(tables, tools + earlier + notes + _free_question(brief))
    question = linked_question(brief)
    near = examples.nearest(question, column_kinds(brief), brief.asked.form)[skip:]
    count = 1 if brief.earlier else guidance.examples
    earlier = "".join(
        f"# Question: {linked_question(before)}\n{code}\n\n" for before, code in brief.earlier[-1:]
    )
    # A small model shuns a column that it has not been told of.
    added = [quoted(o.name) for o in brief.offers if o.kind == "column" and not o.is_date_part]
    notes += f"# df also has the columns {', '.join(added)}.\n" * bool(added)
    worked = _worked(reversed(near[:count])) + earlier
    worked += f"{_TOOL_EXAMPLE}{tools}" * bool(tools)
    lead = notes + "\n" * bool(notes) + worked if brief.asked.names else worked + notes
    return extended(tables, f"{lead}# Question: {question}\n")


def observed(prompt: Prompt, code: str, heading: str, text: str) -> Prompt:
    lines = text[:MAX_OBSERVATION_CHARS].strip().replace("\n", "\n# ")
    return extended(prompt, f"{code}\n# {heading}: {lines}\n")


def code_request(
    prompt: Prompt, brief: Brief, guidance: Guidance, openings: Sequence[str] = ()
) -> Request:
    if not guidance.close:
        return Request(
            prompt, tuple(openings) or ("# Thought:",), guidance.max_tokens, END_OF_ACTION
        )
    if brief.asked.form == "named values":
        return Request(
            prompt,
            tuple(openings) or (_first_line(brief),),
            3 * guidance.max_tokens,
            r"\n(?=\n|#|```|print)",
            (column_slot(brief.column_names),),
        )
    return Request(
        prompt,
        tuple(openings) or ("answer =" + "".join(f" {tool.name}(" for tool in brief.tools[:1]),),
        guidance.max_tokens,
        r"\n",
        (column_slot(_useful_columns(brief)), *(() if openings else _row_slots(brief))),
        _drafts(brief),
    )


def _drafts(brief: Brief) -> tuple[str, ...]:
    """What the model is likely to write. They save time, and have no say in what it does write."""
    question, kinds = linked_question(brief), column_kinds(brief)
    near = examples.nearest(question, kinds, brief.asked.form)[:DRAFTS]
    return tuple(f"{examples.adapted(example, question, kinds)}\n" for example in near)


def _useful_columns(brief: Brief) -> list[str]:
    """Where there is a Member, its Member ID only tempts the model to make one up."""
    linked = {name for link in brief.links for name in (link.name, *link.rivals) if link.strong}
    things = {tuple(name_words(name)) for name in brief.column_names}
    return [
        name
        for name in brief.column_names
        if name in linked
        or not (name_words(name)[-1:] == ["id"] and tuple(name_words(name)[:-1]) in things)
    ]


def _first_line(brief: Brief) -> str:
    """Asked for several values, a small model skips the steps before them unless it is started."""
    measures = [link for link in brief.named if link.column.profile.is_measure]
    figures = [quoted(link.name) for link in [m for m in measures if m.strong] or measures]
    split = len(brief.named) > len(measures) and brief.asked.has("high", "low", "extreme")
    if not figures or split or brief.conditions or brief.asked.has("missing"):
        return ""
    if len(figures) == 1:
        return f"x = df[{figures[0]}].dropna()\n"
    return f"rows = df[[{', '.join(figures)}]].dropna()\n"


def _row_slots(brief: Brief) -> tuple[Slot, ...]:
    """Left alone, a small model often writes a filter of its own, and a wrong one.

    Only its first reply is held to these: the other candidates are free to refuse them.
    """
    choices = tuple(f"[{rows}" for rows in brief.selections)
    if not choices:
        return ()
    ranks = brief.asked.has("high", "low", "extreme")
    return (
        Slot(r"answer = (?:abs|len)?\(*df", (*choices, *["."] * ranks), given=True),
        Slot(r"answer = df\.loc\[df", choices, given=True),
    )


def column_slot(names: Iterable[str]) -> Slot:
    return Slot(_BEFORE_COLUMN, tuple(quoted(name)[1:] for name in names))


def one_line(text: str) -> str:
    return " ".join(text.split())


def split_thought(text: str) -> tuple[str, str]:
    """A reply's opening thought, and its code."""
    found = re.match(r"# Thought:(.*)\n?", text)
    return (found[1].strip(), text[found.end() :].strip()) if found else ("", text.strip())


def _free_question(brief: Brief) -> str:
    lines = "".join(offer.line for offer in brief.offers)
    return f"# Question: {one_line(brief.question)}\n{brief.view.setup}{lines}"


def _worked(chosen: Iterable[Example]) -> str:
    return "".join(f"# Question: {example.question}\n{example.code}\n\n" for example in chosen)


@cache
def _fixed_examples() -> str:
    return _BOATS + _worked(example for example in examples.bank() if example.fixed)
