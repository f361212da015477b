"""Next month in one move: files that are opened beside work may take the place of its own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hushtable.sources.source import Table
from hushtable.ui.report.next_month import ChangesDialog, ReplaceDialog
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.workspace.replacing import likely_replacements


class NewFiles:
    def __init__(self, work: Work, conversation: Conversation, window: QWidget) -> None:
        self._work, self._conversation, self._window = work, conversation, window

    def open(self, paths: Sequence[Path]) -> None:
        """They are opened as any others first, so saying no to the offer needs nothing more."""

        def start() -> None:
            before = self._work.workspace.tables
            self._work.open(paths, lambda _: self._offer(before))

        self._work.afterwards(start)

    def _offer(self, before: Sequence[Table]) -> None:
        work = self._work
        known = {table.path for table in before}
        new = [table for table in work.workspace.tables if table.path not in known]
        has_work = work.has_results or work.workspace.history.steps
        if has_work and (likely := likely_replacements(before, new)):
            old_files, new_files = (
                list({table.path: None for table in tables if table.path})
                for tables in (before, new)
            )
            ReplaceDialog(old_files, new_files, likely, self._replace, self._window).open()

    def _replace(self, pairs: Mapping[Path, Path]) -> None:
        work, tables = self._work, self._work.workspace.tables

        def run_again(news: str) -> None:
            # A banner says which step has stopped, and figures from half the steps would be wrong.
            if work.stuck or not work.has_results:
                work.replayed.emit(news)
            else:
                self._conversation.run_all_again(
                    lambda rerun: ChangesDialog(rerun, news, self._window).open()
                )

        files = {t.name: pairs[t.path] for t in tables if t.path and t.path in pairs}
        work.replace_files(files, run_again)
