"""The main window. It builds the parts, hands each what it needs, and lays them out."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from hushtable.analyst.steps import Answer, Export
from hushtable.samples import SAMPLE
from hushtable.sources import passwords
from hushtable.ui import theme
from hushtable.ui.ask.tab import AskTab
from hushtable.ui.banners import OutdatedBanner, ProblemsBanner, RemarksBanner
from hushtable.ui.chart_cards.tab import ChartsTab
from hushtable.ui.data.tab import DataTab
from hushtable.ui.dialogs.models import ModelsDialog
from hushtable.ui.dialogs.settings import SettingsDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.files import Files
from hushtable.ui.menus import Commands, MenuBar
from hushtable.ui.report.exporting import ReportExporter
from hushtable.ui.report.tab import ReportTab
from hushtable.ui.sidebar import Sidebar
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.models import Models
from hushtable.ui.state.suggestions import Suggestions
from hushtable.ui.state.work import Work
from hushtable.ui.status import Status
from hushtable.ui.strips import ProgressStrip
from hushtable.ui.tabs import Tabs
from hushtable.ui.welcome import ModelOffer, Welcome
from hushtable.ui.widgets import ask_person, column
from hushtable.workspace import home
from hushtable.workspace.home import Settings


class Window(QMainWindow):
    """Shows the welcome page until something is open, and then the sidebar and the tabs."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._may_close = False
        self.work = work = Work(settings, self)
        self.models = models = Models(work)
        self.conversation = conversation = Conversation(work)
        self.suggestions = suggestions = Suggestions(work, models, conversation)
        self.exporter = exporter = Exporter(work, self)
        self.reports = ReportExporter(work, exporter, self)
        self.files = files = Files(work, conversation, exporter, self)

        self.ask = AskTab(work, models, conversation, suggestions, exporter, self._show_models)
        self.data = DataTab(work, exporter)
        self.charts = ChartsTab(work, suggestions, exporter)
        self.report = ReportTab(work, exporter, self._export_report, self._show_models)
        self.tabs = Tabs(work, self.ask, self.data, self.charts, self.report)
        self.sidebar = Sidebar(work, files.choose_and_open, files.choose_replacement)
        self.problems = ProblemsBanner(work, conversation)
        self.remarks = RemarksBanner(work, files)
        self.outdated = OutdatedBanner(work, conversation, files, self.tabs.show_steps)
        self.progress = ProgressStrip(work.jobs.cancel, margin=10)
        self.status = Status(work, models)

        self._lay_out()
        self.setMenuBar(MenuBar(work, files, self.tabs, self.ask.analyses, self._commands()))
        self.setAcceptDrops(True)
        self.resize(1240, 780)
        self.restoreGeometry(settings.window)
        work.jobs.progress.connect(self.progress.report)
        work.edits.changed.connect(self._refresh)
        conversation.answered.connect(self._export_if_asked, Qt.ConnectionType.QueuedConnection)
        self.sidebar.column_chosen.connect(self.tabs.show_column)
        self._refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        # A move would have the file manager delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.files.take(event.mimeData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.files.paste()

    def changeEvent(self, event: QEvent) -> None:
        # The person may be coming back from editing a source file.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.outdated.refresh()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.work.jobs.writing and not self._may_close:
            self.work.jobs.afterwards(self.close)
        elif not self._may_close:
            self.files.after_saving(self._shut_down)
        event.setAccepted(self._may_close)

    def _lay_out(self) -> None:
        welcome = Welcome(
            ModelOffer(self.models, self._show_models),
            self.files.choose_and_open,
            self.files.connect_database,
            lambda: self.files.open([SAMPLE]),
            self._open_month_end,
        )
        self._sides = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._sides.addWidget(self.sidebar)
        self._sides.addWidget(self.tabs)
        self._sides.setStretchFactor(1, 1)
        self._sides.setSizes([250, 950])
        self._pages, centre = QStackedWidget(), QWidget()
        self._pages.addWidget(welcome)
        self._pages.addWidget(self._sides)
        banners = (self.problems, self.remarks, self.outdated)
        layout = column(*banners, self._pages, self.progress, on=centre, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)

    def _commands(self) -> Commands:
        return Commands(
            replace_table=self.sidebar.replace_chosen,
            close_table=self.sidebar.remove_chosen,
            export_report=self._export_report,
            export_conversation=self.reports.offer_conversation,
            export_notebook=self.exporter.save_notebook,
            forget_everything=self._forget_everything,
            run_all_again=self.conversation.run_all_again,
            stop=self.conversation.stop,
            show_models=self._show_models,
            show_settings=lambda: SettingsDialog(self.work, self.models, self).open(),
            copy_diagnostics=self.status.copy_diagnostics,
        )

    def _refresh(self) -> None:
        work, file = self.work, self.work.file.path
        if not (work.has_tables or work.has_results):
            self._pages.setCurrentIndex(0)
        elif self._pages.currentWidget() is not self._sides:
            self._pages.setCurrentWidget(self._sides)
            self.tabs.go_to("Ask")
        self.setWindowTitle(f"{file.stem}[*] – Hushtable" if file else "Hushtable[*]")
        self.setWindowModified(work.edits.would_be_lost)

    def _show_models(self) -> None:
        ModelsDialog(self.work, self.models, self).open()

    def _export_report(self, export: Export | None = None) -> None:
        """Offer to export the report. An empty one first takes the conversation's answers."""
        self.work.reporting.fill_from_conversation()
        if self.work.workspace.report.items:
            self.tabs.setCurrentWidget(self.report)
        self.reports.offer_report(export)

    def _export_if_asked(self, answer: Answer) -> None:
        if answer.export:
            self._export_report(answer.export)

    def _open_month_end(self) -> None:
        from hushtable.samples import month_end

        def next_month() -> None:
            self.remarks.hide()
            self.files.open(month_end.NEXT_FILES)

        def show() -> None:
            self.tabs.setCurrentWidget(self.report)
            actions = {"Open next month’s files": next_month, "Dismiss": self.remarks.hide}
            self.remarks.say(month_end.ABOUT, actions)

        self.work.file.start_with(month_end.build, show)

    def _forget_everything(self) -> None:
        text = "Forget the settings, the recent files and all unsaved work, and close what is open?\n\nYour own files, saved workspaces and models stay."
        if ask_person(self, text, "Forget everything"):
            self.conversation.stop()
            self.work.abandon()
            self.work.file.new()
            self.ask.composer.clear()
            passwords.forget_all()
            home.forget_everything(self.work.settings)
            theme.apply(self.work.settings.theme)
            self.work.apply_settings()

    def _shut_down(self) -> None:
        self._may_close = True
        if not self.work.settings.private:
            self.work.settings.window = bytes(self.saveGeometry().data())
            self.work.settings_store.save()
        self.suggestions.stop()
        self.models.close()
        self.work.close()
        self.close()
