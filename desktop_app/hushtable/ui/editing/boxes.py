"""Boxes that each give a term: a column, a value, or the steps of a sum."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from hushtable.analyst.editing import offers
from hushtable.analyst.editing.offers import Columns, EntryError, words_of
from hushtable.charts.spec import spoken
from hushtable.computation.pieces import ALONG_GROUPS, Step
from hushtable.computation.terms import Constant, Field, Operation, Term
from hushtable.ui.widgets import STRETCH, Picker, column, label, row

SIGNS = {"×": "*", "÷": "/", "+": "+", "−": "-"}


class SubjectBox(QWidget):
    """Picks a column, a part of its dates, or a term that the code worked out for itself."""

    changed = Signal()

    def __init__(self, columns: Columns, term: Term | None) -> None:
        super().__init__()
        self._columns, part = columns, ""
        match term:
            case Operation(name, (Field() as dates,)) if name in offers.DATE_PARTS.values():
                term, part = dates, name
        self._own = term
        self.column: Picker[Term] = Picker("Column")
        self.part = Picker("Part of the date", offers.DATE_PARTS, part)
        row(self.column, self.part, on=self, spacing=6)
        self.offer(None)
        self.column.currentIndexChanged.connect(self._column_changed)
        self.part.currentIndexChanged.connect(self.changed)

    def offer(self, kinds: tuple[str, ...] | None) -> None:
        """Offer only the columns of these kinds. Of numbers, an amount is proposed before an id."""
        found: list[Term] = [] if self._own is None or isinstance(self._own, Field) else [self._own]
        found += map(Field, self._columns)
        fitting = [t for t in found if not kinds or offers.kind_of(t, self._columns) in kinds]
        wanted = self.column.value if self.column.count() else self._own
        if wanted not in fitting and kinds:
            amounts = (Field(name) for name, c in self._columns.items() if c.is_measure)
            wanted = next(amounts, None)
        self.column.offer({self._name(term): term for term in fitting}, wanted)
        self.part.setHidden(not self._is_dated())

    def term(self) -> Term:
        if not self.column.count():
            raise EntryError("This table has no column of that kind.")
        chosen, part = self.column.value, self.part.value
        return Operation(part, (chosen,)) if part and self._is_dated() else chosen

    def _name(self, term: Term) -> str:
        """A term as people say it, unless another column has that very name."""
        if not isinstance(term, Field):
            return words_of(term)
        alike = spoken(term.name) != term.name and spoken(term.name) in self._columns
        return term.name if alike else spoken(term.name)

    def _is_dated(self) -> bool:
        chosen = self.column.value if self.column.count() else None
        return isinstance(chosen, Field) and offers.kind_of(chosen, self._columns) == "date"

    def _column_changed(self) -> None:
        self.part.setHidden(not self._is_dated())
        self.changed.emit()


class ValueBox(Picker[Term]):
    """A box in which a value of one `kind` is picked or typed."""

    def __init__(self, kind: str, offered: Mapping[str, Term], term: Term | None = None) -> None:
        super().__init__("Value")
        self._kind = kind
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setMinimumContentsLength(12)
        if completer := self.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        own = {} if term is None or term in offered.values() else {words_of(term): term}
        self.offer({**own, **offered}, term)
        if term is None:
            self.setCurrentIndex(-1)

    def offer_texts(self, texts: list[str]) -> None:
        typed = self.currentText()
        own = {text: t for text, t in self.options.items() if not isinstance(t, Constant)}
        self.offer({**own, **{text: Constant(text) for text in texts}}, None)
        self.setCurrentIndex(self.findText(typed))
        self.setEditText(typed)

    def term(self) -> Term:
        """The chosen value. Typed in another letter case, it is still the one in the list."""
        text = self.currentText()
        alike = (term for name, term in self.options.items() if name.casefold() == text.casefold())
        return self.options.get(text) or next(alike, None) or offers.typed(text, self._kind)


class StepsBox(QWidget):
    """Edits a chain of arithmetic: a line for each step, and an empty one for the next."""

    def __init__(
        self,
        lead: str,
        signs: Mapping[str, str],
        operands: Mapping[str, Term],
        steps: tuple[Step, ...],
    ) -> None:
        super().__init__()
        self._lead, self._signs, self._operands = lead, {"as it is": "", **signs}, operands
        self._layout = column(on=self, spacing=6)
        self.lines: list[tuple[Picker[str], ValueBox]] = []
        for sign, operand in (*steps, ("", None)):
            self._add(sign, operand)

    def steps(self) -> tuple[Step, ...]:
        chosen = ((sign.value, operand) for sign, operand in self.lines if sign.value)
        return tuple((sign, None if sign in ALONG_GROUPS else box.term()) for sign, box in chosen)

    def _add(self, chosen: str, term: Term | None) -> None:
        sign = Picker(self._lead, self._signs, chosen)
        operand = ValueBox("number", self._operands, term)
        self.lines.append((sign, operand))
        self._layout.addLayout(row(lead_label(self._lead), sign, operand, STRETCH, spacing=6))

        def changed() -> None:
            operand.setHidden(sign.value in ("", *ALONG_GROUPS))
            if self.lines[-1][0].value:
                self._add("", None)

        operand.setHidden(chosen in ("", *ALONG_GROUPS))
        sign.currentIndexChanged.connect(changed)


def lead_label(text: str) -> QWidget:
    """A label that starts a line. All have one width, so that the boxes after them line up."""
    lead = label(text, "muted", wrap=False)
    lead.setFixedWidth(lead.fontMetrics().horizontalAdvance("In each row") + 10)
    return lead
