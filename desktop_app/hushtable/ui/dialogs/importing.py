"""Overrule how a file is read, and see the effect at once."""

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.sources.source import Table
from hushtable.ui.data.details import TYPE_NAMES
from hushtable.ui.data.grid import Grid
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import choice, column, label, named, row
from hushtable.workspace.saving import reopen, source_of

PREVIEW_ROWS = 500
_AUTOMATIC = {"Work it out": None}
_SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar |": "|", "Space": " "}
_ENCODINGS = {
    "Unicode (UTF-8)": "utf-8-sig", "Unicode (UTF-16)": "utf-16", "Western": "cp1252", "Western (Mac)": "mac-roman",
    "Central European": "cp1250", "Cyrillic": "cp1251", "Greek": "cp1253", "Turkish": "cp1254", "Hebrew": "cp1255",
    "Arabic": "cp1256", "Japanese": "cp932", "Chinese, simplified": "gb18030", "Chinese, traditional": "big5", "Korean": "cp949",
}  # fmt: skip


class ImportDialog(Dialog):
    def __init__(self, work: Work, exporter: Exporter, table: Table, parent: QWidget) -> None:
        super().__init__(f"How {table.name} is read", parent)
        self._source, given = source_of(table), table.options
        self._types = dict(given.types)
        self._task: Task | None = None
        self.separator = choice("Separator", _AUTOMATIC | _SEPARATORS, given.separator)
        self.encoding = choice("Encoding", _AUTOMATIC | _ENCODINGS, given.encoding)
        self.decimal = choice(
            "Decimal mark",
            _AUTOMATIC | {"Point: 1,234.5": ".", "Comma: 1.234,5": ","},
            given.decimal,
        )
        self.date_order = choice(
            "Dates",
            _AUTOMATIC | {"Day first: 31/01": "day-first", "Month first: 01/31": "month-first"},
            given.date_order,
        )
        self.header_row = named(
            QSpinBox(),
            "Header row (0 for none)",
            minimum=-1,
            maximum=9999,
            specialValueText="Work it out",
        )
        self.header_row.setValue(-1 if given.header_row is None else given.header_row)
        self.column = choice("Column", {c.name: c.name for c in table.profile.columns}, "")
        self.type = choice(
            "Read it as",
            _AUTOMATIC | {name: kind for kind, name in TYPE_NAMES.items()},
            self._types.get(self.column.currentText()),
        )
        self.preview, self.notes = Grid(exporter), label(look="muted")
        form = QFormLayout(verticalSpacing=10)
        for field in (
            self.separator,
            self.encoding,
            self.header_row,
            self.decimal,
            self.date_order,
            self.column,
            self.type,
        ):
            field.setMinimumWidth(170)
            form.addRow(field.accessibleName(), field)
        for field in (self.separator, self.encoding):
            form.setRowVisible(field, table.sheet is None)
        sides = row(
            form, column(label("THE FIRST ROWS", "caption"), self.preview, self.notes), spacing=18
        )
        sides.setStretch(1, 1)
        self._confirm = self.fill(
            sides,
            confirm="Read it this way",
            confirmed=lambda: work.read_again(self._source, options=self._options()),
        )
        self.resize(980, 520)

        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self._read)
        for box in (self.separator, self.encoding, self.decimal, self.date_order):
            box.currentIndexChanged.connect(self._changed)
        self.header_row.valueChanged.connect(self._changed)
        self.column.currentTextChanged.connect(
            lambda name: self.type.setCurrentIndex(
                max(0, self.type.findData(self._types.get(name)))
            )
        )
        self.type.currentIndexChanged.connect(self._typed)
        self.finished.connect(lambda: self._task and self._task.cancel())
        self._show(table)

    def _changed(self) -> None:
        self._soon.start()

    def _typed(self) -> None:
        types = self._types | {self.column.currentText(): self.type.currentData()}
        if self._types != (types := {name: kind for name, kind in types.items() if kind}):
            self._types = types
            self._changed()

    def _options(self) -> ImportOptions:
        header = self.header_row.value()
        return ImportOptions(
            self.separator.currentData(), self.encoding.currentData(), None if header < 0 else header,
            self.decimal.currentData(), self.date_order.currentData(), self._types,
        )  # fmt: skip

    def _read(self) -> None:
        source = replace(
            self._source,
            options=replace(self._options(), max_rows=PREVIEW_ROWS + self.header_row.value()),
        )

        def work(task: Task) -> Table:
            with Opener(task.stop) as opener:
                return reopen(source, opener)

        if self._task:
            self._task.cancel()
        self._task = Task(self, work, self._show, self._refuse)

    def _show(self, table: Table) -> None:
        self.preview.show_rows(table.rows.arrow.slice(0, PREVIEW_ROWS), table.profile)
        self.notes.setText("\n".join(table.notes[:6]))
        self._confirm.setEnabled(True)
        names = [each.name for each in table.profile.columns]
        if names != [self.column.itemText(place) for place in range(self.column.count())]:
            self.column.clear()
            self.column.addItems(names)

    def _refuse(self, reason: str) -> None:
        self.notes.setText(reason)
        self._confirm.setEnabled(False)
