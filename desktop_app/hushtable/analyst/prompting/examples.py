"""Worked examples, which are data: some always shown, and the nearest of the rest by embedding."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from hushtable.analyst.facts.choosing import Embed
from hushtable.analyst.words import blanked, stems

EXAMPLE_DATE = "Day"
EXAMPLE_TABLES = frozenset({"rentals", "boats"})
_TABLE = re.compile(r"\b(rentals|boats)\b(?=\[|\.\w|, '|\))")


@dataclass(frozen=True)
class Example:
    message: str
    reply: str

    @property
    def needs_two_tables(self) -> bool:
        return "boats" in _TABLE.findall(self.message.rpartition("Question: ")[0] + self.reply)

    def for_one_table(self) -> "Example":
        """With `df` for its table, unless it needs two."""
        if len(set(_TABLE.findall(self.reply))) > 1:
            return self
        hints, mark, question = self.message.rpartition("Question: ")
        return Example(_TABLE.sub("df", hints) + mark + question, _TABLE.sub("df", self.reply))


def read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8").strip()


@cache
def examples_in(name: str) -> tuple[Example, ...]:
    return parsed(read(name))


def instructions_and_examples(name: str) -> tuple[str, tuple[Example, ...]]:
    instructions, _, rest = read(name).partition("\n===\n")
    return instructions, parsed(rest)


def parsed(text: str) -> tuple[Example, ...]:
    """A line `===` parts two examples, and a line `---` a message from its reply."""
    return tuple(Example(*part.split("\n---\n")) for part in text.split("\n===\n"))


def as_turns(shown: Iterable[Example]) -> list[str]:
    return [text for example in shown for text in (example.message, example.reply)]


def nearest(question: str, plan: str, own_words: Collection[str], embed: Embed) -> list[Example]:
    """All of them, nearest first; none without an embedding model.

    A question says mostly what it is about, and the model's `plan` what kind of work it takes.
    `own_words`, the stems of the data's names and values, are blanked on both sides for that reason.
    """
    bank = examples_in("examples.txt")
    vectors = embed([_blanked(question, plan, own_words), *_blanked_bank()])
    order = np.argsort(-(np.array(vectors[1:]) @ vectors[0])) if vectors else ()
    return [bank[place] for place in order]


@cache
def example_names() -> frozenset[str]:
    """The columns and values of the examples' tables."""
    replies = " ".join(each.reply for each in examples_in("examples.txt"))
    return frozenset(re.findall(r"'([A-Z][a-z][\w ]*)'", replies))


@cache
def _blanked_bank() -> list[str]:
    bank, own = examples_in("examples.txt"), set(stems(" ".join([*example_names(), "rental"])))
    return [_blanked(each.message, each.reply.partition("\n")[0], own) for each in bank]


def _blanked(question: str, plan: str, own_words: Collection[str]) -> str:
    text = f"{question.removeprefix('Question: ')[:400]} {plan.rpartition('type: ')[2]}"
    return blanked(text, own_words)
