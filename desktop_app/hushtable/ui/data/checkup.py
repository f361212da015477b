"""The check-up of the chosen table: what looks wrong, each with its rows and its fix."""

from functools import partial
from itertools import islice, takewhile

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from hushtable.cleaning.checkup.finding import Finding
from hushtable.cleaning.preview import Preview
from hushtable.cleaning.step import Proposal
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, clear, column, counted, label, row, scrolling
from hushtable.workspace.cautions import check_up
from hushtable.workspace.trying_steps import tried

MAX_FINDINGS = 40
LINE_PX = 29
SHOWN_LINES = 3.5
REMEDY_PX = 150


class CheckupPanel(QFrame):
    """Lists what looks wrong in the chosen table. It checks whichever tab is showing."""

    found = Signal(int)
    rows_wanted = Signal(object)

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._work = work
        self._task: Task | None = None
        self.findings: list[Finding] = []
        self._title, lines = label(look="caption", wrap=False), QWidget()
        self._fold = button("Hide", self._toggle, "quiet")
        self._lines = column(on=lines, spacing=0)
        self._scroll = scrolling(lines)
        for part in (lines, self._scroll.viewport()):
            part.setAutoFillBackground(False)
        box = column(row(self._title, STRETCH, self._fold), self._scroll, on=self, spacing=0)
        box.setContentsMargins(12, 4, 6, 6)
        self.hide()

    def check(self) -> None:
        table, tables = self._work.sources.table, self._work.workspace.data
        if self._task:
            self._task.cancel()
        self._show([])

        def examine(task: Task) -> list[Finding]:
            found = check_up(table, tables, self._work.workspace.taught.links) if table else ()
            return list(islice(takewhile(lambda _: not task.stop.is_set(), found), MAX_FINDINGS))

        if table in tables:
            self._task = Task(self, examine, self._show)

    def _show(self, findings: list[Finding]) -> None:
        self.findings = findings
        clear(self._lines)
        for finding in findings:
            fix = button(finding.remedy, partial(self._fix, finding), "quiet")
            fix.setFixedWidth(REMEDY_PX)
            rows = button("Show rows", partial(self.rows_wanted.emit, finding), "quiet")
            line = row(label(finding.text, "warning"), rows, fix, spacing=0)
            line.setStretch(0, 1)
            self._lines.addLayout(line)
        self._title.setText(f"CHECK-UP · {counted(len(findings), 'thing')} to look at".upper())
        self._scroll.setFixedHeight(int(min(len(findings) + 0.3, SHOWN_LINES) * LINE_PX))
        self.setVisible(bool(findings))
        self.found.emit(len(findings))

    def _fix(self, finding: Finding) -> None:
        work, name = self._work, self._work.sources.table.name if self._work.sources.table else ""

        def apply(seen: Preview) -> None:
            work.cleaning.apply(Proposal(name, seen.steps), seen.sentence)

        if not work.jobs.busy:  # Or a double click would add the step twice.
            work.jobs.run(
                "Trying the fix",
                lambda task: tried(work.workspace, name, [finding.fix], task.stop),
                apply,
            )

    def _toggle(self) -> None:
        self._scroll.setVisible(self._scroll.isHidden())
        self._fold.setText("Show" if self._scroll.isHidden() else "Hide")
