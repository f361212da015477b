"""`hushtable rerun`: a saved workspace on today's files, with no window and no model."""

import contextlib
import datetime as dt
from collections.abc import Mapping
from pathlib import Path

from hushtable.cleaning.texts import unread_in
from hushtable.cli.files import ask_password
from hushtable.cli.questions import NEVER, print_answer
from hushtable.cli.terminal import CommandError, printable, remarks, results
from hushtable.reports.formats.writers import file_bytes, needs_qt
from hushtable.sources.opening import Opener
from hushtable.workspace.exports.report import export_of, finished_document
from hushtable.workspace.home import limits_of, load_settings
from hushtable.workspace.next_month import open_again
from hushtable.workspace.saving import files_of
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import same_file, write_file
from hushtable_kernel.client import KernelError
from hushtable_methods.cells import MisfitError


def rerun(
    file: Path, files: Mapping[str, Path], today: dt.date | None, out: Path | None, json: bool
) -> None:
    if out:
        _check_not_read(out, file, files)
    limits = limits_of(load_settings())
    with contextlib.closing(Workspace(limits)) as workspace:
        workspace.today = today
        try:
            with Opener(memory_bytes=limits.memory_bytes, ask_password=ask_password) as opener:
                done, news = open_again(workspace, file, files, opener, NEVER)
            for line in news:
                remarks.print(printable(line))
            for answer in workspace.answers:
                if not json and answer.status != "failed":
                    results.print(printable(answer.question), style="dim")
                print_answer(answer, json)
            for change in (each for each in done.changes if each.was != each.now):
                before = f"was {change.was}; " if change.was else ""
                remarks.print(printable(f"{change.title}: {before}now {change.now}"))
            # Figures that leave out new texts are incomplete, and a script sees only the status.
            if undone := [*done.misfits, *unread_in(workspace.tables)]:
                unwritten = ["No report was written."] if out else []
                raise CommandError("\n".join([*undone, *unwritten]))
            if out:
                _write_report(workspace, file, out)
        except (KernelError, MisfitError) as error:
            raise CommandError(str(error)) from error


def _check_not_read(out: Path, file: Path, files: Mapping[str, Path]) -> None:
    if any(same_file(path, out) for path in (file, *files.values(), *files_of(file))):
        raise CommandError(f"{out.name} is read, and is never changed.")


def _write_report(workspace: Workspace, file: Path, out: Path) -> None:
    export = export_of(out)
    document = finished_document(workspace, export, file.stem, NEVER)
    if needs_qt(document, export):
        from hushtable.ui.report.printing import without_window

        write_file(out, without_window(document, export))
    else:
        write_file(out, file_bytes(document, export))
