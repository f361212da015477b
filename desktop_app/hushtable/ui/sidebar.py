"""The open sources, each with its columns and their shapes, and how they relate."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from hushtable.cleaning.table import original_of
from hushtable.sources.browsing import outline
from hushtable.sources.source import Document, Table
from hushtable.ui.data.outline import outline_picture
from hushtable.ui.relations import Relations
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, column, counted, label, named, row, tooltip

MAX_LISTED_COLUMNS = 200
_FILES = "Files"
OUTLINE = QSize(60, 16)


class Sidebar(QFrame):
    """The list of open tables, in which one is chosen, replaced or closed."""

    column_chosen = Signal(int)

    def __init__(
        self, work: Work, add_files: Callable[[], object], choose_file: Callable[[], Path | None]
    ) -> None:
        super().__init__()
        self.setProperty("look", "sidebar")
        self._work, self._choose_file = work, choose_file
        self._items: dict[Table, QTreeWidgetItem] = {}
        self._drawing: Task | None = None
        self.tree = tree = named(
            QTreeWidget(),
            "Sources",
            columnCount=2,
            headerHidden=True,
            indentation=14,
            iconSize=OUTLINE,
        )
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        add = button("+ Add", add_files, "quiet")
        add.setAccessibleName("Add files")
        column(
            row(label("SOURCES", "caption", wrap=False), STRETCH, add, margin=4),
            tree,
            Relations(work),
            on=self,
            margin=8,
            spacing=2,
        )
        self.setMinimumWidth(200)
        tree.currentItemChanged.connect(self._entered)
        tree.itemClicked.connect(self._opened)
        tree.itemActivated.connect(self._opened)
        tree.customContextMenuRequested.connect(self._menu)
        work.sources.tables_changed.connect(self._list_tables)
        work.sources.table_chosen.connect(self._list_columns)

    def replace_chosen(self) -> None:
        if (table := self._work.sources.table) and (path := self._choose_file()):
            self._work.sources.replace_files({table.name: path})

    def remove_chosen(self) -> None:
        if self._work.sources.table:
            self._work.sources.remove(self._work.sources.table.name)

    def _list_tables(self) -> None:
        """List the tables, with those of one server or of one file under its name."""
        tables = self._work.workspace.tables
        sharing = Counter(map(_origin, tables))
        headings = {table: _heading(table, sharing[_origin(table)] == 1) for table in tables}
        self.tree.blockSignals(True)
        self._items = {}
        self.tree.clear()
        for heading, alike in groupby(tables, headings.__getitem__):
            if set(headings.values()) != {_FILES}:
                item = QTreeWidgetItem(self.tree, [heading])
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setFirstColumnSpanned(True)
            self._items |= {table: self._table_item(table) for table in alike}
        self.tree.blockSignals(False)
        self._list_columns()

    def _table_item(self, table: Table) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.tree, [table.name, _size(table)])
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setToolTip(0, tooltip("\n".join([table.name, _origin(table), *table.notes[:8]])))
        return item

    def _list_columns(self) -> None:
        """List the columns of the chosen table only, since a folder may hold two hundred tables."""
        if self._drawing:
            self._drawing.cancel()
        table = self._work.sources.table
        self.tree.blockSignals(True)
        for each, item in self._items.items():
            item.takeChildren()
            if each is table and isinstance(each, Document):
                self.tree.setCurrentItem(item)
            elif each is table:
                item.addChildren(
                    [QTreeWidgetItem([c.name]) for c in each.profile.columns[:MAX_LISTED_COLUMNS]]
                )
                item.setExpanded(True)
                self.tree.setCurrentItem(item)
                self._drawing = Task(self, partial(_outlines, each), partial(_draw, item))
        self.tree.blockSignals(False)

    def _entered(self, item: QTreeWidgetItem | None) -> None:
        if table := next((table for table, its in self._items.items() if its is item), None):
            self._work.sources.choose(table)

    def _opened(self, item: QTreeWidgetItem) -> None:
        if parent := item.parent():
            self.column_chosen.emit(parent.indexOfChild(item))

    def _menu(self, position: QPoint) -> None:
        if not (table := self._work.sources.table):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Replace with another file…", self.replace_chosen)
        menu.addAction(
            f"Close this {'document' if isinstance(table, Document) else 'table'}",
            self.remove_chosen,
        )
        alike = [each.name for each in self._items if _origin(each) == _origin(table)]
        if len(alike) > 1 and table.pasted is None:
            what = "server" if table.address else "file"
            menu.addAction(
                f"Close all {len(alike)} tables of its {what}",
                partial(self._work.sources.remove, *alike),
            )
        menu.popup(self.tree.viewport().mapToGlobal(position))


def _origin(table: Table) -> str:
    if not original_of(table):
        return f"Made by the steps of {table.name}"
    return str(table.path or table.address or "Pasted cells")


def _heading(table: Table, alone: bool) -> str:
    if table.address:
        return f"Database {table.address.rpartition('@')[2].rpartition('//')[2]}"
    return _FILES if alone or table.path is None else table.path.name


def _size(table: Table) -> str:
    if isinstance(table, Document):
        pages = table.profile.columns[0].high
        return f"{pages} pages" if pages != 1 else "document"
    return counted(table.profile.rows, "row")


def _outlines(table: Table, task: Task) -> list[list[int]]:
    """The bars that sum up each column. There are none if only the first rows are at hand."""
    columns = table.profile.columns[:MAX_LISTED_COLUMNS] if table.is_whole else ()
    return [
        [] if c.is_id or task.stop.is_set() else outline(c, table.rows.arrow[c.name])
        for c in columns
    ]


def _draw(item: QTreeWidgetItem, outlines: list[list[int]]) -> None:
    for place, counts in enumerate(outlines):
        if child := item.child(place):
            child.setIcon(1, QIcon(outline_picture(counts, OUTLINE.width(), OUTLINE.height())))
