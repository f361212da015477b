"""Find what is the same under another spelling: values in a column, and headings of two tables."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from hushtable_methods.cells import Cells, as_text, kind_of

# Slips of the pen are looked for among the commonest values only, since that compares each pair.
MAX_COMPARED_VALUES = 5_000
MAX_RIVALS = 100
COMPARED_CELLS = 2_000
LEAST_HEADING_SCORE = 0.75
# A mark at the end of a word, as in A+ or C#, may be all that tells two values apart.
_WORDS = re.compile(r"[-+]?\d+(?:[.,]\d+)*|[^\W\d_]+(?:[-+#]+(?!\w))?|[<>=%$£€]")


def spelling_groups(counts: Mapping[str, int], at_most: float = 0.5) -> dict[str, str]:
    """Each stray spelling, with the commonest of its group. No value is invented.

    Letter case, spaces, accents and punctuation never count. A slip of the pen or a contraction
    does not either, if it is `at_most` this share as common as the value that it is taken for.
    """
    alike: dict[str, list[str]] = defaultdict(list)
    for value in sorted(counts, key=lambda value: (-counts[value], not value.istitle(), value)):
        alike[_fingerprint(value)].append(value)
    totals = {key: sum(counts[value] for value in values) for key, values in alike.items()}
    words = {key: _words_in(values[0]) for key, values in alike.items()}
    # A slip keeps the first letter and all the figures, so few pairs need comparing.
    rivals: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for key in sorted(alike, key=lambda key: -totals[key])[:MAX_COMPARED_VALUES]:
        commoner = rivals[key[:1], *re.findall(r"\d+", key)]
        usual = (other for other in commoner[:MAX_RIVALS] if totals[key] <= at_most * totals[other])
        if found := next((other for other in usual if _is_slip(words[key], words[other])), None):
            alike[found] += alike.pop(key)
        else:
            commoner.append(key)
    return {stray: usual for usual, *strays in alike.values() for stray in strays}


def _words_in(value: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", value.casefold().replace("&", " and "))
    # Only Latin accents: in other scripts such marks make another word.
    return _WORDS.findall(re.sub("(?<=[a-z])[\u0300-\u036f]+", "", letters))


def _fingerprint(value: str) -> str:
    if any(ord(letter) > 0x24F and not letter.isspace() for letter in value):
        return " ".join(value.casefold().split())
    words = _words_in(value)
    return "".join(f"({word})" if word[-1].isdigit() else word for word in words) or value


def _is_slip(ours: list[str], theirs: list[str]) -> bool:
    if len(ours) != len(theirs):
        return _is_misspelt("".join(ours), "".join(theirs), most=1)
    differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
    if len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    return _is_misspelt(short, long, most=2) or (len(ours) > 1 and _is_contraction(short, long))


def _is_misspelt(one: str, other: str, most: int) -> bool:
    length = max(len(one), len(other))
    if length < 5 or one[:1] != other[:1] or not (one + other).isalpha():
        return False
    return OSA.distance(one, other) <= (most if length >= 10 else 1)


def _is_contraction(short: str, long: str) -> bool:
    """As Rd is of Road, and Dept of Department."""
    letters = iter(long)
    ends = short.isalpha() and (short[0], short[-1]) == (long[0], long[-1])
    return ends and 2 <= len(short) <= min(4, len(long) - 2) and all(c in letters for c in short)


def matching_headings(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, str]:
    """Their headings that we lack, each with the one of ours that means the same."""
    spare, stray = (
        {name: _Sample(table[name]) for name in table.columns.difference(other.columns)[:200]}
        for table, other in ((ours, theirs), (theirs, ours))
    )
    scored = [(b.score(a), their, our) for our, a in spare.items() for their, b in stray.items()]
    matched: dict[str, str] = {}
    for score, their, our in sorted(scored, reverse=True):
        if score >= LEAST_HEADING_SCORE and their not in matched and our not in matched.values():
            matched[their] = our
    return matched


class _Sample:
    def __init__(self, cells: Cells) -> None:
        texts = as_text(cells.dropna()[:COMPARED_CELLS]).str.lower()
        self.words, self.kind = _words_in(str(cells.name)), kind_of(cells)
        self.values = set(texts)
        # SO17 and SO940 are written alike.
        self.forms = {re.sub(r"\d+", "9", text) for text in self.values}

    def score(self, other: "_Sample") -> float:
        """From the names, the values that both hold, and how those are written."""
        if "".join(self.words) == "".join(other.words):
            return 3
        if self.kind != other.kind:
            return 0
        names = fuzz.token_set_ratio(" ".join(self.words), " ".join(other.words)) / 100
        pairs = (sorted((a, b), key=len) for a in self.words for b in other.words)
        shortened = any(_is_contraction(a, b) or (b.startswith(a) and len(a) > 2) for a, b in pairs)
        shared = len(self.values & other.values) / max(1, min(len(self.values), len(other.values)))
        forms = len(self.forms & other.forms) / max(1, len(self.forms | other.forms))
        # Any two columns of small numbers, or of dates, share values and are written alike.
        weight = 1 if self.kind == "text" else 0.35
        return max(names, 0.6 * shortened) ** 2 + weight * (shared + 0.8 * forms)
