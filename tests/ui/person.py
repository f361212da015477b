"""Someone at the real window."""

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPushButton

from hushtable.analyst.taught import Taught
from hushtable.reports.report import Report
from hushtable.ui.application import start
from hushtable.ui.charts.view import ChartView
from tests.support import SCRIPTED, TODAY, Scripted

PATIENCE_MS = 120_000


class Person:
    def __init__(self, qtbot, *sources, model=None):
        self.qtbot = qtbot
        self.window = start(QApplication.instance(), sources, model)
        self.workspace = self.window.work.workspace
        self.workspace.today = TODAY

    def until(self, holds):
        self.qtbot.waitUntil(lambda: bool(holds()), timeout=PATIENCE_MS)
        return holds()

    def settle(self):
        window = self.window
        self.until(lambda: not (window.work.jobs.busy or window.conversation.busy))

    def drop(self, *paths):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = (Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)  # fmt: skip
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(9, 9), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), *how))
        self.settle()

    def script(self, *replies):
        self.until(lambda: self.window.models.card_bytes is not None)
        self.workspace.model, self.workspace.budget = Scripted(*replies), SCRIPTED

    def type(self, question):
        self.qtbot.keyClicks(self.window.ask.composer, question)
        self.qtbot.keyClick(self.window.ask.composer, Qt.Key.Key_Return)

    def ask(self, question, *replies):
        """Gives the answer's card."""
        if replies:
            self.script(*replies)
        self.type(question)
        return self.last_card()

    def last_card(self):
        self.settle()
        turns = self.window.ask.turns
        self.until(lambda: turns.is_complete)
        self.until(turns.cards[-1].isVisible)
        self.wait_for_charts(turns.cards[-1])
        return turns.cards[-1]

    def wait_for_charts(self, within):
        self.until(lambda: not any(view.is_waiting for view in within.findChildren(ChartView)))

    def press(self, name, within=None):
        def found():
            buttons = (within or self.window).findChildren(QPushButton)
            # In a card that has only just come, a button may have no height yet.
            shown = (b for b in buttons if b.isVisible() and b.height())
            return [b for b in shown if b.accessibleName().startswith(name)]

        self.qtbot.mouseClick(self.until(found)[0], Qt.MouseButton.LeftButton)

    def choose(self, name, within=None):
        """From a menu."""
        actions = (within or self.window).findChildren(QAction)
        action = next(a for a in actions if a.text().replace("&", "").startswith(name))
        assert action.isEnabled()
        action.trigger()

    def dialog(self, kind):
        return self.until(lambda: [d for d in self.window.findChildren(kind) if d.isVisible()])[0]

    def sees(self, text, within=None):
        labels = (within or self.window).findChildren(QLabel)
        return any(text in label.text() for label in labels if label.isVisible())

    def start_over(self):
        """With the same table, and nothing asked, taught or open."""
        window, workspace = self.window, self.workspace
        window.conversation.stop()
        for dialog in window.findChildren(QDialog):
            dialog.done(0)
        self.settle()
        workspace.answers, workspace.notes, workspace.model = [], [], None
        workspace.taught, workspace.report = Taught(), Report()
        window.work.file.replaced.emit()
        window.work.sources.table_chosen.emit()
        window.work.edits.unsaved = False
        window.work.edits.changed.emit()
        window.work.messages.clear_problem()
        window.ask.composer.clear()
        window.tabs.go_to("Ask")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def leave(self):
        self.window.work.edits.unsaved = False
        if self.window.isVisible():
            self.window.close()
        self.window.deleteLater()
