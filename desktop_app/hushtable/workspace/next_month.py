"""Do a saved job again: open it, work everything out anew, and say what changed. Needs no model."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hushtable.analyst.steps import Answer
from hushtable.cleaning.history import History
from hushtable.cleaning.table import CleanedTable
from hushtable.reports.grid import Grid
from hushtable.reports.quoting import difference, figures_of
from hushtable.reports.report import Report, Result
from hushtable.reports.tables import grid_for
from hushtable.sources.display import show_cell
from hushtable.sources.opening import Opener
from hushtable.sources.options import UnreadableFileError
from hushtable.workspace import file_format, reporting, saving
from hushtable.workspace.fetching import value_of_change
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.renaming import rename_in_work
from hushtable.workspace.replacing import put_in_place, read_in_place
from hushtable.workspace.rerunning import check_reachable, rerun_answer, why_not
from hushtable.workspace.trying_steps import table_after
from hushtable.workspace.workspace import Workspace
from hushtable_methods.cells import MisfitError, counting


@dataclass(frozen=True)
class Change:
    """A result's chief figure as it `was` and is `now`, and `by` how much it differs."""

    title: str
    was: str
    now: str
    by: str = ""


@dataclass(frozen=True)
class Rerun:
    """The answers and the report after they were worked out again, and what changed.

    `misfits` name what had a result, and no longer fits the data.
    """

    answers: list[Answer]
    report: Report
    changes: list[Change]
    misfits: list[str]


def rerun_all(
    workspace: Workspace,
    answers: Sequence[Answer],
    report: Report,
    before: Sequence[SavedSource],
    stop: threading.Event,
    progress: Callable[[float], object] = lambda _: None,
) -> Rerun:
    """The workspace is left as it is, so that stopping loses nothing."""
    check_reachable(workspace, stop)
    count, fresh, results = len(answers) + len(report.results), list[Answer](), list[Result]()
    for answer in answers:
        progress(len(fresh) / count)
        fresh.append(rerun_answer(workspace, answer, before, stop))
    for result in report.results:
        progress((len(fresh) + len(results)) / count)
        results.append(reporting.rerun_result(workspace, result, before, stop))
    again = reporting.filtered_through(workspace, report.changing(*results), stop)
    pairs = list(zip(report.results, again.results, strict=True)) or [
        (reporting.result_of(workspace, old), reporting.result_of(workspace, new))
        for old, new in zip(answers, fresh, strict=True)
        if reporting.can_be_reported(old)
    ]
    # One that never had a result comes back as it was.
    failed = {
        new.question: why_not(new)
        for old, new in zip(answers, fresh, strict=True)
        if new.status in reporting.NO_RESULT
        and (old.status not in reporting.NO_RESULT or (new is not old and old.status == "failed"))
    }
    troubled = (r for r in results if r.trouble and r.answer.question not in failed)
    misfits = failed | {result.title: result.trouble for result in troubled}
    return Rerun(
        fresh,
        again,
        [_change(old, new) for old, new in pairs],
        [f"“{title}” no longer fits. {why}" for title, why in misfits.items()],
    )


def open_again(
    workspace: Workspace,
    file: Path,
    files: Mapping[str, Path],
    opener: Opener,
    stop: threading.Event,
) -> tuple[Rerun, list[str]]:
    """Open a saved workspace, with `files` in place of some tables' own, and run it all again.

    Also gives remarks for the person. Raises if a source cannot be read or a step no longer fits.
    """
    saved = file_format.read(file)
    if saved.losses:
        raise UnreadableFileError(
            f"A part of {file.name} could not be read: {saved.losses[0]}. Open it in the window."
        )
    new, names = read_in_place(saved.sources, files, opener)
    others = [source for source in saved.sources if source.name not in files]
    found = saving.reopen_all(others, saving.folder_of(file.absolute()), opener)
    if found.missing:
        raise UnreadableFileError("\n".join(f"{s.name}: {why}" for s, why in found.missing))
    workspace.answers, workspace.notes = list(saved.answers), list(saved.notes)
    workspace.report, workspace.taught = saved.report, saved.taught
    workspace.history = History(saved.steps).agreed()
    read = {table.name: table for table in (*found.tables, *new)}
    tables = [read[source.name] for source in saved.sources]
    replaced = put_in_place(workspace, tables, names, saved.sources, stop)
    rename_in_work(workspace, replaced.names)
    stuck = (t.trouble for t in workspace.tables if isinstance(t, CleanedTable) and t.trouble)
    if troubles := "\n".join(stuck):
        raise MisfitError(troubles)
    rerun = rerun_all(workspace, workspace.answers, workspace.report, replaced.before, stop)
    workspace.answers = [_as_replayed(workspace, answer, stop) for answer in rerun.answers]
    workspace.report = rerun.report
    return rerun, [*found.read_differently, *replaced.news.splitlines()]


def _as_replayed(workspace: Workspace, answer: Answer, stop: threading.Event) -> Answer:
    """A change's value is the table after it, and its reading was of the old file."""
    if not (proposal := answer.proposal):
        return answer
    steps = workspace.history.of(proposal.table)
    own = {step.made for step in proposal.add}
    count = max((n for n, step in enumerate(steps, 1) if step.made in own), default=0)
    if not (count and (table := table_after(workspace, proposal.table, count, stop))):
        return replace(answer, text=f"{proposal.words}.", reading=None, warnings=())
    value = value_of_change(proposal, table)
    remarks = table.reports[-1].remarks if isinstance(table, CleanedTable) else ()
    said = f"{proposal.words}."
    return replace(answer, text=said, value=value, reading=said, warnings=remarks)


def _change(old: Result, new: Result) -> Change:
    was, now = old.shown.value, new.shown.value
    by = ""
    if isinstance(was, int | float) and isinstance(now, int | float) and not isinstance(now, bool):
        size = show_cell(abs(now - was), new.shape.units.get(""))
        by = difference(was, now, size).removesuffix(" on") if now != was else "the same"
    elif (earlier := grid_for(old)) and (later := grid_for(new)):
        by = _rows_changed(earlier, later)
    return Change(new.title, _chiefly(old), _chiefly(new), by)


def _rows_changed(was: Grid, now: Grid) -> str:
    """Rows are known by their labels. Nothing is said of a table that is not all here."""
    if any(grid.count > grid.rows.num_rows for grid in (was, now)):
        return ""
    old, new = (
        {
            tuple(text for text, s in zip(line, grid.styles, strict=True) if not s.is_figure): line
            for line in grid.texts(grid.count)
        }
        for grid in (was, now)
    )
    if (len(old), len(new)) != (was.count, now.count):
        return ""
    counts = {
        "changed": sum(old[key] != new[key] for key in old.keys() & new.keys()),
        "new": len(new.keys() - old.keys()),
        "gone": len(old.keys() - new.keys()),
    }
    return ", ".join(f"{counting(n, 'row')} {how}" for how, n in counts.items() if n) or "the same"


def _chiefly(result: Result) -> str:
    if result.shown.status == "failed":
        return "No figure"
    figures = figures_of(result)
    name = next(iter(figures), "")
    rows = "{} row" if figures.get(name) == "1" else "{} rows"
    wordings = {
        "total": "{} in all",
        "highest": "Highest: {}",
        "lowest": "Lowest: {}",
        "rows": rows,
    }
    return wordings.get(name, "{}").format(figures[name]) if name else result.shown.text
