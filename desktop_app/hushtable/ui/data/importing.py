"""The Import settings dialog: overrule how a file is read, and see the effect at once."""

import dataclasses

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QTabWidget, QWidget

from hushtable.sources.matching import likeliest
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions, Role
from hushtable.sources.reading import anchors
from hushtable.sources.reading.grid import Box
from hushtable.sources.reading.grid import Grid as Sheet
from hushtable.sources.source import Table
from hushtable.ui.data.details import TYPE_NAMES
from hushtable.ui.data.sheet import SheetView
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.dialogs.live_preview import LivePreview
from hushtable.ui.exporting import Exporter
from hushtable.ui.grid import Grid
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, choice, column, label, named, row, scrolling
from hushtable.workspace.saving import PASTED, source_of

PREVIEW_ROWS = 500
TRY_AFTER_MS = 150
# A table up to this long is read whole for its preview, so that its last rows can be marked.
WHOLE_ROWS, FIRST_ROWS = 100_000, 10_000
_HINT = "Drag over the cells to choose the table, or click a row’s label to change what it is."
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
        self._original = self._table = table
        self._chosen = given = table.options
        self._types = dict(given.types)
        self._add_fields(table, given)
        self.preview, self.sheet, self.notes = Grid(exporter), SheetView(), label(look="muted")
        self.tabs = self._views(has_sheet=table.placement is not None)
        column(self.notes, STRETCH, on=(page := QWidget()))
        (notes := scrolling(page)).setFixedHeight(5 * self.fontMetrics().lineSpacing())
        sides = row(self._form(table), column(self.tabs, notes), spacing=18)
        sides.setStretch(1, 1)
        self._confirm = self.fill(
            sides,
            confirm="Read it this way",
            confirmed=lambda: work.sources.read_again(
                source_of(self._table), options=self._table.options
            ),
        )
        self.resize(1060, 660)

        self._live = LivePreview(self, self._confirm, self._read, TRY_AFTER_MS)
        self._cells_read_as: tuple[object, ...] | None = None
        self._connect()
        self._show(table)
        if table.placement:
            self._read()

    def _add_fields(self, table: Table, given: ImportOptions) -> None:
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
        self.hidden_rows = QCheckBox("Count hidden and filtered rows")
        self.labels = QCheckBox("Repeat labels that are written once")
        self.currencies = QCheckBox("Add a column with each row’s currency")
        self.hidden_rows.setChecked(given.count_hidden_rows)
        self.labels.setChecked(given.repeat_labels)
        self.currencies.setChecked(given.name_currencies)

    def _form(self, table: Table) -> QFormLayout:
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
        is_mixed = any(each.mixed_units for each in table.profile.columns)
        for switch, applies in (
            (self.hidden_rows, table.placement and table.sheet),
            (self.labels, table.placement),
            (self.currencies, is_mixed),
        ):
            form.addRow(switch)
            form.setRowVisible(switch, bool(applies))
        return form

    def _views(self, has_sheet: bool) -> QTabWidget:
        tabs, page = QTabWidget(), QWidget()
        self._reset = button("Undo my marks", lambda: self._mark(ImportOptions()), "quiet")
        hint = row(label(_HINT, "muted"), self._reset)
        hint.setStretch(0, 1)
        column(hint, self.sheet, on=page, spacing=4).setContentsMargins(0, 4, 0, 0)
        tabs.addTab(page, "The sheet as it is")
        tabs.addTab(self.preview, "The table it gives")
        tabs.setTabVisible(0, has_sheet)
        return tabs

    def _connect(self) -> None:
        self.sheet.range_chosen.connect(self._choose_range)
        self.sheet.role_chosen.connect(self._choose_role)
        for switch in (self.hidden_rows, self.labels, self.currencies):
            switch.toggled.connect(self._live.try_soon)
        for box in (self.separator, self.encoding, self.decimal, self.date_order):
            box.currentIndexChanged.connect(self._live.try_soon)
        self.header_row.valueChanged.connect(self._live.try_soon)
        self.column.currentTextChanged.connect(
            lambda name: self.type.setCurrentIndex(
                max(0, self.type.findData(self._types.get(name)))
            )
        )
        self.type.currentIndexChanged.connect(self._typed)

    def _choose_range(self, box: Box) -> None:
        if area := anchors.area_of(self.sheet.content.sheet, box):
            self.header_row.setValue(-1)
            self._mark(ImportOptions(area=area))

    def _choose_role(self, number: int, role: Role) -> None:
        if placement := self._table.placement:
            sheet = self.sheet.content.sheet
            self._mark(anchors.with_role(self._chosen, sheet, placement, number, role))

    def _mark(self, chosen: ImportOptions) -> None:
        self._chosen = chosen
        self._live.try_soon()

    def _typed(self) -> None:
        types = self._types | {self.column.currentText(): self.type.currentData()}
        if self._types != (types := {name: kind for name, kind in types.items() if kind}):
            self._types = types
            self._live.try_soon()

    def _options(self) -> ImportOptions:
        header = self.header_row.value()
        return ImportOptions(
            self.separator.currentData(), self.encoding.currentData(), None if header < 0 else header,
            self.decimal.currentData(), self.date_order.currentData(), self._types,
            area=self._chosen.area, roles=self._chosen.roles,
            count_hidden_rows=self.hidden_rows.isChecked(), repeat_labels=self.labels.isChecked(),
            name_currencies=self.currencies.isChecked(),
        )  # fmt: skip

    def _read(self) -> None:
        table, options = self._original, self._options()
        splitting = (options.separator, options.encoding)
        needs_cells = table.placement is not None and splitting != self._cells_read_as

        def work(task: Task) -> Table:
            with Opener(task.stop) as opener:
                if needs_cells:
                    cells = _open(opener, table, options, as_it_is=True)[0].rows.arrow
                    task.post(show_cells, Sheet(cells.columns))
                return _read_again(opener, table, options)

        def show_cells(sheet: Sheet) -> None:
            self._cells_read_as = splitting
            self.sheet.show_sheet(sheet, self._table.placement)

        self._live.run(work, self._show, self._refuse)

    def _show(self, table: Table) -> None:
        self._table = table
        self.preview.show_rows(table.rows.arrow.slice(0, PREVIEW_ROWS), table.profile)
        self.sheet.mark(table.placement)
        self.notes.setText("\n".join(table.notes))
        self._reset.setEnabled(bool(self._chosen.area or self._chosen.roles))
        self._confirm.setEnabled(True)
        names = [each.name for each in table.profile.columns]
        if names != [self.column.itemText(place) for place in range(self.column.count())]:
            self.column.clear()
            self.column.addItems(names)

    def _refuse(self, reason: str) -> None:
        self.notes.setText(reason)
        self._confirm.setEnabled(False)


def _open(
    opener: Opener, table: Table, options: ImportOptions, as_it_is: bool = False
) -> list[Table]:
    most = None if table.is_whole and table.profile.rows <= WHOLE_ROWS else FIRST_ROWS
    options = replace(options, sheet=table.sheet if table.placement else None, max_rows=most)
    return opener.open(table.path or PASTED, options, text=table.pasted, as_it_is=as_it_is)


def _read_again(opener: Opener, table: Table, options: ImportOptions) -> Table:
    """Read a table's preview with these options. It carries those that would read all of it."""
    tables = _open(opener, table, options)
    tables = [each for each in tables if each.sheet == table.sheet] or tables
    names = [each.name for each in table.profile.columns]
    found = (likeliest(tables, names, table.options.part) or tables)[0]
    return dataclasses.replace(
        found, name=table.name, options=replace(found.options, sheet=None, max_rows=None)
    )
