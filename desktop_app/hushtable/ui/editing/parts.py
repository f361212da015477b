"""An answer's parts as chips. A click on one opens its form beneath them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QWidget

from hushtable.analyst.editing.editable import Editable
from hushtable.analyst.editing.offers import EntryError
from hushtable.analyst.editing.parts import Kind, Part, parts_of, without
from hushtable.ui.editing.forms import FigureForm, Form, HavingForm, PerForm, RowsForm, TableForm
from hushtable.ui.editing.result import ResultForm
from hushtable.ui.widgets import STRETCH, Flow, button, column, discard, frame, label, row, tooltip

MAX_CHIP_PX = 380
FORMS: dict[Kind, type[Form]] = {
    "figure": FigureForm, "per": PerForm, "across": PerForm, "rows": RowsForm,
    "having": HavingForm, "result": ResultForm, "table": TableForm,
}  # fmt: skip


@dataclass(frozen=True)
class Section:
    """A captioned run of chips, for parts of these `kinds`.

    If it has a name for a `new` part, one of the first kind can be added.
    """

    caption: str
    kinds: tuple[Kind, ...]
    new: str = ""


_TABLE = Section("Table", ("table",))
OF_A_READING: Sequence[Section] = (
    Section("Figure", ("figure",), "a figure"),
    Section("Per", ("per", "across"), "a group"),
    Section("Rows", ("rows",), "a filter"),
    Section("Result", ("result", "having"), "an order or a limit"),
    _TABLE,
)
OF_A_CHART = (OF_A_READING[2],)
OF_A_PIVOT: Sequence[Section] = (
    _TABLE,
    Section("Filters", ("rows",), "a filter"),
    Section("Rows", ("per",), "a group"),
    Section("Columns", ("across",), "columns"),
    Section("Values", ("figure",), "a figure"),
    Section("Result", ("result", "having"), "an order or totals"),
)


class PartsBox(QWidget):
    """Shows a recipe's parts, and sends `wanted` with the recipe after an edit.

    Tables come and go, so before a form opens `refresh` is asked for the parts as they are now.
    """

    wanted = Signal(object)

    def __init__(
        self,
        editable: Editable,
        sections: Sequence[Section],
        refresh: Callable[[Callable[[Editable], object]], object],
    ) -> None:
        super().__init__()
        self._editable, self._refresh, self._is_pivot = editable, refresh, sections is OF_A_PIVOT
        self.form: Form | None = None
        self._panel: QWidget | None = None
        self._chips: list[QPushButton] = []
        self._problem = label()
        self._layout = column(on=self, spacing=6)
        lines = [line for section in sections if (line := self._line(section))]
        if not self._is_pivot:
            lines = [[part for line in lines for part in line]]
        for line in lines:
            self._layout.addWidget(flow := Flow())
            flow.set_parts(line)

    def refuse(self, reason: str) -> None:
        self._problem.setText(reason)
        self._problem.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.form and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._apply()
        else:
            super().keyPressEvent(event)

    def _line(self, section: Section) -> list[QWidget]:
        recipe, kind = self._editable.recipe, section.kinds[0]
        if (kind == "result" and recipe.is_figure) or (kind == "across" and not recipe.per):
            return []
        if kind == "table" and len(self._editable.tables.sources) == 1:
            return []
        parts = [part for part in parts_of(self._editable) if part.kind in section.kinds]
        chips = [self._chip(self._shown(part), part, part.words) for part in parts]
        if section.new and not (
            kind in ("result", "across") and any(p.kind == kind for p in parts)
        ):
            chips.append(self._chip("+", Part(kind), f"Add {section.new}"))
        caption, first = label(section.caption.upper(), "caption", wrap=False), QWidget()
        if self._is_pivot:
            caption.setFixedWidth(caption.fontMetrics().horizontalAdvance("COLUMNS") + 6)
        # Kept together, so that no line ends in a caption.
        row(caption, chips[0], on=first, spacing=6)
        chips[-1].setProperty("last", True)
        return [first, *chips[1:]]

    def _shown(self, part: Part) -> str:
        words = (
            f"{part.words}, across" if part.kind == "across" and not self._is_pivot else part.words
        )
        return self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, MAX_CHIP_PX)

    def _chip(self, text: str, part: Part, name: str) -> QPushButton:
        chip = button(text, look="part" if part.words else "add")
        chip.setAccessibleName(name)
        chip.setToolTip(tooltip(f"{name}\nClick to change it" if part.words else name))
        chip.setCheckable(True)
        chip.clicked.connect(lambda: self._clicked(chip, part))
        self._chips.append(chip)
        return chip

    def _clicked(self, chip: QPushButton, part: Part) -> None:
        opening = chip.isChecked()
        self._close()
        if opening:
            self._refresh(partial(self._open, chip, part))

    def _open(self, chip: QPushButton, part: Part, editable: Editable) -> None:
        self._close()
        chip.setChecked(True)
        self._editable, recipe = editable, editable.recipe
        self.form, self._panel = FORMS[part.kind](editable, part), frame("panel")
        self._problem = label(look="warning")
        self._problem.hide()
        extras = []
        if part.words and (rest := without(recipe, part)).settled() != recipe:
            extras.append(button("Remove", lambda: self.wanted.emit(rest), "quiet"))
        if part.kind == "result" and recipe.per and not recipe.across:
            test = partial(self._open, chip, Part("having"), editable)
            extras.append(button("Keep by figure…", test, "quiet"))
        ends = button("Cancel", self._close), button("Apply", self._apply, "primary")
        column(self.form, self._problem, row(*extras, STRETCH, *ends), on=self._panel, margin=12)
        self._layout.addWidget(self._panel)
        self._panel.show()
        chip.setFocus()

    def _close(self) -> None:
        for chip in self._chips:
            chip.setChecked(False)
        if self._panel:
            discard(self._panel)
        self.form, self._panel, self._problem = None, None, label()

    def _apply(self) -> None:
        before = self._editable.recipe
        try:
            recipe = self.form.recipe() if self.form else before
        except EntryError as error:
            self.refuse(str(error))
            return
        if recipe.settled() == before:
            self._close()
        else:
            # As in a spreadsheet, a pivot table has totals until they are turned off.
            first_group = self._is_pivot and not before.per
            self.wanted.emit(replace(recipe, totals=True) if first_group else recipe)
