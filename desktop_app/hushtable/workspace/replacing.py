"""Next month's files in the place of this month's: which replaces which, and reading them so."""

import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs
from rapidfuzz import fuzz

from hushtable.cleaning.news import all_news
from hushtable.sources.opening import Opener
from hushtable.sources.options import UnreadableFileError
from hushtable.sources.source import Table
from hushtable.workspace import renaming, saving
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.workspace import Workspace

# The share of their columns that two months of one file have in common, at the least.
ALIKE = 0.6


@dataclass(frozen=True)
class Replaced:
    """What came of putting new files in the place of old ones.

    `before` are the sources as the answers saw them, under the `names` that they now have.
    `earlier` are the tables that were open, under those names too.
    """

    before: list[SavedSource]
    earlier: list[Table]
    names: dict[str, str]
    news: str


def likely_replacements(old: Sequence[SavedSource], new: Sequence[SavedSource]) -> dict[Path, Path]:
    """For each old file that seems to have one, the new file that replaces it.

    One more file among several of its kind is another month beside them, and replaces none.
    """
    ours, theirs = _columns_by_file(old), _columns_by_file(new)

    def likeness(one: set[str], other: set[str]) -> float:
        return len(one & other) / len(one | other)

    def count(columns: set[str], files: Mapping[Path, set[str]]) -> int:
        return sum(likeness(columns, others) >= ALIKE for others in files.values())

    scores = {
        (was, now): (likeness(ours[was], theirs[now]), fuzz.ratio(was.name, now.name))
        for was in ours
        for now in theirs
        if likeness(ours[was], theirs[now]) >= ALIKE
        and count(ours[was], ours) <= count(ours[was], theirs)
    }
    pairs: dict[Path, Path] = {}
    for was, now in sorted(scores, key=scores.__getitem__, reverse=True):
        if was not in pairs and now not in pairs.values():
            pairs[was] = now
    return pairs


def read_in_place(
    sources: Sequence[SavedSource], files: Mapping[str, Path], opener: Opener
) -> tuple[list[Table], dict[str, str]]:
    """Read new `files`, given by table, as the old ones were read and under the old names.

    Also gives the name that each would have had by itself.
    """
    tables, names, read = list[Table](), dict[str, str](), saving.Read()
    by_name = {source.name: source for source in sources}
    for name, file in files.items():
        if name not in by_name:
            raise UnreadableFileError(
                f"No table called {name} is read from a file. There are: {', '.join(by_name)}."
            )
        table = saving.found_again(by_name[name], opener, file, read, sources)
        tables.append(replace(table, name=name))
        names |= {name: table.name} if table.name != name else {}
    return tables, names


def put_in_place(
    workspace: Workspace,
    new: Sequence[Table],
    names: Mapping[str, str],
    before: Sequence[SavedSource],
    stop: threading.Event,
    closing: Collection[str] = (),
) -> Replaced:
    """Put new tables in the place of a workspace's own.

    Their steps are replayed, and they take their own `names`, so that April's rows are not called
    March. The caller is to give those names to `renaming.rename_in_work`.
    """
    kept = {t.name: t for t in workspace.tables if t.name not in closing}
    history = workspace.history.without(closing)
    names = renaming.safe_among(names, workspace, {*kept, *history.steps, *(t.name for t in new)})
    earlier = [replace(t, name=names[t.name]) if t.name in names else t for t in kept.values()]
    tables = (kept | {table.name: table for table in new}).values()
    tables_named = [replace(t, name=names[t.name]) if t.name in names else t for t in tables]
    workspace.set_tables(tables_named, renaming.in_history(history, names), stop)
    return Replaced(
        [
            structs.replace(s, name=names.get(s.name, s.name))
            for s in before
            if s.name not in closing
        ],
        earlier,
        names,
        all_news(workspace.tables, earlier),
    )


def _columns_by_file(sources: Sequence[SavedSource]) -> dict[Path, set[str]]:
    columns: dict[Path, set[str]] = {}
    for source in sources:
        if source.path and source.columns_read:
            own = map(str.casefold, source.columns_read)
            columns.setdefault(Path(source.path), set()).update(own)
    return columns
