"""Make or change a definition, with the controls that change an answer."""

import calendar
from collections.abc import Callable
from dataclasses import replace

from msgspec import structs
from PySide6.QtWidgets import QLineEdit, QWidget

from hushtable.analyst.editing import meanings
from hushtable.analyst.editing.editable import Editable
from hushtable.analyst.editing.offers import EntryError
from hushtable.analyst.editing.parts import Part
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.taught import Definition
from hushtable.computation.terms import Field
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.editing.boxes import lead_label
from hushtable.ui.editing.forms import FigureForm, Form, RowsForm
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, Picker, clear, column, label, named, row

MAX_WORD_CHARS = 60
_KINDS = {"stands for some of the rows": "filter", "stands for a figure": "figure"}


class DefinitionDialog(Dialog):
    """Edits the definition `start`, or makes a new one about the table of that name."""

    def __init__(
        self,
        tables: Tables,
        start: Definition | str,
        keep: Callable[[Definition], object],
        parent: QWidget,
    ) -> None:
        super().__init__("Definition", parent)
        is_new = isinstance(start, str)
        self._old = Definition("", "", "filter", start, start) if isinstance(start, str) else start
        self._tables, self._keep = tables, keep
        self._editable: Editable | None = None
        self.form: Form | None = None
        self.word = named(QLineEdit(self._old.word, maxLength=MAX_WORD_CHARS), "Word")
        self.kind = Picker("What it stands for", _KINDS, self._old.kind)
        months = {name: number for number, name in enumerate(calendar.month_name) if name}
        self.month = Picker("First month", months, meanings.first_month(self._old))
        self._body, self._problem = column(), label(look="warning")
        naming = row(lead_label("The word"), self.word, self.kind, STRETCH, spacing=6)
        self.fill(naming, self._body, self._problem, STRETCH, confirm="Apply", cancellable=True)
        self.kind.setVisible(is_new)
        self.resize(760, 300)
        if self._old.kind == "calendar":
            self._body.addLayout(row(lead_label("Starts in"), self.month, STRETCH, spacing=6))
        else:
            Task(self, lambda _: meanings.definition_parts(self._old, tables), self._show_form)
        self.kind.currentIndexChanged.connect(lambda: self._show_form(self._editable))

    def accept(self) -> None:
        try:
            self._keep(self._definition())
        except EntryError as error:
            self._problem.setText(str(error))
        else:
            super().accept()

    def _show_form(self, editable: Editable | None) -> None:
        clear(self._body)
        self._editable = editable
        if editable is None:
            self._problem.setText(f"Open the table {self._old.table} to change this.")
            return
        recipe = editable.recipe
        if self.kind.value == "filter":
            self.form = RowsForm(editable, Part("rows", term=next(iter(recipe.filters), None)))
        else:
            amounts = (Field(name) for name, c in editable.columns.items() if c.is_measure)
            term = next(iter((*recipe.figures, *recipe.shown, *amounts)), None)
            if term and not recipe.figures:
                editable = replace(editable, recipe=replace(recipe, shown=(term,)))
            self.form = FigureForm(editable, Part("figure", term=term))
        self._body.addWidget(self.form)

    def _definition(self) -> Definition:
        word = " ".join(self.word.text().split())
        if not word:
            raise EntryError("Type the word.")
        named_so = structs.replace(self._old, word=word)
        if self._old.kind == "calendar":
            return meanings.starting_in(named_so, self.month.value)
        if not (self.form and self._editable):
            raise EntryError(f"Open the table {self._old.table} to change this.")
        if word in self._editable.columns:
            raise EntryError(
                f"“{word}” already names a column or a definition. Choose another word."
            )
        is_filter = self.kind.value == "filter"
        named_so = structs.replace(named_so, kind="filter" if is_filter else "figure")
        return meanings.redefined(named_so, self.form.recipe())
