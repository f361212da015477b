"""The form of a reply: a plan and pandas, or one of a few calls. `actions.py` reads it.

At first, columns in pandas are left free. Held to real ones, a model that wants a column which is not
there would take the nearest, and an error that says what is missing would become a wrong figure.
"""

import calendar
import json
from collections.abc import Collection, Iterable, Sequence
from typing import get_args

from hushtable.analyst.actions import COUNT_NAMES, PROSE, AnswerType
from hushtable.analyst.knowing.view import View
from hushtable.analyst.prompting.examples import EXAMPLE_TABLES, example_names
from hushtable.analyst.words import quoted
from hushtable.charts.spec import Aggregate, Period

MAX_COLUMNS = 300
MAX_VALUES = 12
_REPLIES = r"""
start: REPLY
PLAN: ". Plan: " (/[^\n]+/ & ~(/.*/ FOREIGN /.*/)) "\n"
CALL: /(answer = )?(chart|missing|cannot|describe|search_documents|define|change|undo)\(/ /(?s:.*)/
COPIED: /(?s:.*[^a-zA-Z_'])?/ FOREIGN_TABLE /(?s:.*)/
CODE: (/[a-zA-Z_(][^`]*/ & ~CALL & ~COPIED & ~(/(?s:.*)/ PROSE /(?s:.*)/)) PROSE?
TEXT: /"[^"\n\\]{1,120}"/
REFUSAL: TEXT ", nearest=" TEXT ")"
MISSING: "missing(" REFUSAL
DEFINE: "definition.\ndefine('" /[^'\n\\]{1,60}/ "', " (/[^\n=][^\n]*/ & ~COPIED & ~/starts.*/ | STARTS)
"""
_HELD = r"""
HELD_CODE: (/[^'"`#]/ | /"[^"\n]*"/ | /'([^A-Z'\n][^'\n]*)?'/ | KNOWN)+ & CODE
"""
# Several results are one to a line, under plain names, and nothing comes after them. A name is
# written as "no sign of ASCII but - and _", since \w is too costly for the grammar's engine.
_PROCEDURE = r"""
RESULTS: "answer = {\n" (/    '[^\x00-\x1f!-,.\/:-@\[-^`{-~]+': [^\n`]+\n/)+ "}"
STEPS: CODE & ~/(?s:.*)answer = \{[\s'"](?s:.*)/
PROCEDURE: STEPS | (STEPS "\n")? RESULTS
"""
# No text matches this.
_NOTHING = '("a" & "b")'
_TYPES = " | ".join(map(json.dumps, get_args(AnswerType)))
_ABSENT = '"not in the data.\\n" MISSING'
_FREQUENCIES = ("D", "W", "M", "Q", "Y", "ME", "MS", "QE", "YE")


def reply_grammar(
    views: Sequence[View], has_documents: bool, texts: Collection[str] = (), held: bool = False
) -> str:
    """The examples' names are kept out of the plan, unless the data or `texts` have them too.

    If `held`, any name that starts with a capital must be one of `texts`, a column or a value.
    That is for a prompt with worked examples beside the question.
    """
    known = _known(views, texts)
    rules, code = _common_rules(views, known), "CODE"
    if held:
        rules += f"{_HELD}KNOWN: {_one_of(sorted(t for t in known if t[:1].isupper()))}\n"
        code = "HELD_CODE"
    replies = [
        f"({_TYPES}) PLAN ({code} | MISSING)",
        _ABSENT,
        '"no question.\\ncannot(" REFUSAL',
    ]
    if views:
        rules += _chart_rules(views)
        tables = " | ".join(json.dumps(view.name, ensure_ascii=False) for view in views)
        replies += [
            f'"chart" (".\\n" CHART | PLAN ("answer = "? CHART | {code}))',
            '"overview of the files.\\ndescribe()"',
            f'"change to the table.\\nchange(" ({tables}) ")"',
            '"undo.\\nundo()"',
            "DEFINE",
        ]
    if has_documents:
        replies.append('"quotation.\\nsearch_documents()"')
    return f'{rules}REPLY: "# Answer type: " ({" | ".join(replies)})\n'


def procedure_grammar(views: Sequence[View], texts: Collection[str] = ()) -> str:
    """For a stated procedure. Left free, a small model copies the signs around a result's name."""
    rules = _common_rules(views, _known(views, texts)) + _PROCEDURE
    return f'{rules}REPLY: "# Answer type: " (({_TYPES}) PLAN (PROCEDURE | MISSING) | {_ABSENT})\n'


