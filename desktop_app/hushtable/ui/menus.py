"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from hushtable.diagnostics.report import diagnostics
from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.dialogs.settings import SettingsDialog
from hushtable.ui.shortcuts import MenusFirst
from hushtable.ui.widgets import without_shortcut

if TYPE_CHECKING:
    from hushtable.ui.window import Window


def add_menus(window: "Window") -> None:
    work, exporter, workspace = window.work, window.exporter, window.work.workspace
    conditional: dict[QAction, Callable[[], object]] = {}

    def add(
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str = "",
        when: Callable[[], object] | None = None,
    ) -> None:
        action = menu.addAction(text, lambda: act())
        action.setShortcut(QKeySequence(keys))
        if when:
            conditional[action] = when

    def has_tables() -> object:
        return workspace.tables or work.missing

    def has_work() -> object:
        return has_tables() or work.has_results

    file, edit, view, about = (
        window.menuBar().addMenu(name) for name in ("&File", "&Edit", "&View", "&Help")
    )
    window.menuBar().insertMenu(view.menuAction(), window.ask.analyses)
    window.ask.wanted.connect(partial(window.show_tab, 0))
    add(file, "&New workspace", lambda: window.after_saving(work.new), "Ctrl+N")
    add(file, "&Open…", window.choose_files, "Ctrl+O")
    add(file, "Connect to a &database…", window.connect_database, "Ctrl+D")
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_list_recent, recent, window))
    add(file, "Replace the table’s &file…", window.sidebar.replace_chosen, when=has_tables)
    add(file, "&Close the table", window.sidebar.remove_chosen, "Ctrl+W", has_tables)
    file.addSeparator()
    add(file, "&Save workspace", window.save, "Ctrl+S", has_work)
    add(file, "Save workspace &as…", partial(window.save, choose=True), "Ctrl+Shift+S", has_work)
    export = file.addMenu("&Export")
    add(export, "&Report…", window.export_report, "Ctrl+E", lambda: work.has_results)
    add(export, "&Conversation…", window.reports.offer_conversation, when=lambda: workspace.answers)
    add(
        export,
        "Jupyter &notebook…",
        exporter.save_notebook,
        when=lambda: workspace.answers or workspace.history.steps,
    )
    file.addSeparator()
    add(file, "For&get everything…", window.forget_everything)
    add(file, "&Quit", window.close, "Ctrl+Q")

    add(edit, "&Undo the last change", work.undo, "Ctrl+Z", lambda: workspace.history.past)
    add(edit, "Re&do", work.redo, "Ctrl+Shift+Z", lambda: workspace.history.future)
    edit.addSeparator()
    add(edit, "&Paste cells as a table", window.paste, "Ctrl+Shift+V")
    add(
        edit,
        "&Find in the data",
        lambda: window.show_tab(1, window.data.search),
        "Ctrl+F",
        has_tables,
    )
    add(edit, "What your &words mean…", lambda: NotesDialog(work, window).open(), when=has_tables)
    edit.addSeparator()
    add(
        edit,
        "&Run every question again",
        window.run_all_again,
        "F5",
        lambda: work.has_results,
    )
    add(edit, "S&top", window.conversation.stop, "Esc")
    edit.addSeparator()
    add(edit, "&Models…", window.show_models, "Ctrl+Shift+M")
    add(edit, "&Settings…", lambda: SettingsDialog(work, window.models, window).open(), "Ctrl+,")

    for place, name in enumerate(("&Ask", "&Data", "&Charts", "&Report")):
        add(view, name, partial(window.show_tab, place), f"Ctrl+{place + 1}", has_work)
    add(about, "Copy &diagnostics", partial(_copy_diagnostics, window))
    text = f"Hushtable {version('hushtable')}\n\nAsk your spreadsheets in plain words. Nothing leaves this computer.\n\nMIT licence. Built with Qt (LGPL), llama.cpp, pandas and pyqtgraph."
    add(about, "&About Hushtable", lambda: QMessageBox.about(window, "About Hushtable", text))

    def refresh() -> None:
        for action, when in conditional.items():
            action.setEnabled(bool(when()))

    MenusFirst(window.menuBar())
    work.changed.connect(refresh)
    refresh()


def _copy_diagnostics(window: "Window") -> None:
    models = window.models
    entry = models.current.entry if models.current else None
    QApplication.clipboard().setText(diagnostics(entry, models.backend, window.status.isolation))
    window.work.notice.emit("The diagnostics were copied. They hold none of your data.")


def _list_recent(menu: QMenu, window: "Window") -> None:
    menu.clear()
    for path in map(Path, window.work.settings.recent):
        menu.addAction(
            without_shortcut(f"{path.name}  ({path.parent.name})"), partial(window.open, [path])
        )
    if menu.isEmpty():
        menu.addAction("None").setEnabled(False)
