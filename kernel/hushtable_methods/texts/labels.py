"""Steps that add a column from what was read in each text.

A text is known by its fingerprint, so a step holds no copy of the column, and fits any file in
which the text comes again.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import pandas as pd

from hushtable_methods.cells import (
    Cells,
    check_free,
    counting,
    per_value,
    remarked,
    with_columns,
    without_blanks,
)
from hushtable_methods.declaring import step
from hushtable_methods.parameters import (
    Flag,
    Found,
    Name,
    Number,
    Role,
    SeenValues,
    Text,
    TextColumn,
)

# Who gave a label: the person, the model, a group of like texts, or likeness to those three.
Giver = Literal["person", "model", "group", "likeness"]
# A category, its giver, and how sure that was, from 0 to 1.
TextLabel = tuple[str, Giver, float]
# Where a field starts and ends in its text. A text without it has an empty one.
TextSpan = tuple[int, int]

TextLabels = Annotated[Mapping[str, TextLabel] | None, Role("record", dict[str, TextLabel]), Found]
Spans = Annotated[Mapping[str, TextSpan] | None, Role("record", dict[str, TextSpan]), Found]
Categories = Annotated[Sequence[str], Role("value", list[str])]
# A step's words cut a `Text` short, and a question must be shown whole.
Question = Name
LabelColumn = Annotated[Name, "New column"]
EveryText = Annotated[Flag, "Have the model read every text"]


def text_fingerprint(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def bare_texts(cells: Cells) -> Cells:
    """Texts as they are read: with no spaces around them, and empty if that leaves nothing."""
    return without_blanks(cells.astype("str").str.strip())


@step(
    "Label each row",
    "Free text",
    "Label {column}< as {categories}>< by asking “{question}”>, in {name}",
)
def label_rows(
    table: pd.DataFrame,
    column: TextColumn,
    name: LabelColumn = "Label",
    categories: Categories = (),
    question: Annotated[Question, "Or a question for Yes or No"] = "",
    guidance: Annotated[Text, "What the model should know (optional)"] = "",
    every: EveryText = False,
    labels: TextLabels = None,
) -> pd.DataFrame:
    """The model gives each text one of your categories, or answers a question with Yes or No."""
    return _with_labels(table, column, name, labels)


@step("Find themes", "Free text", "Sort {column} into themes, in {name}")
def find_themes(
    table: pd.DataFrame,
    column: TextColumn,
    name: LabelColumn = "Theme",
    count: Annotated[Number, "How many themes"] = 0,
    categories: SeenValues = (),
    labels: TextLabels = None,
) -> pd.DataFrame:
    """Texts of like meaning are grouped, and the model names each group."""
    return _with_labels(table, column, name, labels)


@step(
    "Find by meaning",
    "Free text",
    "Find rows by asking “{question}” of {column}, and mark them in {name}",
)
def find_rows(
    table: pd.DataFrame,
    column: TextColumn,
    question: Question,
    name: LabelColumn = "Found",
    every: EveryText = False,
    labels: TextLabels = None,
) -> pd.DataFrame:
    """Marks the rows whose text gets a Yes to your question, whatever words it uses."""
    return _with_labels(table, column, name, labels)


@step("Extract a field", "Free text", "Extract {field} from {column}, into {name}")
def extract_field(
    table: pd.DataFrame,
    column: TextColumn,
    field: Annotated[Text, "What to extract"],
    name: LabelColumn = "Extracted",
    spans: Spans = None,
) -> pd.DataFrame:
    """The model points at a part of each text, such as an amount or a product. It writes nothing."""

    def part_of(text: str) -> str | None:
        span = (spans or {}).get(text_fingerprint(text))
        return text[span[0] : span[1]] if span else None

    parts = per_value(bare_texts(table[column]), lambda each: each.map(part_of).astype("str"))
    return _with_read_column(table, column, name, parts)


def _with_labels(
    table: pd.DataFrame, column: str, name: str, labels: Mapping[str, TextLabel] | None
) -> pd.DataFrame:
    def category_of(text: str) -> str | None:
        label = (labels or {}).get(text_fingerprint(text))
        return label[0] if label else None

    given = per_value(bare_texts(table[column]), lambda each: each.map(category_of).astype("str"))
    return _with_read_column(table, column, name, given)


def _with_read_column(table: pd.DataFrame, column: str, name: str, read: Cells) -> pd.DataFrame:
    """`read` is missing where the text has not been read, and blank where it gave nothing."""
    check_free([name], table.columns)
    unread = int((read.isna() & bare_texts(table[column]).notna()).sum())
    return remarked(
        with_columns(table, {name: without_blanks(read)}, after=column),
        f"{name} is empty in {counting(unread, 'row')} that the model has not read yet. "
        "Edit the step to have them read."
        if unread
        else None,
    )
