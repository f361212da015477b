"""The status bar. It claims only what was tried on this computer."""

from PySide6.QtWidgets import QStatusBar

from hushtable.ui.dialogs.privacy import PrivacyDialog
from hushtable.ui.state.models import Models
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import button, label
from hushtable.workspace.home import home
from hushtable_kernel.isolation import Isolation

NOTICE_MS = 6000


class Status(QStatusBar):
    def __init__(self, work: Work, models: Models) -> None:
        super().__init__()
        self._work, self._models = work, models
        self.isolation: Isolation | None = None
        self.facts = label(look="muted", wrap=False)
        self.facts.setContentsMargins(10, 2, 10, 2)
        self.addWidget(self.facts)
        self.addPermanentWidget(button("Privacy details…", self.show_details, "quiet"))
        self.setSizeGripEnabled(False)
        work.notice.connect(lambda text: self.showMessage(f"  {text}", NOTICE_MS))
        work.tables_changed.connect(self._probe)
        work.changed.connect(self._refresh)
        models.changed.connect(self._refresh)
        self._refresh()

    def _probe(self) -> None:
        def found(isolation: Isolation) -> None:
            self.isolation = isolation
            self._refresh()

        workspace = self._work.workspace
        if workspace.tables:
            Task(self, lambda _: workspace.kernel.isolation(), found, self._work.problem.emit)

    def show_details(self) -> None:
        isolation, private = self.isolation, self._work.settings.private
        network = [f"Sending queries to {address}" for address in self._servers()]
        network += ["Getting a model"] * bool(self._models.fetching)
        stored = "Settings, models, and a log that holds none of your data"
        stored += "; recent file names, and unsaved work" * (not private)
        facts = {
            "Network": network or ["Not in use."],
            "The code that answers you was tested here": isolation.lines
            if isolation
            else ["Not yet. It is tested when a file has been opened."],
            "Kept on disk": [f"{stored}. Never a copy of your files.", f"In {home()}"],
        }
        PrivacyDialog(facts, self).open()

    def _servers(self) -> list[str]:
        return sorted({table.address for table in self._work.workspace.tables if table.address})

    def _refresh(self) -> None:
        isolation = self.isolation
        network = ["Getting a model"] * bool(self._models.fetching)
        network += ["Connected to a database"] * bool(self._servers())
        facts = [
            *(network or ["Offline"]),
            isolation and ("Code isolated" if isolation.complete else "Code NOT fully isolated"),
            self._models.status,
            self._work.settings.private and "Private mode",
        ]
        self.facts.setText("   ·   ".join(fact for fact in facts if fact))
