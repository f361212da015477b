"""A table as the model is offered it: with its parents' columns, and those that it implies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from hushtable.sources.profile import Column
from hushtable.sources.source import Source


@dataclass(frozen=True)
class Extra:
    """A column that `lines` add to a view, when code uses it.

    One lent by a `parent` has the name `own_name` there, and is reached by the column `through`.
    One that a column's cells imply has that column's `own_name`, and `about` tells the model of it.
    So has one that `counts_rows` of another table, which point at that column.
    One that `reads_text` has the number in cells such as "12 kg".
    """

    column: Column
    lines: tuple[str, ...]
    parent: Source | None = None
    own_name: str = ""
    through: str = ""
    about: str = "number"
    counts_rows: bool = False
    reads_text: bool = False


@dataclass(frozen=True, eq=False)
class View:
    """A table that code can name: a source, a stack of files, or two versions side by side.

    `sources` hold its rows. `setup` makes it, unless it is simply a source under its own name.

    In a stack of files, `file_column` says which one a row is from.
    """

    name: str
    sources: tuple[Source, ...]
    rows: int
    own: tuple[Column, ...]
    setup: str = ""
    remark: str = ""
    file_column: str | None = None
    find_extras: Callable[["View"], tuple[Extra, ...]] | None = None

    @cached_property
    def extras(self) -> tuple[Extra, ...]:
        """The columns that it can be given.

        Found when first needed: among many tables, most are never asked about.
        """
        return self.find_extras(self) if self.find_extras else ()

    @property
    def columns(self) -> dict[str, Column]:
        return {c.name: c for c in (*self.own, *(extra.column for extra in self.extras))}

    def settled_by(self, key: str) -> set[str]:
        """The columns that have one value in all the rows that agree in `key`."""
        if any(column.name == key and column.unique for column in self.own):
            return set(self.columns)
        parents = {extra.parent for extra in self.extras if extra.through == key}
        return {extra.column.name for extra in self.extras if extra.parent in parents}

    @property
    def parents(self) -> list[Source]:
        return list(dict.fromkeys(extra.parent for extra in self.extras if extra.parent))
