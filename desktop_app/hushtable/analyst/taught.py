"""What a person has taught the app about one workspace. It is saved there, and nowhere else."""

from typing import Literal

from msgspec import Struct


class Definition(Struct, frozen=True):
    """A word, as the `sentence` defined it. `code` is one pandas expression over the `table`.

    For a filter it is true or false for each row. For a figure it is a number for each row, and for
    a calendar rule the period that each row falls in.
    """

    word: str
    sentence: str
    kind: Literal["filter", "figure", "calendar"]
    table: str
    code: str


class Lesson(Struct, frozen=True):
    """An answer that was corrected, chosen from two, or ticked as right."""

    question: str
    code: str
    reading: str = ""


class Taught(Struct, frozen=True):
    definitions: tuple[Definition, ...] = ()
    lessons: tuple[Lesson, ...] = ()
