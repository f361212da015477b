"""What a person has taught the app about one workspace. It is saved there, and nowhere else."""

import ast
import re
from collections.abc import Collection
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


class Link(Struct, frozen=True):
    """How two tables match, as in a `Key`. With no `pointer`, they are kept apart."""

    child: str
    parent: str
    pointer: str | None = None
    label: str | None = None


class Taught(Struct, frozen=True):
    """Definitions, confirmed answers and links between tables. Each change gives a new value.

    `apart` names the files that are not to be stacked with others of their shape.
    """

    definitions: tuple[Definition, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    links: tuple[Link, ...] = ()
    apart: tuple[str, ...] = ()

    def with_definition(self, new: Definition) -> "Taught":
        """Add a definition, in the place of any earlier one of the same word."""
        for old in self.definitions:
            if old.word.casefold() == new.word.casefold():
                return self.redefining(old.word, new)
        return structs.replace(self, definitions=(*self.definitions, new))

    def with_lesson(self, new: Lesson) -> "Taught":
        """Add a lesson, in the place of any earlier one for the same question."""
        kept = (old for old in self.lessons if old.question != new.question)
        return structs.replace(self, lessons=(*kept, new))

    def without_lesson(self, question: str) -> "Taught":
        kept = (old for old in self.lessons if old.question != question)
        return structs.replace(self, lessons=tuple(kept))

    def without_definition(self, word: str) -> "Taught":
        """Remove a definition, and the lessons whose code holds its meaning."""
        return structs.replace(
            self,
            definitions=tuple(old for old in self.definitions if old.word != word),
            lessons=tuple(old for old in self.lessons if f"[{word!r}] = " not in old.code),
        )

    def redefining(self, word: str, new: Definition) -> "Taught":
        """Replace the definition of `word` where it stands, since later ones may build on it."""
        if all(old.word != word for old in self.definitions):
            return self.with_definition(new)
        others = (d for d in self.definitions if d.word == word or d.word != new.word)
        definitions = tuple(new if old.word == word else old for old in others)
        return structs.replace(self.without_definition(word), definitions=definitions)

    def with_link(self, new: Link) -> "Taught":
        """Set how two tables match, and drop the lessons whose code holds the old match."""
        ends = {new.child, new.parent}
        kept = (old for old in self.links if {old.child, old.parent} != ends)
        join = re.compile(rf"\.merge\(({'|'.join(map(re.escape, ends))})\b")
        lessons = (old for old in self.lessons if not join.search(old.code))
        return structs.replace(self, links=(*kept, new), lessons=tuple(lessons))

    def with_apart(self, names: Collection[str], among: Collection[str]) -> "Taught":
        """Keep only `names` apart of the files `among`, and drop the lessons that stack those."""
        apart = (*(name for name in self.apart if name not in among), *names)
        if set(apart) == set(self.apart):
            return self
        stacked = [f"{name!r}: {name}" for name in among]
        lessons = (old for old in self.lessons if not any(part in old.code for part in stacked))
        return structs.replace(self, apart=apart, lessons=tuple(lessons))
