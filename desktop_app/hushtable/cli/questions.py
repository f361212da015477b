"""`hushtable ask`, `run` and `suggest`."""

import contextlib
import datetime as dt
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hushtable.analyst.steps import Action, Answer, Observation, Thought, Update
from hushtable.charts.spec import Chart
from hushtable.cli.files import open_all, print_rows
from hushtable.cli.models import Loaded
from hushtable.cli.terminal import CommandError, print_json, printable, remarks, results
from hushtable.sources.names import table_name
from hushtable.sources.opening import Origin
from hushtable.sources.options import ImportOptions
from hushtable.sources.source import Table
from hushtable.texts.progress import Progress
from hushtable.workspace.exports.tables import save_table
from hushtable.workspace.file_format import encode
from hushtable.workspace.home import limits_of, load_settings
from hushtable.workspace.plain_data import answer_json, chart_json
from hushtable.workspace.saving import folder_of, snapshot
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import as_text, same_file, write_file
from hushtable_kernel.client import KernelError
from hushtable_kernel.wire import ResultTable

# A terminal stops its work with Ctrl-C.
NEVER = threading.Event()


@dataclass(frozen=True)
class Outputs:
    """The files that `ask` is to write."""

    chart: Path | None = None
    workspace: Path | None = None
    table: Path | None = None

    def check(self, tables: Sequence[Table]) -> None:
        """Refuse to write over a file that was read.

        A folder's files are known only once it has been opened.
        """
        for out in filter(None, (self.chart, self.workspace, self.table)):
            if any(table.path and same_file(table.path, out) for table in tables):
                raise CommandError(f"{out.name} is read, and is never changed.")


@contextlib.contextmanager
def opened(
    paths: Sequence[Origin], options: ImportOptions, loaded: Loaded | None
) -> Iterator[Workspace]:
    with contextlib.closing(Workspace(limits_of(load_settings()))) as workspace:
        workspace.set_tables(open_all(paths, options))
        try:
            if loaded:
                workspace.model, workspace.budget = loaded.process, loaded.entry.budget
                if notice := loaded.process.wait_loaded(NEVER).notice:
                    remarks.print(notice)
                workspace.prepare(NEVER)
            yield workspace
        except KernelError as error:
            raise CommandError(str(error)) from error


def ask(
    paths: Sequence[Origin], options: ImportOptions, loaded: Loaded, questions: Sequence[str],
    notes: list[str], today: dt.date | None, outputs: Outputs, json: bool,
) -> None:  # fmt: skip
    with opened(paths, options, loaded) as workspace:
        outputs.check(workspace.tables)
        workspace.today, workspace.notes = today, notes
        for question in questions:
            for step in workspace.ask(as_text(question), NEVER):
                if isinstance(step, Answer):
                    print_answer(step, json)
                elif not json:
                    _print_step(step)
        if file := outputs.workspace:
            write_file(file, encode(snapshot(workspace, folder_of(file.absolute()))))
        if failed := [answer for answer in workspace.answers if answer.status == "failed"]:
            raise CommandError(failed[0].text)
        if outputs.table:
            _export(workspace, outputs.table)
    charts = [answer.chart for answer in workspace.answers if answer.chart]
    if outputs.chart and charts:
        _save(charts[-1], outputs.chart)
    elif outputs.chart:
        remarks.print("There is no chart to save. Ask for one, as in “plot sales by month”.")


def run(
    paths: Sequence[Origin], options: ImportOptions, code: str, today: dt.date | None, json: bool
) -> None:
    with opened(paths, options, None) as workspace:
        workspace.today = today
        answer = workspace.run(as_text(code), NEVER)
    print_answer(answer, json)
    if answer.status == "failed":
        raise CommandError(answer.text)


def suggest(
    paths: Sequence[Origin],
    options: ImportOptions,
    loaded: Loaded | None,
    count: int,
    folder: Path | None,
    json: bool,
) -> None:
    with opened(paths, options, loaded) as workspace:
        charts = workspace.suggest_for_all(count, NEVER)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    for number, chart in enumerate(charts, 1):
        if folder:
            _save(chart, folder / f"{number:02}_{table_name(chart.title, ())[:80]}.png")
        if json:
            print_json(chart_json(chart) | {"by": chart.by, "code": chart.code, "why": chart.why})
        else:
            results.print(printable(f"{number}. {chart.title}: {chart.why}"))
    if len(charts) < count:
        remarks.print(f"These columns give {len(charts)} charts worth a look.")


def _export(workspace: Workspace, file: Path) -> None:
    """Never a table that lacks a change which was asked for."""
    if declined := [answer for answer in workspace.answers if answer.status == "declined"]:
        raise CommandError(f"Nothing was exported. {declined[0].text}")
    save_table(workspace.whole_table(workspace.answers[-1], NEVER), file)


def _save(chart: Chart, file: Path) -> None:
    from hushtable.ui.charts.saving import save_without_window

    save_without_window(chart, file)


def _print_step(step: Update) -> None:
    match step:
        case Thought(text):
            remarks.print(printable(f"# {text}"), style="dim")
        case Progress(text) if remarks.is_terminal:
            remarks.print(f"{text:<70}", style="dim", end="\r")
        case Action(code):
            remarks.print(printable(code), style="dim")
        case Observation(text, failed=True):
            remarks.print(printable(f"# {text}"), style="dim red")


def print_answer(answer: Answer, json: bool) -> None:
    if json:
        print_json(answer_json(answer))
    elif answer.status != "failed":
        text = f"Best guess: {answer.text}" if answer.status == "unsure" else answer.text
        results.print(printable(text), style="bold")
        if isinstance(answer.value, ResultTable):
            print_rows(answer.value.rows, answer.value.row_count)
        elif isinstance(answer.value, list) and not answer.figure and "more" in answer.text[-5:]:
            results.print(printable("\n".join(map(str, answer.value))))
        others = [f"Or {words}" for words, _ in answer.other_readings]
        others += (f"You could ask: {question}" for _, question in answer.alternatives)
        for line in filter(None, (answer.doubt, answer.reading, *answer.warnings, *others)):
            results.print(printable(line))
