"""Open sources, and ask about them."""

import contextlib
import copy
import datetime as dt
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import pandas as pd
from msgspec import structs

from hushtable.analyst.analysis_call import Call
from hushtable.analyst.changing.proposing import proposed
from hushtable.analyst.tools import Tool
from hushtable.api.reports import printed
from hushtable.api.results import Answer, Chart, public_answer, public_chart
from hushtable.cleaning.step import ANSWER, CODE, START, Step
from hushtable.cleaning.table import original_of, steps_of
from hushtable.cleaning.texts import OVER_TEXT
from hushtable.sources.frames import table_of
from hushtable.sources.names import table_name
from hushtable.sources.opening import Opener, Origin, origin_of
from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.source import Table
from hushtable.texts.filling import finished
from hushtable.workspace import home
from hushtable.workspace.exports.report import export_of, finished_document
from hushtable.workspace.file_format import encode
from hushtable.workspace.model_start import start_model
from hushtable.workspace.next_month import open_again
from hushtable.workspace.saving import files_of, folder_of, snapshot
from hushtable.workspace.trying_steps import filler_for, tried
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError, same_file, write_file
from hushtable_kernel.client import KernelError
from hushtable_methods.analyses import ANALYSES
from hushtable_methods.cells import MisfitError
from hushtable_methods.steps import STEPS
from hushtable_models.errors import ModelError

Source = str | os.PathLike[str] | pd.DataFrame | Mapping[str, pd.DataFrame]
# A caller stops its work with Ctrl-C.
_NEVER = threading.Event()


class HushtableError(Exception):
    """A source or the model could not be used. The message names the cause."""


