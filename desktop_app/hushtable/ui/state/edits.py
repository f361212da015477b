"""Whether the workspace has unsaved changes, and the signal that has the window show them."""

from PySide6.QtCore import QObject, Signal

from hushtable.analyst.taught import Taught
from hushtable.workspace.workspace import Workspace


def has_results(workspace: Workspace) -> bool:
    return bool(workspace.answers or workspace.report.results)


class Edits(QObject):
    """Counts changes to the workspace. Whatever changes it calls `record` afterwards."""

    recorded = Signal()
    # Also after a save, a load or new settings: whenever the window should refresh.
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.unsaved = False
        self.count = 0

    @property
    def would_be_lost(self) -> bool:
        """Whether anything is unsaved that took more work than opening a file."""
        workspace = self._workspace
        return self.unsaved and bool(
            workspace.answers
            or workspace.report.items
            or workspace.notes
            or workspace.history.steps
            or workspace.taught != Taught()
        )

    def record(self) -> None:
        self.unsaved = True
        self.count += 1
        self.recorded.emit()
        self.changed.emit()
