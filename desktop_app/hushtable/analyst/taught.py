"""What a person has taught the app about one workspace. It is saved there, and nowhere else."""

import ast
from typing import Literal

from msgspec import Struct, structs


class Definition(Struct, frozen=True):
    """A word, as the `sentence` defined it. `code` is one pandas expression over the `table`.

    For a filter it is true or false for each row. For a figure it is a number for each row, and for
    a calendar rule the year that each row falls in. A figure that is not `per_row` is one number
    for the whole table, such as a ratio of two totals.
    """

    word: str
    sentence: str
    kind: Literal["filter", "figure", "calendar"]
    table: str
    code: str
    per_row: bool = True

    def __post_init__(self) -> None:
        try:
            ast.parse(self.code, mode="eval")
        except SyntaxError as error:
            raise ValueError("a definition is one expression") from error


class Lesson(Struct, frozen=True):
    """An answer that was corrected, chosen from two, or ticked as right."""

    question: str
    code: str
    reading: str = ""


class Taught(Struct, frozen=True):
    definitions: tuple[Definition, ...] = ()
    lessons: tuple[Lesson, ...] = ()

    def with_definition(self, new: Definition) -> "Taught":
        """It takes the place of an earlier one of the same word."""
        kept = (old for old in self.definitions if old.word.casefold() != new.word.casefold())
        return structs.replace(self, definitions=(*kept, new))

    def with_lesson(self, new: Lesson) -> "Taught":
        """It takes the place of an earlier one for the same question."""
        kept = (old for old in self.lessons if old.question != new.question)
        return structs.replace(self, lessons=(*kept, new))