def idea_grammar(view: View, across: Collection[str]) -> str:
    """A bar chart of one of these columns, with nothing more to it."""
    numbers = [column.name for column in view.own if column.is_measure]
    figure = f'(", y=" {_one_of(numbers)} ", aggregate=" {_one_of(["sum", "mean"])})?'
    opening = json.dumps(f"# Answer type: chart.\nchart({view.name}, 'bar', x=", ensure_ascii=False)
    return f'start: IDEA\nIDEA: {opening} {_one_of(across)} {figure if numbers else ""} ")"'


def _known(views: Sequence[View], texts: Collection[str]) -> set[str]:
    columns = [column for view in views for column in list(view.columns.values())[:MAX_COLUMNS]]
    values = (str(v) for c in columns if c.distinct <= MAX_VALUES for v, _ in c.common)
    return {*texts, *values, *_FREQUENCIES, *(column.name for column in columns)}


def _common_rules(views: Sequence[View], known: Collection[str]) -> str:
    everything = " ".join(known)
    # A short name also stands inside other words.
    names = (name for name in sorted(example_names()) if len(name) > 3 and name not in everything)
    own = {name for view in views for name in (view.name, *(s.name for s in view.sources))}
    foreign = " | ".join(map(json.dumps, names)) or _NOTHING
    in_use = " ".join([everything, *own]).lower()
    tables = " | ".join(_barred(name, in_use) for name in sorted(EXAMPLE_TABLES - own))
    starts = f'"starts=" {_one_of(calendar.month_name[1:])} ")"'
    rules = {
        "FOREIGN": foreign,
        "FOREIGN_TABLE": tables or _NOTHING,
        "STARTS": starts,
        "PROSE": f"/{PROSE}/",
    }
    return _REPLIES + "".join(f"{name}: {rule}\n" for name, rule in rules.items())


def _barred(table: str, in_use: str) -> str:
    """Stopped only at the bracket, a model goes on to `rentals_grouped`, or stops at `rental`.

    So the word is barred outright, unless the data or the question may need it in a text or a name.
    """
    free = (word for word in (table.removesuffix("s"), table) if word not in in_use)
    return next(map(json.dumps, free), json.dumps(table) + r" /[\[.]/")


def _chart_rules(views: Sequence[View]) -> str:
    """A model that is kept from the part or the column that it wants invents another.

    So parts come in any order, and a chart may be split by any name. `charting.py` says if it cannot be.
    """
    settings = [
        f'"period=" {_one_of(get_args(Period))}',
        '"top=" /-?[1-9][0-9]?/',
        '("trend=" | "stacked=") ("True" | "False")',
        '"title=" PHRASE',
        '"target=" /-?[0-9]{1,15}(\\.[0-9]{1,6})?/',
        # These change nothing, since bars are sorted and bins chosen anyway.
        '("sort=" | "bins=") /[\\w\'-]{1,20}/',
    ]
    return (
        f"CHART: {' | '.join(map(_chart, views))}\n"
        f"SETTING: {' | '.join(settings)}\n"
        'PHRASE: "\'" /[^\'\\n\\\\]{1,100}/ "\'"\n'
        'WHERE: ", where=" (/[^\\n]+/ & ~/.*chart\\(.*/)\n'
    )


def _chart(view: View) -> str:
    columns = list(view.columns.values())[:MAX_COLUMNS]
    names = _one_of(column.name for column in columns)
    numbers = _one_of(c.name for c in columns if c.type in ("number", "boolean"))
    parts = [
        f'"y=" ({numbers} | {_one_of(COUNT_NAMES)} | {names} ", aggregate=" {_one_of(["count", "nunique"])})',
        f'"aggregate=" {_one_of(get_args(Aggregate))}',
        f'("color=" | "facet=") ({names} | PHRASE)',
        f'"line=" {numbers}',
        "SETTING",
    ]
    marks = [
        f'{_one_of(["bar", "line", "area", "pie", "heatmap", "histogram"])} ", x=" {names}',
        f'{_one_of(["scatter", "box"])} ", x=" {names} ", y=" {numbers}',
    ]
    opening = json.dumps(f"chart({view.name}, ", ensure_ascii=False)
    return f'{opening} ({" | ".join(marks)}) (", " ({" | ".join(parts)})){{0,7}} WHERE? ")"'


def _one_of(names: Iterable[str]) -> str:
    """The rule for any one of these names, in quotes."""
    choices = [json.dumps(quoted(name), ensure_ascii=False) for name in names]
    return f"({' | '.join(choices)})" if choices else _NOTHING