class Session:
    """Open sources and a conversation about them. `hushtable.open` makes one."""

    def __init__(
        self,
        _workspace: Workspace,
        _ending: contextlib.ExitStack,
        _saved_files: Sequence[Path] = (),
    ) -> None:
        self._workspace, self._saved_files = _workspace, _saved_files
        self._end = weakref.finalize(self, _ending.close)

    @property
    def tables(self) -> list[str]:
        """The names by which code and answers know the sources."""
        return [table.name for table in self._workspace.tables]

    @property
    def answers(self) -> list[Answer]:
        """The conversation so far, which for a workspace starts with its own."""
        return list(map(public_answer, self._workspace.answers))

    def ask(self, question: str) -> Answer:
        """Answer a question, which may follow up the last.

        One that cannot be answered gives a status, and does not raise.
        """
        self._check_open()
        if self._workspace.model is None:
            raise HushtableError("No model is installed. See `hushtable models`.")
        list(self._workspace.ask(question, _NEVER))
        return public_answer(self._workspace.answers[-1])

    def change(self, method: str, table: str | None = None, **arguments: Any) -> Answer:
        """Add a step to a table. Only reading texts needs a model. One that does not fit changes nothing."""
        name = self._table(table).name if method not in (START, ANSWER) else table or ""
        if method not in (*STEPS, CODE, ANSWER):
            raise HushtableError(f"There is no method {method}. There are: {', '.join(STEPS)}.")
        if not name.isidentifier():
            raise HushtableError("Give the new table a name, of letters, digits and underscores.")
        with _explained():
            # The caller's own code needs no consent.
            step = structs.replace(Step(method, arguments).untrusted(), agreed=True)
            if method in OVER_TEXT:
                filler = filler_for(self._workspace, name, self._table(name), (), _NEVER)
                step = finished(filler.filled(step), lambda _: None)
            answer = proposed(step.words, name, tried(self._workspace, name, [step], _NEVER))
        if (answer := self._workspace.accept(answer, _NEVER)).status == "failed":
            raise HushtableError(answer.text)
        return public_answer(answer)

    def analyse(self, method: str, table: str | None = None, **arguments: Any) -> Answer:
        """Run an analysis. It needs no model, and takes whatever is unsaid from the data."""
        if method not in ANALYSES:
            raise HushtableError(
                f"There is no analysis {method}. There are: {', '.join(ANALYSES)}."
            )
        with _explained():
            answer = self._workspace.analyse(
                Call(method, self._table(table).name, arguments), _NEVER
            )
        if not answer.call:
            raise HushtableError(answer.text)
        return public_answer(self._workspace.accept(answer, _NEVER))

    def steps(self, table: str | None = None) -> list[tuple[str, dict[str, Any]]]:
        """A table's steps: each method with its arguments, as `change` takes them."""
        steps = steps_of(self._table(table))
        return [(step.method, copy.deepcopy(step.arguments)) for step in steps]

    def undo(self) -> None:
        """Take back the last change, if there is one."""
        self._check_open()
        with _explained():
            self._workspace.set_tables(self._workspace.tables, self._workspace.history.undone())

    def rows(self, table: str | None = None) -> pd.DataFrame:
        """A copy of the whole table, after its steps."""
        with _explained():
            rows: pd.DataFrame = self._workspace.all_rows(self._table(table), _NEVER).to_pandas()
        return rows

    def suggest(self, count: int = 6) -> list[Chart]:
        """Up to `count` charts worth a look."""
        self._check_open()
        with _explained():
            return list(map(public_chart, self._workspace.suggest_for_all(count, _NEVER)))

    def save(self, file: str | os.PathLike[str]) -> None:
        """Save the work as a workspace file, for the window or `hushtable.open_workspace`."""
        path = self._writable(file)
        tables = filter(None, map(original_of, self._workspace.tables))
        if frame := next((t for t in tables if not (t.path or t.address or t.pasted)), None):
            raise HushtableError(f"{frame.name} is a DataFrame, and a workspace holds no rows.")
        with _explained():
            write_file(path, encode(snapshot(self._workspace, folder_of(path.absolute()))))

    def export_report(self, file: str | os.PathLike[str], method: bool = True) -> None:
        """Write the report as .pdf, .html, .docx, .pptx or .xlsx.

        With `method` it ends with how it was worked out.
        """
        path = self._writable(file)
        with _explained():
            export = export_of(path)
            document = finished_document(self._workspace, export, path.stem, _NEVER, method)
            write_file(path, printed(document, export))

    def close(self) -> None:
        self._end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _table(self, name: str | None) -> Table:
        self._check_open()
        data = self._workspace.data
        lone = data[0] if len(data) == 1 else None
        if not (table := self._workspace.table(name) if name else lone):
            raise HushtableError(f"Name one of the tables: {', '.join(self.tables)}.")
        return table

    def _writable(self, file: str | os.PathLike[str]) -> Path:
        self._check_open()
        path = Path(file)
        sources = (*self._saved_files, *(table.path for table in self._workspace.tables))
        if any(source and same_file(source, path) for source in sources):
            raise HushtableError(f"{path.name} is read, and is never changed.")
        return path

    def _check_open(self) -> None:
        if not self._end.alive:
            raise HushtableError("This session is closed. Open another.")


def open(
    *sources: Source | Sequence[Source],
    model: str | os.PathLike[str] | None = None,
    tools: Sequence[Callable[..., Any]] = (),
    sample_rows: int = 0,
    notes: Sequence[str] = (),
    today: dt.date | None = None,
) -> Session:
    """Open files, folders, database URLs, DataFrames, or dicts that name DataFrames.

    `model` is an installed model's name or a GGUF file; nothing is downloaded. `tools` are plain
    functions with docstrings. The model is shown `sample_rows` rows of each table.
    """
    with contextlib.ExitStack() as ending, _explained():
        workspace = _empty_workspace(model, today, ending)
        workspace.sample_rows = max(sample_rows, 0)
        workspace.notes = [notes] if isinstance(notes, str) else list(notes)
        tables = _read(sources, home.limits_of(home.load_settings()).memory_bytes)
        workspace.tools = _checked(tools, [table.name for table in tables])
        workspace.set_tables(tables)
        return Session(workspace, ending.pop_all())


