"""The banners above the tabs: problems, remarks, and sources or answers that are out of date."""

from collections.abc import Callable
from functools import partial

from hushtable.cleaning.table import CleanedTable
from hushtable.sources.source import Table
from hushtable.ui.files import Files
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.strips import Banner
from hushtable.workspace.file_format import SavedSource

Actions = dict[str, Callable[[], object]]


class ProblemsBanner(Banner):
    """Says what went wrong, until the next question."""

    def __init__(self, work: Work, conversation: Conversation) -> None:
        super().__init__()
        work.messages.problem.connect(self.say)
        conversation.started.connect(self.hide)


class RemarksBanner(Banner):
    """Says what to know about files or work that were just opened, until it is dismissed."""

    def __init__(self, work: Work, files: Files) -> None:
        super().__init__()
        self._recover = partial(files.after_saving, work.file.recover)
        work.messages.news.connect(self.say)
        work.file.remarked.connect(self._remark)

    def _remark(self, text: str, waiting: int) -> None:
        actions: Actions = {}
        if waiting:
            whose = "another window" if waiting == 1 else f"{waiting} other windows"
            text += f"\nUnsaved work from {whose} is waiting. Open it now, or at the next start."
            actions["Open waiting work"] = self._recover
        self.say(text.strip(), actions | {"Dismiss": self.hide})


class OutdatedBanner(Banner):
    """Names the most pressing reason why the answers may not match the data, with its remedy."""

    def __init__(
        self,
        work: Work,
        conversation: Conversation,
        files: Files,
        show_steps: Callable[[Table], object],
    ) -> None:
        super().__init__()
        self._work, self._conversation, self._files = work, conversation, files
        self._show_steps = show_steps
        work.edits.changed.connect(self.refresh)

    def refresh(self) -> None:
        work, sources = self._work, self._work.sources
        data_changed = sources.answered_on is not None and work.has_results
        if sources.missing:
            self._say_missing(*sources.missing[0])
        elif changed := sources.changed_on_disk():
            self.say(
                f"{changed[0].name} has changed since it was read.",
                {"Read it again": partial(self._files.open, changed)},
            )
        elif gone := sources.gone_from_disk():
            self.say(
                f"{gone[0].name} is no longer where it was. Put it back before you close this workspace."
            )
        elif stuck := work.cleaning.stuck:
            self._say_stuck(next((table for table in stuck if table.waits_for_consent), stuck[0]))
        elif data_changed or work.cleaning.has_outdated_answers:
            live = any(source.address for source in sources.answered_on or ())
            self.say(
                f"The data {'may have' if live else 'has'} changed since these answers were worked out.",
                {"Run every question again": self._conversation.run_all_again},
            )
        else:
            self.hide()

    def _say_missing(self, source: SavedSource, reason: str) -> None:
        actions: Actions = {}
        if source.address:
            actions["Connect…"] = partial(self._files.connect_database, source.address)
        else:
            actions["Find the file…"] = partial(self._find_file, source)
        actions["Go on without it"] = partial(self._work.sources.remove, source.name)
        self.say(reason, actions)

    def _say_stuck(self, table: CleanedTable) -> None:
        actions: Actions = {}
        if table.waits_for_consent:
            actions["Run the code"] = self._work.cleaning.agree_to_code
        actions["Show the steps"] = partial(self._show_steps, table)
        self.say(table.trouble or "", actions)

    def _find_file(self, source: SavedSource) -> None:
        if path := self._files.choose_replacement():
            self._work.sources.read_again(source, path)
