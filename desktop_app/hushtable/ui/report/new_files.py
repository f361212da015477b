"""Opens files, and notices when they look like next month's versions of those that are open."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hushtable.sources.source import Document, Table
from hushtable.ui.report.next_month import ChangesDialog, ReplaceDialog
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.replacing import likely_replacements
from hushtable.workspace.saving import source_of


class NewFiles:
    def __init__(self, work: Work, conversation: Conversation, window: QWidget) -> None:
        self._work, self._conversation, self._window = work, conversation, window

    def open(self, paths: Sequence[Path]) -> None:
        """Open the files as any others, and then offer to put them in the place of the old ones."""

        def start() -> None:
            before = self._work.workspace.tables
            self._work.sources.open(paths, lambda _: self._offer(before))

        self._work.jobs.afterwards(start)

    def _offer(self, before: Sequence[Table]) -> None:
        """Ask about likely replacements, also for a file of the workspace's that has gone."""
        work, known = self._work, {table.path for table in before}
        tables = [t for t in work.workspace.tables if t.path and not isinstance(t, Document)]
        old = [source_of(table) for table in tables if table.path in known]
        old += (source for source, _ in work.sources.missing if source.path)
        new = [source_of(table) for table in tables if table.path not in known]
        has_work = work.has_results or work.workspace.history.steps
        if has_work and (likely := likely_replacements(old, new)):
            old_files, new_files = (
                list({Path(source.path or ""): None for source in own}) for own in (old, new)
            )
            chosen = partial(self._replace, old)
            ReplaceDialog(old_files, new_files, likely, chosen, self._window).open()

    def _replace(self, old: Sequence[SavedSource], pairs: Mapping[Path, Path]) -> None:
        work = self._work

        def run_again(news: str) -> None:
            # A banner says which step has stopped, and figures from half the steps would be wrong.
            if work.cleaning.stuck or not work.has_results:
                work.messages.news.emit(news)
            else:
                self._conversation.rerun(
                    lambda rerun: ChangesDialog(rerun, news, self._window).open()
                )

        files = {each.name: now for each in old if (now := pairs.get(Path(each.path or "")))}
        work.sources.replace_files(files, run_again)
