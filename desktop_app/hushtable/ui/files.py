"""Opening and saving, with the questions that those put to the person."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from hushtable.sources.databases.address import Address
from hushtable.sources.opening import EXTENSIONS, Origin
from hushtable.ui.dialogs.connecting import ConnectDialog
from hushtable.ui.dialogs.password import PasswordDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.report.new_files import NewFiles
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import ask_person
from hushtable.workspace.home import WORKSPACE_SUFFIX

_PATTERNS = " ".join(f"*{suffix}" for suffix in (*EXTENSIONS, WORKSPACE_SUFFIX))
_OPENABLE = f"Data, documents and workspaces ({_PATTERNS});;All files (*)"


class Files:
    """Opens what the person drops, pastes or chooses, and saves the workspace."""

    def __init__(
        self, work: Work, conversation: Conversation, exporter: Exporter, window: QWidget
    ) -> None:
        self._work, self._conversation = work, conversation
        self._exporter, self._window = exporter, window
        self._new_files = NewFiles(work, conversation, window)
        work.sources.password_needed.connect(lambda asked: PasswordDialog(asked, window).open())

    def open(self, origins: Sequence[Origin]) -> None:
        """Open files and databases. A saved workspace among them is opened first."""
        paths = [origin for origin in origins if isinstance(origin, Path)]
        workspaces = [path for path in paths if path.suffix.lower() == WORKSPACE_SUFFIX]

        def add_sources() -> None:
            if data_files := [path for path in paths if path not in workspaces]:
                self._new_files.open(data_files)
            for origin in origins:
                if isinstance(origin, Address):
                    self._work.sources.connect_to(origin)

        def load() -> None:
            self._work.file.load(workspaces[0].absolute())
            add_sources()

        self._work.messages.clear_problem()
        if workspaces:
            self.after_saving(load)
        else:
            add_sources()

    def choose_and_open(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Open", self._last_folder(), _OPENABLE
        )
        self.open([Path(name) for name in names])

    def choose_replacement(self) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Read this file in its place", self._last_folder(), _OPENABLE
        )
        return Path(name) if name else None

    def connect_database(self, address: str = "") -> None:
        ConnectDialog(self._work, self._window, address).open()

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, content: QMimeData) -> None:
        """Open the files or the cells that were dropped or pasted."""
        if paths := [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]:
            self.open(paths)
        elif "\n" in content.text().strip():
            self._work.sources.paste(content.text())
        else:
            self._work.messages.problem.emit(
                "That is neither a file on this computer nor a table. Copy the cells with their headings, and try again."
            )

    def save(self, then: Callable[[], object] | None = None) -> None:
        file = self._work.file
        if file.path is None:
            self.save_as(then)
        elif not file.saved_by_another:
            file.save(file.path, then)
        else:
            text = "Another window or person has saved this workspace since you opened it."
            answer = ask_person(self._window, text, "Save mine as…", "Replace theirs")
            if answer == "Replace theirs":
                file.save(file.path, then)
            elif answer:
                self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        table = self._work.sources.table
        name = table.name if table else "workspace"
        if path := self._exporter.choose_file(name, {"Hushtable workspace": WORKSPACE_SUFFIX}):
            self._work.file.save(path, then)

    def after_saving(self, then: Callable[[], object]) -> None:
        """Offer to save unsaved work, and `then` do what ends this workspace, unless cancelled."""
        answer: str | None = "Don’t save"
        if self._work.edits.would_be_lost:
            answer = ask_person(self._window, "Save this workspace first?", "Save", "Don’t save")
        if answer is None:
            return
        self._conversation.stop()
        if answer == "Save":
            self.save(then)
        else:
            then()

    def _last_folder(self) -> str:
        recent = self._work.settings.recent
        return str(Path(recent[0]).parent if recent else Path.home())
