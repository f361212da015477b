"""The step that takes out of a table what identifies people."""

import base64
import hmac
import math
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import pandas as pd

from hushtable_methods.cells import (
    Cells,
    MisfitError,
    as_text,
    counting,
    joined,
    kind_of,
    per_value,
    remarked,
)
from hushtable_methods.declaring import step
from hushtable_methods.parameters import Found, Role
from hushtable_methods.texts.everyday import NEVER_NAMES
from hushtable_methods.texts.scrubbing import SPOKEN_WORD, Scrubber
from hushtable_methods.texts.shapes import squashed

Content = Literal[
    "name", "email", "phone", "address", "postcode", "identity number", "bank account",
    "card number", "birth date", "link", "reference", "free text", "other",
]  # fmt: skip
Treatment = Literal["keep", "drop", "code", "mask", "coarsen"]
# What each column holds, and what is done to it.
ColumnPlan = dict[str, tuple[Content, Treatment]]

Treatments = Annotated[
    Mapping[str, tuple[Content, Treatment]] | None, Role("record", ColumnPlan), Found
]
CodeKey = Annotated[str, Role("record", str), Found]
WordList = Annotated[Sequence[str], Role("record", list[str]), Found]

MIN_KEY_CHARS = 16
CODE_CHARS = 12
MAX_SCRUBBED_TEXTS = 200_000
# A shorter value, met inside a text, is as likely to be something else.
MIN_KNOWN_CHARS = 4
_GROUPED_FOR_THE_EYE = ("phone", "postcode", "identity number", "bank account", "card number")
_DISTRICT = r"^\s*([A-Za-z]{1,2}\d[A-Za-z\d]?(?= ?\d)|\w{1,3})"
NO_GUARANTEE = (
    "This does not make people impossible to recognise: a rare mix of details, or a story told "
    "in a text, can still point to someone, and a name may have been missed. Read it before you share it."
)


@step("Anonymise", "Privacy", "Take out what identifies people")
def anonymise(
    table: pd.DataFrame,
    plan: Treatments = None,
    key: CodeKey = "",
    names: WordList = (),
    ordinary: WordList = (),
) -> pd.DataFrame:
    """Each column is kept, dropped, replaced by codes, masked or made coarser."""
    if len(key) < MIN_KEY_CHARS:
        raise MisfitError(f"The key for the codes needs at least {MIN_KEY_CHARS} characters.")
    planned = {name: plan[name] for name in table.columns if plan and name in plan}
    scrubber = _scrubber_for(table, planned, names, ordinary)
    treated = {
        name: _treated(table[name], content, treatment, key, scrubber)
        for name, (content, treatment) in planned.items()
        if treatment != "drop"
    }
    if not treated:
        raise MisfitError("That would leave no column.")
    after = pd.DataFrame(treated)
    # Nobody has looked at these, and they may hold anything.
    unseen = [name for name in table.columns if name not in planned]
    telling = [
        name
        for name, (content, treatment) in planned.items()
        if treatment in ("keep", "coarsen") and content != "free text"
    ]
    return remarked(
        after,
        f"Left out, as new since this step was made: {joined(unseen)}." if unseen else None,
        _uniqueness(after[telling]) if telling else None,
        NO_GUARANTEE,
    )


def _treated(
    cells: Cells, content: Content, treatment: Treatment, key: str, scrubber: Scrubber
) -> Cells:
    if treatment == "keep":
        return cells
    if treatment == "coarsen":
        return _coarser(cells, content)

    def changed(text: str) -> str:
        if treatment == "code":
            return _code_for(_spelt(text, content), key)
        return scrubber.scrubbed(text) if content == "free text" else _masked(text, content)

    if content == "free text" and cells.nunique() > MAX_SCRUBBED_TEXTS:
        raise MisfitError(
            f"Up to {MAX_SCRUBBED_TEXTS:,} different texts can be searched, and “{cells.name}” has more. Drop it, or keep fewer rows."
        )
    return per_value(as_text(cells), lambda each: each.map(changed).astype("str"))


def _spelt(text: str, content: Content) -> str:
    """Alike for all ways of writing one thing. An email's marks tell people apart, as do 1-23 and 12-3."""
    if "@" in text:
        return text.strip().casefold()
    parts = [text] if content in _GROUPED_FOR_THE_EYE else re.split(r"(?<=\d)[\W_]+(?=\d)", text)
    return "-".join(map(squashed, parts)).lstrip("0")


def _code_for(text: str, key: str) -> str:
    """Without the key, nobody can try a list of names to see which gives a code."""
    digest = hmac.digest(key.encode(), text.encode(errors="replace"), "sha256")
    return f"ID-{base64.b32encode(digest)[:CODE_CHARS].decode()}"


def _masked(text: str, content: Content) -> str:
    digits = re.sub(r"\D", "", text)
    is_long = len(digits) >= 10 and content in ("card number", "bank account", "phone")
    return f"•••• {digits[-4:]}" if is_long else f"[{content}]"


def _coarser(cells: Cells, content: Content) -> Cells:
    """A date gives its year, a postcode its district, and a number its band."""
    if content == "postcode":
        return as_text(cells).str.extract(_DISTRICT)[0]
    match kind_of(cells):
        case "date":
            return pd.Series(cells.dt.year, dtype="Int64")
        case "number" if cells.nunique() > 1:
            width = 10 ** math.floor(math.log10(float(cells.max() - cells.min()) / 2))
            lows = cells.astype("float64") // width * width
            bands = {low: f"{low:,.10g} to {low + width:,.10g}" for low in lows.dropna().unique()}
            return pd.Series(lows.map(bands), dtype="str")
        case "number":
            return cells
    if content == "birth date":
        return as_text(cells).str.extract(r"\b((?:19|20)\d\d)\b")[0].astype("Int64")
    raise MisfitError(f"“{cells.name}” holds no dates, numbers or postcodes to make coarser.")


def _scrubber_for(
    table: pd.DataFrame, plan: ColumnPlan, names: Sequence[str], ordinary: Sequence[str]
) -> Scrubber:
    """What is taken out of a column is also taken out of the texts."""
    known, parts = dict[str, str](), set[str]()
    if ("free text", "mask") not in plan.values():
        return Scrubber(known, parts, parts)
    for name, (content, treatment) in plan.items():
        if treatment == "keep" or content in ("free text", "other", "birth date"):
            continue
        values = list(as_text(table[name]).dropna().unique())
        if content == "name":
            words = [SPOKEN_WORD.findall(value) for value in values]
            parts |= {word.lower() for each in words for word in each if len(word) > 1}
            values = [value for value, each in zip(values, words, strict=True) if len(each) > 1]
        elif content == "address":
            values += [re.split(r"[,\n]", value)[0] for value in values]
        known |= {each: content for each in map(squashed, values) if len(each) >= MIN_KNOWN_CHARS}
    return Scrubber(known, set(names), {*ordinary, *NEVER_NAMES} - parts, parts - set(ordinary))


def _uniqueness(telling: pd.DataFrame) -> str:
    alone = int((~telling.duplicated(keep=False)).sum())
    return (
        f"{alone:,} of {counting(len(telling), 'row')} can still be told from all others "
        f"by {joined(telling.columns)}."
    )
