"""The open workspace and the parts that change it, put together."""

from PySide6.QtCore import QObject

from hushtable.ui.state.cleaning import Cleaning
from hushtable.ui.state.edits import Edits, has_results
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.state.messages import Messages
from hushtable.ui.state.reporting import Reporting
from hushtable.ui.state.settings_store import SettingsStore
from hushtable.ui.state.sources import Sources
from hushtable.ui.state.workspace_file import WorkspaceFile
from hushtable.workspace.home import Settings, limits_of
from hushtable.workspace.workspace import Workspace


class Work(QObject):
    """Builds each part with the parts that it needs. The widgets reach them through this."""

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.workspace = workspace = Workspace(limits_of(settings))
        workspace.sample_rows = settings.sample_rows
        self.messages = messages = Messages(self)
        self.settings_store = SettingsStore(settings, messages)
        self.jobs = jobs = Jobs(messages, self)
        self.edits = edits = Edits(workspace, self)
        self.sources = sources = Sources(workspace, settings, jobs, edits, messages, self)
        self.cleaning = Cleaning(workspace, sources, jobs, edits, messages)
        self.reporting = Reporting(workspace, jobs, edits)
        self.file = WorkspaceFile(workspace, settings, sources, jobs, edits, messages, self)
        sources.opened.connect(self.settings_store.add_recent)
        self.file.used.connect(self.settings_store.add_recent)

    @property
    def has_results(self) -> bool:
        return has_results(self.workspace)

    @property
    def has_tables(self) -> bool:
        """Whether any table is open, or is waiting for its file to be found."""
        return bool(self.workspace.tables or self.sources.missing)

    def apply_settings(self) -> None:
        self.workspace.sample_rows = self.settings.sample_rows
        if self.workspace.limits != (limits := limits_of(self.settings)):
            self.workspace.limits = limits
            self.jobs.run("Applying the limits", lambda _: self.workspace.close())
        self.settings_store.save()
        self.file.keeper.keep()
        self.edits.changed.emit()

    def abandon(self, wait_s: float = 0) -> None:
        """Stop all jobs, and delete the crash copy of unsaved work."""
        self.jobs.cancel_all(wait_s)
        self.edits.unsaved = False
        self.file.keeper.forget()

    def close(self) -> None:
        self.abandon(wait_s=5)
        self.workspace.close()
