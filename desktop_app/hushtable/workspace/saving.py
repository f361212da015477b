"""Gather what a workspace saves, and find its sources again. Nothing here runs saved code."""

import itertools
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from hushtable.cleaning.table import mark_of, original_of
from hushtable.sources.databases.address import Address
from hushtable.sources.matching import likeliest, read_differently
from hushtable.sources.names import table_name
from hushtable.sources.opening import Opener
from hushtable.sources.options import READER, ImportOptions, UnreadableFileError
from hushtable.sources.source import Table
from hushtable.workspace import file_format
from hushtable.workspace.file_format import Saved, SavedSource
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError, as_text, write_file

PASTED = Path("Pasted cells")
Read = dict[tuple[Path, str, str | None], list[Table]]


@dataclass(frozen=True)
class Reopened:
    """The tables of a saved workspace, read again.

    `missing` sources are kept, with the reason, so that saving again does not lose them.
    """

    tables: list[Table]
    changed: list[str]
    missing: list[tuple[SavedSource, str]]
    read_differently: list[str] = field(default_factory=list)


def snapshot(
    workspace: Workspace,
    folder: Path | None,
    missing: Sequence[SavedSource] = (),
    answered_on: Sequence[SavedSource] = (),
) -> Saved:
    """Everything of a workspace that is to be saved.

    Answers that are out of date must still be seen to be so when the file is opened again.
    """
    answered_on = [
        msgspec.structs.replace(source, stamp=None) if source.options.reader < READER else source
        for source in answered_on
    ]
    before = {
        source.name: {"stamp": source.stamp, "columns": source.columns, "basis": source.basis}
        for source in answered_on
    }
    sources = (
        *(
            msgspec.structs.replace(source_of(table, folder), **before.get(table.name, {}))
            for table in workspace.tables
            if original_of(table)
        ),
        *missing,
    )
    notes, answers = tuple(workspace.notes), tuple(workspace.answers)
    report, steps = workspace.report, workspace.history.steps
    return Saved(sources, notes, answers, taught=workspace.taught, steps=steps, report=report)


def folder_of(file: Path) -> Path:
    """Where a workspace's sources are counted from, by whichever link it was opened."""
    return (Path(os.path.realpath(file)) if file.is_symlink() else file).parent


