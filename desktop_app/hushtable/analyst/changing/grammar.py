"""The form of a reply: calls made from the methods' declarations and the real columns, or pandas."""

import json
from collections.abc import Iterable, Sequence

from hushtable.analyst.changing.calls import OFFERED
from hushtable.analyst.words import quoted
from hushtable.sources.source import Source
from hushtable_methods.declaring import Method
from hushtable_methods.formulas.functions import FUNCTIONS
from hushtable_methods.formulas.parsing import bracketed
from hushtable_methods.parameters import Parameter

MAX_COLUMNS = 300
MAX_NESTING = 5
_COMMON = r"""
start: REPLY
CALLS: FIRST_CALL ("\n" LATER_CALL){0,3}
CODE: "df" /[ .\[][^`]*/
TEXT: /'([^'\n\\]|\\[^\n]){0,80}'/
NAME: /'[^'\n\\]{1,60}'/
NUMBER: /-?[0-9]{1,15}(\.[0-9]{1,12})?/
VALUE: TEXT | NUMBER
FIGURE: NAME ": " NUMBER
FIGURES: "{" FIGURE (", " FIGURE){0,19} "}"
CONSTANT: /[0-9]{1,15}(\.[0-9]{1,12})?%?/ | /'[^'"\n\\]{0,80}'/ | "TRUE" | "FALSE" | "TODAY()"
SIGN: / ?([-+*\/^&=<>]|<>|[<>=!]=) ?/ | " AND " | " OR "
AMONG: " NOT"? " IN (" "-"? CONSTANT (/, ?/ "-"? CONSTANT)* ")"
LATER_FIELD: /\[[^\]"\n\\]{1,60}\]/ | FIRST_FIELD
"""
_RULES = {
    "name": "NAME",
    "text": "TEXT",
    "value": "VALUE",
    "number": "NUMBER",
    "figures": "FIGURES",
}
# No text matches this.
_NOTHING = '("a" & "b")'


def change_grammar(table: Source, others: Sequence[Source], or_pandas: bool = True) -> str:
    """The grammar of a reply that changes this table.

    A later call may name a column that an earlier one makes, so only the first is held.
    """
    own = [column.name for column in table.profile.columns[:MAX_COLUMNS]]
    theirs = {c.name: None for other in others for c in other.profile.columns[:MAX_COLUMNS]}
    methods = [
        m for m in OFFERED if others or all(p.kind != "table" for p in m.parameters.values())
    ]
    fields = (json.dumps(bracketed(name), ensure_ascii=False)[1:-1] for name in own)
    rules = {
        "REPLY": "CALLS | CODE" if or_pandas else "CALLS",
        "FIRST_COLUMN": _any_of(map(quoted, own)),
        "LATER_COLUMN": "NAME | FIRST_COLUMN",
        "FIRST_FIELD": _any_of([*fields, *filter(str.isidentifier, own)]),
        "OTHER_COLUMN": _any_of(map(quoted, theirs)),
        "TABLE": _any_of(quoted(other.name) for other in others),
        "OPENING": _any_of(f"{name}(" for name in ("", "NOT", *FUNCTIONS)),
    }
    for turn in ("FIRST", "LATER"):
        rules |= _formula(turn) | {f"{turn}_CALL": " | ".join(_call(m, turn) for m in methods)}
    return _COMMON + "".join(f"{name}: {rule}\n" for name, rule in rules.items())


def _formula(turn: str) -> dict[str, str]:
    """A rule for each depth of brackets, since a small model does not count them."""
    rules, inner = {}, _NOTHING
    for depth in range(MAX_NESTING + 1):
        part, whole = f"{turn}_PART_{depth}", f"{turn}_DEPTH_{depth}"
        bracket = f'OPENING {inner} (/, ?/ {inner})* ")"'
        rules[part] = f'("NOT " | "-")? ({turn}_FIELD | CONSTANT | {bracket}) AMONG?'
        rules[whole], inner = f"{part} (SIGN {part})*", whole
    return rules | {f"{turn}_FORMULA": f'"\\"" {inner} "\\""'}


def _call(method: Method, turn: str) -> str:
    """Arguments come in their declared order, and those with a default may be left out."""
    asked = [each for each in method.parameters.values() if not each.found]
    arguments = [f'"{each.name}=" {_argument(each, turn)}' for each in asked]
    later = [
        f'", " {argument}' if each.required else f'(", " {argument})?'
        for each, argument in zip(asked, arguments, strict=True)
    ]
    if asked[0].required:
        return f'"{method.name}(" {arguments[0]} {" ".join(later[1:])} ")"'
    firsts = (f"{each} {' '.join(later[place:])}" for place, each in enumerate(arguments, 1))
    return f'"{method.name}(" ({" | ".join(firsts)})? ")"'


def _argument(parameter: Parameter, turn: str) -> str:
    rules = _RULES | {
        "column": f"{turn}_COLUMN",
        "other column": "OTHER_COLUMN",
        "table": "TABLE",
        "formula": f"{turn}_FORMULA",
        "condition": f"{turn}_FORMULA",
        "flag": '("True" | "False")',
        "choice": _any_of(map(quoted, parameter.choices)),
    }
    one = rules[parameter.kind]
    return f'"[" {one} (", " {one})* "]"' if parameter.many else one


def _any_of(texts: Iterable[str]) -> str:
    choices = [json.dumps(text, ensure_ascii=False) for text in texts]
    return f"({' | '.join(choices)})" if choices else _NOTHING
