"""What linking finds: columns that words stand for, and ready lines of code."""

from dataclasses import dataclass
from typing import Literal

from hushtable.analyst.linking.words import Places
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

STRONG = 0.7


@dataclass(frozen=True)
class ViewColumn:
    """A column of the frame that a question is put to. `name` is what it is called there.

    One that the view itself adds has no `sources`; its profile lists all its values.
    """

    name: str
    profile: Column
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class ColumnLink:
    """`strength` is 1 for a column's whole name. `rivals` fit the same words nearly as well."""

    column: ViewColumn
    places: Places
    strength: float
    rivals: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def strong(self) -> bool:
        return self.strength >= STRONG


@dataclass(frozen=True)
class Offer:
    """A line of code that the model may build on or leave: a named condition, or a new column.

    Leaving out a `required` one is a fault. `said` is how the person put it. The model reads its
    name instead of the words at `places`; those that it `covers` are explained, and stay.
    """

    kind: Literal["value", "period", "condition", "column"]
    name: str
    code: str
    said: str
    columns: tuple[str, ...]
    places: Places = frozenset()
    values: tuple[str, ...] = ()
    required: bool = True
    covers: Places = frozenset()

    @property
    def is_date_part(self) -> bool:
        return self.kind == "column" and self.code.startswith("df[") and "].dt." in self.code

    @property
    def line(self) -> str:
        target = f"df[{self.name!r}]" if self.kind == "column" else self.name
        return f"{target} = {self.code}\n"