def open_workspace(
    file: str | os.PathLike[str],
    *,
    replace: Mapping[str, str | os.PathLike[str]] | None = None,
    model: str | os.PathLike[str] | None = None,
    today: dt.date | None = None,
) -> Session:
    """Open a saved workspace, and do its steps, answers and report again. That needs no model.

    `replace` gives tables, by name, other files. Raises `HushtableError` naming what no longer fits.
    """
    files = {table: Path(path) for table, path in (replace or {}).items()}
    with contextlib.ExitStack() as ending, _explained():
        workspace = _empty_workspace(model, today, ending)
        with Opener(memory_bytes=home.limits_of(home.load_settings()).memory_bytes) as opener:
            rerun, _ = open_again(workspace, Path(file), files, opener, _NEVER)
        if rerun.misfits:
            raise HushtableError("\n".join(rerun.misfits))
        saved_files = files_of(Path(file))
        return Session(workspace, ending.pop_all(), saved_files)


def _empty_workspace(
    model: str | os.PathLike[str] | None, today: dt.date | None, ending: contextlib.ExitStack
) -> Workspace:
    settings = home.load_settings()
    workspace = Workspace(home.limits_of(settings))
    workspace.today = today.date() if isinstance(today, dt.datetime) else today
    ending.callback(workspace.close)
    chosen = home.model_store().find(os.fspath(model)) if model else home.usual_model(settings)
    if model and not chosen:
        raise HushtableError(f"The model {model} is not installed. See `hushtable models`.")
    if chosen:
        process = start_model(chosen, settings, _warn)
        ending.callback(process.close)
        workspace.model, workspace.budget = process, chosen.entry.budget
    return workspace


def _warn(notice: str) -> None:
    warnings.warn(notice, RuntimeWarning, stacklevel=1)


def _named(sources: Iterable[object]) -> Iterator[tuple[str, pd.DataFrame] | Origin]:
    for source in sources:
        match source:
            case pd.DataFrame():
                yield "data", source
            case Mapping() if all(isinstance(each, pd.DataFrame) for each in source.values()):
                yield from ((str(title), frame) for title, frame in source.items())
            case str():
                yield origin_of(source)
            case os.PathLike():
                yield Path(source)
            case list() | tuple():
                yield from _named(source)
            case _:
                raise TypeError(
                    f"A source is a path, a URL, a DataFrame, a dict of DataFrames or a list of those, and not this {type(source).__name__}."
                )


def _read(sources: Iterable[object], memory_bytes: int) -> list[Table]:
    if not (named := list(_named(sources))):
        raise HushtableError("Give at least one file, database or DataFrame.")
    tables: list[Table] = []
    with Opener(memory_bytes=memory_bytes) as opener:
        for source in named:
            names, paths = [t.name for t in tables], [t.path for t in tables]
            if isinstance(source, tuple):
                tables.append(table_of(table_name(source[0], names), source[1]))
            else:
                tables += opener.open_all([source], ImportOptions(), names, paths)[0]
    if opener.lack_a_part or not tables:
        raise HushtableError("\n".join(opener.problems) or "There is no table in that.")
    for problem in opener.problems:
        warnings.warn(problem, stacklevel=3)
    return tables


def _checked(functions: Sequence[Callable[..., Any]], taken: list[str]) -> tuple[Tool, ...]:
    for function in functions:
        name = getattr(function, "__name__", "")
        if not name.isidentifier() or table_name(name, taken) != name.lower().strip("_"):
            raise HushtableError(f"A tool needs a name of its own, and {name!r} is not one.")
        taken = [*taken, name]
    return tuple(map(Tool, functions))


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (UnreadableFileError, ModelError, KernelError, MisfitError, SavingError) as error:
        raise HushtableError(str(error)) from error
