"""The status bar. It claims only what was tried on this computer."""

from PySide6.QtWidgets import QApplication, QStatusBar

from hushtable.diagnostics.report import diagnostics
from hushtable.ui.dialogs.privacy import PrivacyDialog
from hushtable.ui.state.models import Models
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import button, label
from hushtable.workspace.home import home
from hushtable_kernel.isolation import Isolation

NOTICE_MS = 6000


class Status(QStatusBar):
    """Says whether the network is in use, whether code is isolated, and which model runs."""

    def __init__(self, work: Work, models: Models) -> None:
        super().__init__()
        self._work, self._models = work, models
        self.isolation: Isolation | None = None
        self.facts = label(look="muted", wrap=False)
        self.facts.setContentsMargins(10, 2, 10, 2)
        self.addWidget(self.facts)
        self.addPermanentWidget(button("Privacy details…", self.show_details, "quiet"))
        self.setSizeGripEnabled(False)
        work.messages.notice.connect(lambda text: self.showMessage(f"  {text}", NOTICE_MS))
        work.sources.tables_changed.connect(self._test_isolation)
        work.edits.changed.connect(self._refresh)
        models.changed.connect(self._refresh)
        self._refresh()

    def _test_isolation(self) -> None:
        def found(isolation: Isolation) -> None:
            self.isolation = isolation
            self._refresh()

        workspace = self._work.workspace
        if workspace.tables:
            Task(
                self,
                lambda _: workspace.kernel.isolation(),
                found,
                self._work.messages.problem.emit,
            )

    def show_details(self) -> None:
        isolation, private = self.isolation, self._work.settings.private
        network = [f"Sending queries to {address}" for address in self._servers()]
        if self._models.fetching:
            network.append("Getting a model")
        stored = "Settings, models, and a log that holds none of your data"
        if not private:
            stored += "; recent file names, and unsaved work"
        facts = {
            "Network": network or ["Not in use."],
            "The code that answers you was tested here": isolation.lines
            if isolation
            else ["Not yet. It is tested when a file has been opened."],
            "Kept on disk": [f"{stored}. Never a copy of your files.", f"In {home()}"],
        }
        PrivacyDialog(facts, self).open()

    def copy_diagnostics(self) -> None:
        models = self._models
        entry = models.current.entry if models.current else None
        QApplication.clipboard().setText(diagnostics(entry, models.backend, self.isolation))
        self._work.messages.notice.emit("The diagnostics were copied. They hold none of your data.")

    def _servers(self) -> list[str]:
        return sorted({table.address for table in self._work.workspace.tables if table.address})

    def _refresh(self) -> None:
        facts = []
        if self._models.fetching:
            facts.append("Getting a model")
        if self._servers():
            facts.append("Connected to a database")
        if not facts:
            facts.append("Offline")
        if self.isolation:
            facts.append("Code isolated" if self.isolation.complete else "Code NOT fully isolated")
        facts.append(self._models.status)
        if self._work.settings.private:
            facts.append("Private mode")
        self.facts.setText("   ·   ".join(facts))
