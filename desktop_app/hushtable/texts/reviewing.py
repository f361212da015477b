"""What was read in a column, to be looked over and put right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd
from msgspec import structs

from hushtable.cleaning.step import Step
from hushtable.cleaning.texts import LABEL
from hushtable.texts.reader import MAX_QUOTED_CHARS, one_line
from hushtable_methods.cells import MisfitError, counting, joined
from hushtable_methods.texts.labels import Giver, bare_texts, text_fingerprint

# A label that is less sure than this is marked for a look.
UNSURE_BELOW = 0.7
MAX_TOLD_CATEGORIES = 12


@dataclass(frozen=True)
class Entry:
    """A text that stands in so many `rows`, and its `result`: a category, or a part of it."""

    text: str
    rows: int
    result: str
    giver: Giver = "model"
    sureness: float = 1

    @property
    def is_unsure(self) -> bool:
        return self.sureness < UNSURE_BELOW


@dataclass(frozen=True)
class Review:
    """The texts that have been read, in the order of the rows, and how many have not."""

    entries: Sequence[Entry]
    unread: int

    @property
    def by_result(self) -> dict[str, list[Entry]]:
        """The largest group first, and in each the surest text."""
        groups: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda entry: -entry.sureness):
            groups.setdefault(entry.result, []).append(entry)
        return dict(sorted(groups.items(), key=lambda group: -rows_of(group[1])))

    @property
    def tally(self) -> str:
        """Each category with its count, and a text that has it."""
        return " ".join(
            f"{result}: {counting(rows_of(group), 'row')}, such as “{one_line(group[0].text, MAX_QUOTED_CHARS)}”."
            for result, group in list(self.by_result.items())[:MAX_TOLD_CATEGORIES]
        )

    @property
    def origin(self) -> str:
        """A sentence on who gave the labels, and how many want a look."""
        ways = {
            "model": "read by the model",
            "group": "grouped by meaning",
            "likeness": "labelled by their likeness to those",
            "person": "set by you",
        }
        counts = {way: sum(entry.giver == by for entry in self.entries) for by, way in ways.items()}
        parts = joined(f"{count:,} {way}" for way, count in counts.items() if count)
        unsure = sum(entry.is_unsure for entry in self.entries)
        doubt = f" {unsure:,} {'is' if unsure == 1 else 'are'} unsure." if unsure else ""
        return f"{counting(len(self.entries), 'different text')}: {parts}.{doubt}"

    def with_result(self, text: str, result: str) -> "Review":
        given = (
            Entry(text, e.rows, result, "person") if e.text == text else e for e in self.entries
        )
        return replace(self, entries=list(given))

    def with_category_renamed(self, old: str, new: str) -> "Review":
        named = (replace(e, result=new) if e.result == old else e for e in self.entries)
        return replace(self, entries=list(named))


def rows_of(entries: Sequence[Entry]) -> int:
    return sum(entry.rows for entry in entries)


def review_of(step: Step, frame: pd.DataFrame) -> Review:
    if (column := step.arguments.get("column")) not in frame.columns:
        return Review((), 0)
    counts = bare_texts(frame[column]).value_counts(sort=False)
    labels, spans = step.arguments.get("labels", {}), step.arguments.get("spans", {})
    entries = []
    for text, rows in zip(counts.index, counts.tolist(), strict=True):
        if (key := text_fingerprint(text)) in labels:
            entries.append(Entry(text, rows, *labels[key]))
        elif key in spans:
            entries.append(Entry(text, rows, text[slice(*spans[key])]))
    return Review(entries, len(counts) - len(entries))


def asks_the_same(step: Step, other: Step) -> bool:
    """Whether what was read for one holds for the other."""
    asking = ("column", "categories", "question", "guidance", "field", "count")
    return all((step.arguments.get(n) or None) == (other.arguments.get(n) or None) for n in asking)


def unread(step: Step) -> Step:
    """The step without what the model read. The categories that the person set stay."""
    arguments = {
        name: its for name, its in step.arguments.items() if name not in ("labels", "spans")
    }
    if step.method == LABEL and step.arguments.get("categories"):
        labels = step.arguments.get("labels", {}).items()
        arguments["labels"] = {key: label for key, label in labels if label[1] == "person"}
    return structs.replace(step, arguments=arguments)


def with_result(step: Step, text: str, result: str) -> Step:
    """The step with the person's own result for one text.

    Raises `MisfitError` for a field that is no part of its text.
    """
    key, arguments = text_fingerprint(text), dict(step.arguments)
    if "spans" not in arguments:
        arguments["labels"] = arguments["labels"] | {key: (result, "person", 1.0)}
    elif (start := text.find(result)) >= 0:
        arguments["spans"] = arguments["spans"] | {key: (start, start + len(result))}
    else:
        raise MisfitError(f"“{result}” is not in that text. Copy a part of it, or leave it empty.")
    return structs.replace(step, arguments=arguments)


def with_category_renamed(step: Step, old: str, new: str) -> Step:
    """Rename one of a step's categories. To give it the name of another merges the two."""
    categories = dict.fromkeys(
        new if each == old else each for each in step.arguments["categories"]
    )
    labels = {
        key: (new if category == old else category, giver, sureness)
        for key, (category, giver, sureness) in step.arguments["labels"].items()
    }
    return structs.replace(
        step, arguments=step.arguments | {"categories": [*categories], "labels": labels}
    )
