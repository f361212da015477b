"""Controls for what a method found in the data, so that the person can put it right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QHeaderView, QTreeWidget, QTreeWidgetItem

from hushtable.ui.data.steps.fields import Field
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, choice, column, label, named, row

MAX_OFFERED_VALUES = 1_000
MAX_HEADINGS = 60
_VALUE = Qt.ItemDataRole.UserRole


class SpellingsField(Field):
    """Groups of spellings to merge. Only values that the column holds are offered."""

    def __init__(self, cells: pa.ChunkedArray, spellings: Mapping[str, str]) -> None:
        super().__init__()
        self._spellings, self._counts = dict(spellings), dict[str, int]()
        self._unticked: set[str] = set()
        self.tree = named(QTreeWidget(), "Spellings", columnCount=2, headerHidden=True)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.setMinimumHeight(250)
        self.stray, self.usual = choice("Also merge", {}, ""), choice("Into", {}, "")
        prefer = button(
            "Use the selected spelling", lambda: self._prefer(self.tree.currentItem()), "quiet"
        )
        add = row(
            self.stray, label("into", "muted", wrap=False), self.usual, button("Merge", self._add)
        )
        column(self.tree, row(prefer, STRETCH), add, on=self, spacing=4)
        self.tree.itemChanged.connect(self._ticked)
        self.tree.itemDoubleClicked.connect(self._prefer)
        self._list()
        Task(self, lambda _: _counted(cells, [*spellings, *spellings.values()]), self._offer)

    def argument(self) -> Any:
        return {a: b for a, b in self._spellings.items() if a not in self._unticked}

    def _offer(self, counts: dict[str, int]) -> None:
        self._counts = counts
        for box in (self.stray, self.usual):
            box.addItems(sorted(counts, key=str.casefold))
        self._list()

    def _list(self) -> None:
        groups = defaultdict(list)
        for stray, usual in self._spellings.items():
            groups[usual].append(stray)
        self.tree.blockSignals(True)
        self.tree.clear()
        for usual in sorted(groups, key=str.casefold):
            head = self._item(self.tree, usual)
            head.setFlags(head.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            font = head.font(0)
            font.setBold(True)
            head.setFont(0, font)
            for stray in groups[usual]:
                self._item(head, stray)
        self.tree.expandAll()
        self.tree.blockSignals(False)

    def _item(self, parent: Any, value: str) -> QTreeWidgetItem:
        shown = value if value == " ".join(value.split()) else f"“{value}”"
        count = f"{self._counts[value]:,}" if value in self._counts else ""
        item = QTreeWidgetItem(parent, [shown, count])
        item.setData(0, _VALUE, value)
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        ticked = value not in self._unticked
        item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        return item

    def _ticked(self, item: QTreeWidgetItem) -> None:
        if item.parent():
            self._unticked.discard(value := item.data(0, _VALUE))
            if item.checkState(0) == Qt.CheckState.Unchecked:
                self._unticked.add(value)
            self.edited.emit()

    def _prefer(self, item: QTreeWidgetItem | None) -> None:
        if item and (head := item.parent()):
            del self._spellings[chosen := item.data(0, _VALUE)]
            self._merge(head.data(0, _VALUE), chosen)

    def _add(self) -> None:
        usual = self.usual.currentText()
        self._merge(self.stray.currentText(), self._spellings.get(usual, usual))

    def _merge(self, stray: str, usual: str) -> None:
        """Merge a spelling, and those already merged into it, into another."""
        if stray != usual:
            moved = {a: usual if b == stray else b for a, b in self._spellings.items()}
            self._spellings, self._unticked = (
                moved | {stray: usual},
                self._unticked - {stray, usual},
            )
            self._list()
            self.edited.emit()


def _counted(cells: pa.ChunkedArray, wanted: Sequence[str]) -> dict[str, int]:
    """The commonest values, and those that are wanted."""
    values, counts = cells.drop_null().value_counts().flatten()
    commonest = pc.array_sort_indices(counts, order="descending")[:MAX_OFFERED_VALUES]
    named_ones = pc.indices_nonzero(pc.is_in(values, pa.array(wanted, values.type)))
    places = pa.concat_arrays([commonest, named_ones])
    return dict(zip(values.take(places).to_pylist(), counts.take(places).to_pylist(), strict=True))


class HeadingsField(Field):
    """Asks, for each of another table's columns, which of this table's it goes under."""

    def __init__(
        self, ours: Sequence[str], theirs: Sequence[str], lined: Mapping[str, str]
    ) -> None:
        super().__init__()
        options = {"A column of its own": "", **{name: name for name in ours}}
        self._lined = dict(lined)
        self.boxes = {n: choice(n, options, lined.get(n, "")) for n in theirs[:MAX_HEADINGS]}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for name, box in self.boxes.items():
            form.addRow(label(name, wrap=False), box)
            box.currentIndexChanged.connect(lambda _: self.edited.emit())
        if not theirs:
            form.addRow(label("Their headings are all in this table.", "muted"))

    def argument(self) -> Any:
        chosen = self._lined | {name: box.currentData() for name, box in self.boxes.items()}
        return {theirs: ours for theirs, ours in chosen.items() if ours}
