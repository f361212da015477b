"""The plain controls of a step's form. Each holds one argument."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from hushtable.ui.widgets import choice, column, named, without_shortcut
from hushtable_methods.cells import MisfitError

LIST_ROWS = 5


class Field(QWidget):
    """The control for one argument. `argument` raises `MisfitError` if what was typed is unfit."""

    edited = Signal()

    def argument(self) -> Any:
        raise NotImplementedError

    def hold(self, control: QWidget, name: str, changed: Any) -> None:
        """Fill the field with this control, whose `changed` signal counts as an edit."""
        column(named(control, name), on=self)
        self.setFocusProxy(control)
        changed.connect(lambda *_: self.edited.emit())


class Pick(Field):
    def __init__(
        self, name: str, options: Sequence[str], chosen: str | None, unsaid: str = "(none)"
    ) -> None:
        super().__init__()
        # A column that has gone is still shown, so that the preview can say so.
        options = [*options, chosen] if chosen and chosen not in options else options
        self.box = choice(name, {each or unsaid: each for each in options}, chosen)
        self.hold(self.box, name, self.box.currentIndexChanged)

    def argument(self) -> Any:
        return self.box.currentData()


class Ticks(Field):
    """A list to tick. It gives the options in the order in which they were ticked."""

    def __init__(self, name: str, options: Sequence[str], ticked: Sequence[str]) -> None:
        super().__init__()
        self._ticked, self.list = list(ticked), QListWidget()
        for option in dict.fromkeys([*options, *ticked]):
            state = Qt.CheckState.Checked if option in ticked else Qt.CheckState.Unchecked
            QListWidgetItem(option, self.list).setCheckState(state)
        rows = min(max(self.list.count(), 1), LIST_ROWS + 0.5)
        self.list.setFixedHeight(int(rows * max(self.list.sizeHintForRow(0), 18)) + 6)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._toggled)
        self.hold(self.list, name, self.list.itemChanged)

    def argument(self) -> Any:
        return list(self._ticked)

    def _toggled(self, item: QListWidgetItem) -> None:
        self._ticked = [text for text in self._ticked if text != item.text()]
        if item.checkState() == Qt.CheckState.Checked:
            self._ticked.append(item.text())


class Line(Field):
    def __init__(self, name: str, value: object) -> None:
        super().__init__()
        self.line = QLineEdit("" if value is None else str(value))
        self.hold(self.line, name, self.line.textChanged)

    def argument(self) -> Any:
        return self.line.text()


class Lines(Field):
    def __init__(self, name: str, values: Sequence[object]) -> None:
        super().__init__()
        self.text = QPlainTextEdit("\n".join(map(str, values)), tabChangesFocus=True)
        self.text.setPlaceholderText("One on each line")
        self.text.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 18)
        self.hold(self.text, name, self.text.textChanged)

    def argument(self) -> Any:
        return [line for line in self.text.toPlainText().splitlines() if line]


class Count(Field):
    def __init__(self, name: str, value: int | None, optional: bool = False) -> None:
        super().__init__()
        self.box = QSpinBox(minimum=0 if optional else 1, maximum=2**31 - 1)
        self.box.setSpecialValueText("As many as fit" if optional else "")
        self.box.setValue(min(value or 0, self.box.maximum()))
        self.hold(self.box, name, self.box.valueChanged)

    def argument(self) -> Any:
        return self.box.value()


class Tick(Field):
    def __init__(self, name: str, ticked: bool) -> None:
        super().__init__()
        self.box = QCheckBox(without_shortcut(name))
        self.box.setChecked(ticked)
        self.hold(self.box, name, self.box.toggled)

    def argument(self) -> Any:
        return self.box.isChecked()


class Figures(Field):
    """A small table of labels, each with a number. There is always a spare row."""

    def __init__(self, name: str, figures: dict[str, float]) -> None:
        super().__init__()
        self.grid = QTableWidget(len(figures) + 1, 2)
        self.grid.setHorizontalHeaderLabels(["Text", "Number"])
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.verticalHeader().hide()
        self.grid.setFixedHeight(150)
        for place, (text, figure) in enumerate(figures.items()):
            self.grid.setItem(place, 0, QTableWidgetItem(text))
            self.grid.setItem(place, 1, QTableWidgetItem(f"{figure:.15g}"))
        self.grid.cellChanged.connect(
            lambda place, _: self.grid.setRowCount(max(place + 2, self.grid.rowCount()))
        )
        self.hold(self.grid, name, self.grid.cellChanged)

    def argument(self) -> Any:
        figures: dict[str, float] = {}
        for place in range(self.grid.rowCount()):
            items = (self.grid.item(place, side) for side in (0, 1))
            text, figure = (item.text().strip() if item else "" for item in items)
            try:
                if text:
                    figures[text] = float(figure)
            except ValueError as error:
                raise MisfitError(f"Give “{text}” a number, such as 1250.5.") from error
        return figures