def keep_original(file: Path) -> Path | None:
    """Copy a file of which a part could not be read, before it is saved over."""
    marks = (f"original {n}" if n > 1 else "original" for n in itertools.count(1))
    names = (f"{file.stem} ({mark}){file.suffix}" for mark in marks)
    copy = next(path for name in names if not os.path.lexists(path := folder_of(file) / name))
    try:
        write_file(copy, file.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise SavingError(
            f"{file.name} could not be copied first ({error.strerror}). Save under another name."
        ) from error
    return copy


def source_of(table: Table, folder: Path | None = None) -> SavedSource:
    columns = {column.name: column.type for column in table.profile.columns}
    nearby = None
    if table.path and folder and table.path.drive == folder.absolute().drive:
        nearby = as_text(Path(os.path.relpath(table.path, folder))).replace(os.sep, "/")
    path = as_text(table.path) if table.path else None
    original = original_of(table)
    as_read = original.profile.columns if original and original is not table else ()
    return SavedSource(
        table.name,
        columns,
        table.options,
        path,
        nearby,
        table.sheet,
        table.stamp,
        table.pasted,
        table.address,
        file_columns={column.name: column.type for column in as_read},
        basis=mark_of(table),
    )


def reopen_all(sources: Sequence[SavedSource], folder: Path | None, opener: Opener) -> Reopened:
    """Read a saved workspace's sources again. `folder` is the workspace file's, if there is one."""
    found = Reopened([], [], [])
    read: Read = {}
    for source in sources:
        if source.address:
            # A workspace may come from anyone, and must not make the app use the network.
            found.missing.append((source, f"{source.address} is not connected."))
            continue
        try:
            table = reopen(source, opener, whereabouts(source, folder), read, sources)
        except UnreadableFileError as error:
            found.missing.append((source, str(error)))
            continue
        found.tables.append(table)
        if table.stamp != source.stamp:
            found.changed.append(table.name)
        elif source.options.reader < READER and (
            said := read_differently(table, source.columns_read)
        ):
            found.changed.append(table.name)
            found.read_differently.append(said)
    return found


def refreshed(
    tables: Sequence[Table], paths: Collection[Path], opener: Opener
) -> tuple[list[Table], list[str]]:
    """The tables, with those from `paths` read again, and the problems of doing so.

    One that cannot be read stays as it was.
    """
    sources, read = [source_of(table) for table in tables], Read()
    fresh, problems = list(tables), list[str]()
    for place, table in enumerate(tables):
        if table.path in paths:
            try:
                fresh[place] = reopen(sources[place], opener, table.path, read, sources)
            except UnreadableFileError as error:
                problems.append(str(error))
    return fresh, list(dict.fromkeys(problems))


def reconnect(
    address: Address, known: Sequence[SavedSource], opener: Opener, taken: Collection[str]
) -> list[Table]:
    """Open a server's tables. Those that were `known` keep their names, which saved code uses."""
    names = {source.sheet: source.name for source in known if source.address == address.public}
    tables: list[Table] = []
    for table in opener.open(address, ImportOptions()):
        free = table_name(table.name, {*taken, *names.values(), *(each.name for each in tables)})
        tables.append(replace(table, name=names.get(table.sheet, free)))
    return tables


def reopen(
    source: SavedSource,
    opener: Opener,
    path: Path | None = None,
    read: Read | None = None,
    beside: Sequence[SavedSource] = (),
) -> Table:
    """The source read again, or `path` read in its place: either way under the same name."""
    return replace(found_again(source, opener, path, read, beside), name=source.name)


def found_again(
    source: SavedSource,
    opener: Opener,
    path: Path | None,
    read: Read | None,
    beside: Sequence[SavedSource],
) -> Table:
    """The table of the file that answers to the source, under the name that the file gives it.

    `read` remembers files from one call to the next, since one may hold many tables. A sheet that
    has gone is never made up for by one that a source `beside` it reads: its rows would count twice.
    """
    text = source.pasted if path is None else None
    file = path or (Path(source.path) if source.path else PASTED)
    options, read = (
        msgspec.structs.replace(source.options, sheet=None, part=0),
        {} if read is None else read,
    )
    if (reading := (file, repr(options), text)) not in read:
        read[reading] = opener.open(file, options, text=text)
    had_neighbours = sum((o.path, o.sheet) == (source.path, source.sheet) for o in beside) > 1
    tables = [
        table
        for _, same_sheet in itertools.groupby(read[reading], lambda table: table.sheet)
        for table in likeliest(
            list(same_sheet), source.columns_read, source.options.part, had_neighbours
        )
    ]
    # Next month's workbook may call its sheet after next month.
    named = [table for table in tables if table.sheet == source.sheet]
    headings = set(source.columns_read)
    alike = [table for table in tables if {c.name for c in table.profile.columns} == headings]
    taken = {other.sheet for other in beside if other.path == source.path} - {source.sheet}
    for fitting in (named, alike, tables):
        if len(fitting) == 1 and fitting[0].sheet not in taken:
            return fitting[0]
    raise UnreadableFileError(
        f"{file.name} has no sheet called {source.sheet or source.name}. Rename the sheet, or choose another file."
    )


def files_of(workspace_file: Path) -> list[Path]:
    """The files that a saved workspace reads, even those that are replaced for one run."""
    folder = folder_of(workspace_file.absolute())
    paths = (whereabouts(source, folder) for source in file_format.read(workspace_file).sources)
    return list(filter(None, paths))


def whereabouts(source: SavedSource, folder: Path | None) -> Path | None:
    if source.path is None or folder is None:
        return None
    # A copied folder means its own copy of the data, even while the original is still there.
    places = [folder / source.nearby] if source.nearby else []
    places += [Path(source.path), folder / Path(source.path).name]
    # `Path.is_file` raises for a folder that only the colleague who saved this may enter.
    found = (place for place in places if os.path.isfile(place))  # noqa: PTH113
    return next((Path(os.path.normpath(place)) for place in found), Path(source.path))
