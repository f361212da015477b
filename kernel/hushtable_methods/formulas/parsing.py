"""From a formula's text to a tree. Python's parser does the work, once the signs are its own."""

import ast
import re

from hushtable_methods.cells import MisfitError

MAX_FORMULA_CHARS = 4_000
FORMULA_TOKEN = re.compile(
    r"""\[(?P<column>(?:[^\]]|\]\])+)\]
    |(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*')
    |(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?)
    |(?P<word>[^\W\d]\w*)
    |(?P<sign><>|[<>=!]=?|\*\*|[-+*/^&(),;])
    |(?P<stray>\S)""",
    re.VERBOSE,
)
_SIGNS = {"=": "==", "<>": "!=", "^": "**", ";": ","}
_BETWEEN = ("AND", "OR", "IN")


def bracketed(column: str) -> str:
    return f"[{column.replace(']', ']]')}]"


def literal(value: object) -> str:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return str(value) if is_number else '"' + str(value).replace('"', '""') + '"'


def unquoted(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0])


def parsed(formula: str) -> ast.expr:
    """Parse a formula. A column is a call of `column`, and a function has its name in capitals."""
    if len(formula) > MAX_FORMULA_CHARS:
        raise MisfitError(f"A formula may have up to {MAX_FORMULA_CHARS:,} characters.")
    parts: list[str] = []
    for token in FORMULA_TOKEN.finditer(formula.strip().removeprefix("=")):
        after_value = bool(parts) and parts[-1].endswith(")")
        parts.append(_in_python(token, after_value))
    try:
        return ast.parse(" ".join(parts), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise MisfitError(
            "The formula is not complete. Check its brackets, commas and quotes."
        ) from error


def _in_python(token: re.Match[str], after_value: bool) -> str:
    """Every value ends with a bracket, which tells the word AND from the function."""
    text = token[token.lastgroup or 0]
    match token.lastgroup:
        case "column":
            return f"column({text.replace(']]', ']')!r})"
        case "text":
            return f"({unquoted(text)!r})"
        case "number":
            return f"({float(text.rstrip('%')) / (100 if text.endswith('%') else 1)!r})"
        case "sign":
            return _SIGNS.get(text, text)
        case "word" if text.upper() in ("TRUE", "FALSE"):
            return f"({text.capitalize()})"
        case "word" if text.upper() == "NOT" or (after_value and text.upper() in _BETWEEN):
            return text.lower()
        case "word" if text.upper() == "IN":
            return "in"
        case "word" if token.string[token.end() :].lstrip().startswith("("):
            return text.upper()
        case "word":
            return f"column({text!r})"
    raise MisfitError(
        f"The formula has a stray {text}. Write columns as [Name], and text in quotes."
    )
