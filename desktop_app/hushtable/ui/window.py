"""The main window: puts the parts together, and takes files in."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QFileDialog,
    QMainWindow,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from hushtable.analyst.steps import Answer, Export
from hushtable.samples import SAMPLE
from hushtable.sources import passwords
from hushtable.sources.databases.address import Address
from hushtable.sources.opening import EXTENSIONS, Origin
from hushtable.sources.source import Table
from hushtable.ui import theme
from hushtable.ui.ask.tab import AskTab
from hushtable.ui.charts.tab import ChartsTab
from hushtable.ui.data.tab import DataTab
from hushtable.ui.dialogs.connecting import ConnectDialog
from hushtable.ui.dialogs.models import ModelsDialog
from hushtable.ui.dialogs.password import PasswordDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.menus import add_menus
from hushtable.ui.report.exporting import ReportExporter
from hushtable.ui.report.new_files import NewFiles
from hushtable.ui.report.tab import ReportTab
from hushtable.ui.sidebar import Sidebar
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.models import Models
from hushtable.ui.state.suggestions import Suggestions
from hushtable.ui.state.work import Work
from hushtable.ui.status import Status
from hushtable.ui.strips import Banner, ProgressStrip
from hushtable.ui.welcome import ModelOffer, Welcome
from hushtable.ui.widgets import ask_person, column
from hushtable.workspace import home
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.home import WORKSPACE_SUFFIX, Settings

_OPENABLE = f"Data, documents and workspaces ({' '.join(f'*{suffix}' for suffix in (*EXTENSIONS, WORKSPACE_SUFFIX))});;All files (*)"


class Window(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.work = work = Work(settings, self)
        self.models, self.conversation, self.exporter = (
            Models(work),
            Conversation(work),
            Exporter(work, self),
        )
        self.suggestions = Suggestions(work, self.models, self.conversation)
        self._may_close = False

        self.ask = AskTab(
            work, self.models, self.conversation, self.suggestions, self.exporter, self.show_models
        )
        self.data, self.charts = (
            DataTab(work, self.exporter),
            ChartsTab(work, self.suggestions, self.exporter),
        )
        self.reports = ReportExporter(work, self.exporter, self)
        self.report = ReportTab(work, self.exporter, self.export_report, self.show_models)
        self._new_files = NewFiles(work, self.conversation, self)
        self.sidebar, self.tabs = Sidebar(work, self.choose_files, self._choose_file), QTabWidget()
        for name, tab in (("Ask", self.ask), ("Data", self.data), ("Charts", self.charts)):
            self.tabs.addTab(tab, name)
        self.tabs.addTab(self.report, "Report")
        sides = QSplitter(handleWidth=1, childrenCollapsible=False)
        sides.addWidget(self.sidebar)
        sides.addWidget(self.tabs)
        sides.setStretchFactor(1, 1)
        sides.setSizes([250, 950])
        self._pages, centre = QStackedWidget(), QWidget()
        self._pages.addWidget(
            Welcome(
                ModelOffer(self.models, self.show_models),
                self.choose_files,
                lambda: self.connect_database(),
                lambda: self.open([SAMPLE]),
                self._open_month_end,
            )
        )
        self._pages.addWidget(sides)
        self.problems, self.outdated, self.progress = (
            Banner(),
            Banner(),
            ProgressStrip(lambda: work.cancel(), margin=10),
        )
        # Apart from problems, which the next question clears away.
        self.remarks = Banner()
        column(
            self.problems,
            self.remarks,
            self.outdated,
            self._pages,
            self.progress,
            on=centre,
            spacing=0,
        ).setStretch(3, 1)
        self.setCentralWidget(centre)
        self.status = Status(work, self.models)
        self.setStatusBar(self.status)
        add_menus(self)
        self.setAcceptDrops(True)
        self.resize(1240, 780)
        self.restoreGeometry(settings.window)

        work.password_needed.connect(lambda request: PasswordDialog(request, self).open())
        work.problem.connect(self.problems.say)
        work.remarked.connect(self._remark)
        work.replayed.connect(self.remarks.say)
        work.progress.connect(self.progress.report)
        work.changed.connect(self._refresh)
        self.conversation.started.connect(self.problems.hide)
        self.conversation.answered.connect(self._lead_to_report, Qt.ConnectionType.QueuedConnection)
        self.data.checkup.found.connect(self._count_findings)
        self.sidebar.column_chosen.connect(self._show_column)
        self._refresh()

    def open(self, origins: Sequence[Origin]) -> None:
        def add_sources() -> None:
            if others := [path for path in paths if path not in saved]:
                self._new_files.open(others)
            for address in (origin for origin in origins if isinstance(origin, Address)):
                self.work.connect_to(address)

        def load() -> None:
            self.work.load(saved[0].absolute())
            add_sources()

        self.problems.hide()
        paths = [origin for origin in origins if isinstance(origin, Path)]
        if saved := [path for path in paths if path.suffix.lower() == WORKSPACE_SUFFIX]:
            self.after_saving(load)
        else:
            add_sources()

    def connect_database(self, address: str = "") -> None:
        ConnectDialog(self.work, self, address).open()

    def choose_files(self) -> None:
        self.open(
            [
                Path(name)
                for name in QFileDialog.getOpenFileNames(
                    self, "Open", self._last_folder(), _OPENABLE
                )[0]
            ]
        )

    def paste(self) -> None:
        self._take(QGuiApplication.clipboard().mimeData())

    def save(self, choose: bool = False, then: Callable[[], object] | None = None) -> None:
        if not choose and self.work.saved_by_another:
            text = "Another window or person has saved this workspace since you opened it."
            if not (answer := ask_person(self, text, "Save mine as…", "Replace theirs")):
                return
            choose = answer != "Replace theirs"
        name = self.work.table.name if self.work.table else "workspace"
        if file := (not choose and self.work.file) or self.exporter.choose_file(
            name, {"Hushtable workspace": WORKSPACE_SUFFIX}
        ):
            self.work.save(file, then)

    def after_saving(self, then: Callable[[], object]) -> None:
        """Go on to something that ends this workspace, once the person has had their say."""
        answer = (
            ask_person(self, "Save this workspace first?", "Save", "Don’t save")
            if self.work.would_be_lost
            else "Don’t save"
        )
        if answer:
            self.conversation.stop()
        if answer == "Save":
            self.save(then=then)
        elif answer:
            then()

    def forget_everything(self) -> None:
        text = "Forget the settings, the recent files and all unsaved work, and close what is open?\n\nYour own files, saved workspaces and models stay."
        if ask_person(self, text, "Forget everything"):
            self.conversation.stop()
            self.work.cancel_all()
            self.work.unsaved = False
            self.work.keeper.forget()
            self.work.new()
            self.ask.composer.clear()
            passwords.forget_all()
            home.forget_everything(self.work.settings)
            theme.apply(self.work.settings.theme)
            self.work.apply_settings()

    def run_all_again(self) -> None:
        self.problems.hide()
        self.conversation.run_all_again()

    def export_report(self, export: Export | None = None) -> None:
        """An empty one first takes the conversation's answers."""
        self.work.fill_report()
        if self.work.report.items:
            self.tabs.setCurrentWidget(self.report)
        self.reports.offer_report(export)

    def show_models(self) -> None:
        ModelsDialog(self.work, self.models, self).open()

    def show_tab(self, place: int, focus: QWidget | None = None) -> None:
        self.tabs.setCurrentIndex(place)
        (focus or self.tabs.currentWidget()).setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        # A move would have the file manager delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._take(event.mimeData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._say_if_outdated()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.work.writing and not self._may_close:
            self.work.afterwards(self.close)
        elif not self._may_close:
            self.after_saving(self._shut_down)
        event.setAccepted(self._may_close)

    def _shut_down(self) -> None:
        self._may_close = True
        if not self.work.settings.private:
            self.work.settings.window = bytes(self.saveGeometry().data())
            self.work.store_settings()
        self.suggestions.stop()
        self.models.close()
        self.work.close()
        self.close()

    def _take(self, content: QMimeData) -> None:
        if paths := [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]:
            self.open(paths)
        elif "\n" in content.text().strip():
            self.work.paste(content.text())
        else:
            self.problems.say(
                "That is neither a file on this computer nor a table. Copy the cells with their headings, and try again."
            )

    def _lead_to_report(self, answer: Answer) -> None:
        if answer.export:
            self.export_report(answer.export)

    def _open_month_end(self) -> None:
        from hushtable.samples import month_end

        def next_month() -> None:
            self.remarks.hide()
            self.open(month_end.NEXT_FILES)

        def show() -> None:
            self.tabs.setCurrentWidget(self.report)
            ways = {"Open next month’s files": next_month, "Dismiss": self.remarks.hide}
            self.remarks.say(month_end.ABOUT, ways)

        self.work.start_with(month_end.build, show)

    def _last_folder(self) -> str:
        return str(next((Path(path).parent for path in self.work.settings.recent), Path.home()))

    def _choose_file(self) -> Path | None:
        name = QFileDialog.getOpenFileName(
            self, "Read this file in its place", self._last_folder(), _OPENABLE
        )[0]
        return Path(name) if name else None

    def _find_file(self, source: SavedSource) -> None:
        if path := self._choose_file():
            self.work.read_again(source, path)

    def _show_column(self, place: int) -> None:
        self.tabs.setCurrentWidget(self.data)
        self.data.show_column(place)

    def _show_steps(self, table: Table) -> None:
        self.work.choose(table)
        self.show_tab(1, self.data.steps.list)

    def _count_findings(self, count: int) -> None:
        self.tabs.setTabText(1, f"Data ({count} to check)" if count else "Data")

    def _refresh(self) -> None:
        work, was_empty = self.work, not self._pages.currentIndex()
        self._pages.setCurrentIndex(bool(work.workspace.tables or work.missing or work.has_results))
        if was_empty and self._pages.currentIndex():
            self.show_tab(0)
        self.setWindowTitle(f"{work.file.stem}[*] – Hushtable" if work.file else "Hushtable[*]")
        count = len(work.report.results)
        self.tabs.setTabText(3, f"Report ({count})" if count else "Report")
        self.setWindowModified(self.work.would_be_lost)
        self._say_if_outdated()

    def _remark(self, text: str, waiting: int) -> None:
        ways: dict[str, Callable[[], object]] = {}
        if waiting:
            whose = "another window" if waiting == 1 else f"{waiting} other windows"
            text += f"\nUnsaved work from {whose} is waiting. Open it now, or at the next start."
            ways["Open waiting work"] = lambda: self.after_saving(self.work.recover)
        self.remarks.say(text.strip(), ways | {"Dismiss": self.remarks.hide})

    def _say_if_outdated(self) -> None:
        work = self.work
        if work.missing:
            source, reason = work.missing[0]
            ways: dict[str, Callable[[], object]] = (
                {"Connect…": lambda: self.connect_database(source.address or "")}
                if source.address
                else {"Find the file…": lambda: self._find_file(source)}
            )
            self.outdated.say(reason, ways | {"Go on without it": lambda: work.remove(source.name)})
        elif changed := work.changed_on_disk():
            self.outdated.say(
                f"{changed[0].name} has changed since it was read.",
                {"Read it again": lambda: self.open(changed)},
            )
        elif gone := work.gone_from_disk():
            self.outdated.say(
                f"{gone[0].name} is no longer where it was. Put it back before you close this workspace."
            )
        elif stuck := work.stuck:
            waiting = next((table for table in stuck if table.waits_for_consent), None)
            ways = {"Run the code": work.agree_to_code} if waiting else {}
            shown = {"Show the steps": lambda: self._show_steps(waiting or stuck[0])}
            self.outdated.say((waiting or stuck[0]).trouble or "", ways | shown)
        elif (work.answered_on is not None and work.has_results) or work.has_outdated_answers:
            live = any(source.address for source in work.answered_on or ())
            self.outdated.say(
                f"The data {'may have' if live else 'has'} changed since these answers were worked out.",
                {"Run every question again": self.run_all_again},
            )
        else:
            self.outdated.hide()
