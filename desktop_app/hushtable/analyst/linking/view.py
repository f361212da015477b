"""The one frame, `df`, that a question is put to: a small model joins badly."""

from dataclasses import dataclass

from hushtable.analyst.linking.links import Offer, ViewColumn
from hushtable.analyst.linking.words import SYNONYMS, Places, name_words, stem
from hushtable.sources.source import RemoteTable, Source

PEOPLE = SYNONYMS["staff"] | SYNONYMS["client"]


@dataclass(frozen=True)
class View:
    """`setup` is the code that makes `df`; `places` are the words that named its tables.

    `consulted` tables are not in `df`, but an offer looks things up in them. `rivals` fit the
    question as well as the tables that were chosen.
    """

    tables: tuple[Source, ...]
    columns: tuple[ViewColumn, ...]
    setup: str = ""
    places: Places = frozenset()
    offers: tuple[Offer, ...] = ()
    consulted: tuple[Source, ...] = ()
    rivals: tuple[Source, ...] = ()

    @property
    def sources(self) -> tuple[Source, ...]:
        return (*self.tables, *self.consulted)

    @property
    def is_remote(self) -> bool:
        return all(isinstance(table, RemoteTable) for table in self.sources)

    def column(self, name: str) -> ViewColumn | None:
        return next((column for column in self.columns if column.name == name), None)

    def repeats(self, column: ViewColumn) -> bool:
        """Whether one of its values may stand in several rows."""
        return not column.profile.unique or self.tables[0] not in column.sources

    @property
    def things(self) -> frozenset[str]:
        """What a row may be called: the first table's name, or one of its `row_nouns`."""
        return things_in(self.tables[0].name) | self.row_nouns

    @property
    def row_nouns(self) -> frozenset[str]:
        """From the names of the first table's own ids."""
        return things_in(*(c.name for c in self.tables[0].profile.columns if c.is_id and c.unique))


def things_in(*names: str) -> frozenset[str]:
    own = {stem(word) for name in names for word in name_words(name)}
    people = PEOPLE | SYNONYMS["film"]
    return frozenset(own | {alike for word in own & people for alike in SYNONYMS[word]})


def is_of_people(source: Source) -> bool:
    return bool(things_in(source.name) & PEOPLE)


def own_columns(source: Source) -> tuple[ViewColumn, ...]:
    return tuple(ViewColumn(column.name, column, (source,)) for column in source.profile.columns)
