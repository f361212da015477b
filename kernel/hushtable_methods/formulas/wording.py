"""A formula in words, as far as that makes it easier to read."""

import re

from hushtable_methods.formulas.parsing import FORMULA_TOKEN, unquoted

MAX_SPOKEN_CHARS = 200
_SPOKEN = {
    "=": "is", "==": "is", "<>": "is not", "!=": "is not", ">": "is more than",
    "<": "is less than", ">=": "is at least", "<=": "is at most", "*": "×", "/": "÷", "-": "−",
}  # fmt: skip
_COLUMN = r"(\[[^\]]+\])"
_TEXT = r"""("[^"]*"|'[^']*')"""
_PHRASES = {
    rf"NOT ?\(?ISBLANK\({_COLUMN}\)\)?$": r"\1 is not empty",
    rf"ISBLANK\({_COLUMN}\)": r"\1 is empty",
    rf"NOT CONTAINS\({_COLUMN}, *{_TEXT}\)": r"\1 does not contain \2",
    rf"CONTAINS\({_COLUMN}, *{_TEXT}\)": r"\1 contains \2",
    rf"STARTSWITH\({_COLUMN}, *{_TEXT}\)": r"\1 starts with \2",
    rf"ENDSWITH\({_COLUMN}, *{_TEXT}\)": r"\1 ends with \2",
    rf"{_COLUMN} (?i:in) \(([^()]*)\)": r"\1 is one of \2",
}


def spoken(formula: str) -> str:
    formula = formula.strip().removeprefix("=")
    for pattern, phrase in _PHRASES.items():
        formula = re.sub(pattern, phrase, formula)
    text = " ".join(FORMULA_TOKEN.sub(_token_in_words, formula).split())
    return text if len(text) <= MAX_SPOKEN_CHARS else f"{text[:MAX_SPOKEN_CHARS]}…"


def _token_in_words(token: re.Match[str]) -> str:
    text = token[token.lastgroup or 0]
    match token.lastgroup:
        case "column":
            return text.replace("]]", "]")
        case "text":
            return f"“{unquoted(text)}”"
        case "sign" if text in _SPOKEN:
            return _SPOKEN[text] if text == "-" else f" {_SPOKEN[text]} "
        case "word" if text in ("AND", "OR") and token.string[token.end() :].startswith(" "):
            return text.lower()
    return text
