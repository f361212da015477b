"""The menu bar and its shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.files import Files
from hushtable.ui.shortcuts import MenusFirst
from hushtable.ui.state.work import Work
from hushtable.ui.tabs import Tabs
from hushtable.ui.widgets import without_shortcut

Command = Callable[[], object]
_ABOUT = "Ask your spreadsheets in plain words. Nothing leaves this computer.\n\nMIT licence. Built with Qt (LGPL), llama.cpp, pandas and pyqtgraph."


@dataclass(frozen=True)
class Commands:
    """What the menus can ask of the rest of the window."""

    replace_table: Command
    close_table: Command
    export_report: Command
    export_conversation: Command
    export_notebook: Command
    forget_everything: Command
    run_all_again: Command
    stop: Command
    show_models: Command
    show_settings: Command
    copy_diagnostics: Command


class MenuBar(QMenuBar):
    """File, Edit, Analyse, View and Help. An item is enabled only while it has something to act on."""

    def __init__(
        self, work: Work, files: Files, tabs: Tabs, analyses: QMenu, commands: Commands
    ) -> None:
        super().__init__()
        self._work, self._files, self._tabs, self._commands = work, files, tabs, commands
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._fill_file(self.addMenu("&File"))
        self._fill_edit(self.addMenu("&Edit"))
        self.addMenu(analyses)
        self._fill_view(self.addMenu("&View"))
        self._fill_help(self.addMenu("&Help"))
        MenusFirst(self)
        work.edits.changed.connect(self._enable_items)
        self._enable_items()

    def _fill_file(self, menu: QMenu) -> None:
        work, files, commands = self._work, self._files, self._commands
        add = partial(self._add, menu)
        add("&New workspace", lambda: files.after_saving(work.file.new), "Ctrl+N")
        add("&Open…", files.choose_and_open, "Ctrl+O")
        add("Connect to a &database…", files.connect_database, "Ctrl+D")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("Replace the table’s &file…", commands.replace_table, when=self._has_tables)
        add("&Close the table", commands.close_table, "Ctrl+W", self._has_tables)
        menu.addSeparator()
        add("&Save workspace", files.save, "Ctrl+S", self._has_work)
        add("Save workspace &as…", files.save_as, "Ctrl+Shift+S", self._has_work)
        self._fill_export(menu.addMenu("&Export"))
        menu.addSeparator()
        add("For&get everything…", commands.forget_everything)
        add("&Quit", lambda: self.window().close(), "Ctrl+Q")

    def _fill_export(self, menu: QMenu) -> None:
        work, workspace, commands = self._work, self._work.workspace, self._commands
        add = partial(self._add, menu)
        add("&Report…", commands.export_report, "Ctrl+E", lambda: work.has_results)
        add("&Conversation…", commands.export_conversation, when=lambda: workspace.answers)
        add(
            "Jupyter &notebook…",
            commands.export_notebook,
            when=lambda: workspace.answers or workspace.history.steps,
        )

    def _fill_edit(self, menu: QMenu) -> None:
        work, workspace, commands = self._work, self._work.workspace, self._commands
        add = partial(self._add, menu)
        add("&Undo the last change", work.cleaning.undo, "Ctrl+Z", lambda: workspace.history.past)
        add("Re&do", work.cleaning.redo, "Ctrl+Shift+Z", lambda: workspace.history.future)
        menu.addSeparator()
        add("&Paste cells as a table", self._files.paste, "Ctrl+Shift+V")
        add("&Find in the data", self._tabs.find_in_data, "Ctrl+F", self._has_tables)
        add("What your &words mean…", lambda: NotesDialog(work, self).open(), when=self._has_tables)
        menu.addSeparator()
        add("&Run every question again", commands.run_all_again, "F5", lambda: work.has_results)
        add("S&top", commands.stop, "Esc")
        menu.addSeparator()
        add("&Models…", commands.show_models, "Ctrl+Shift+M")
        add("&Settings…", commands.show_settings, "Ctrl+,")

    def _fill_view(self, menu: QMenu) -> None:
        for number, name in enumerate(self._tabs.by_name, 1):
            show = partial(self._tabs.go_to, name)
            self._add(menu, f"&{name}", show, f"Ctrl+{number}", self._has_work)

    def _fill_help(self, menu: QMenu) -> None:
        def show_about() -> None:
            text = f"Hushtable {version('hushtable')}\n\n{_ABOUT}"
            QMessageBox.about(self.window(), "About Hushtable", text)

        self._add(menu, "Copy &diagnostics", self._commands.copy_diagnostics)
        self._add(menu, "&About Hushtable", show_about)

    def _add(
        self,
        menu: QMenu,
        text: str,
        command: Command,
        keys: str = "",
        when: Callable[[], object] | None = None,
    ) -> None:
        # The lambda keeps Qt's `checked` from being taken as an optional argument.
        action = menu.addAction(text, lambda: command())
        action.setShortcut(QKeySequence(keys))
        if when:
            self._conditions[action] = when

    def _has_tables(self) -> bool:
        return self._work.has_tables

    def _has_work(self) -> bool:
        return self._work.has_tables or self._work.has_results

    def _enable_items(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in map(Path, self._work.settings.recent):
            text = without_shortcut(f"{path.name}  ({path.parent.name})")
            menu.addAction(text, partial(self._files.open, [path]))
        if menu.isEmpty():
            menu.addAction("None").setEnabled(False)
