"""The controls for a test of each row: one line for each condition, joined by "and" or "or"."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from hushtable.analyst.editing import offers
from hushtable.analyst.editing.editable import Editable
from hushtable.computation.flattening import joined
from hushtable.computation.pieces import Condition, conditions_of
from hushtable.computation.terms import Field, Operation, Term
from hushtable.ui.editing.boxes import SubjectBox, ValueBox, lead_label
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, Flow, Picker, button, column, discard, label, row

_VALUES_NEEDED = {"missing": 0, "filled": 0, "between": 2}


class ConditionLine(Flow):
    def __init__(
        self, editable: Editable, condition: Condition | None, remove: Callable[[], object]
    ) -> None:
        super().__init__()
        self._editable, self._first = editable, condition
        self.subject = SubjectBox(editable.columns, condition.subject if condition else None)
        self.test: Picker[str] = Picker("Test")
        self.values: list[ValueBox] = []
        self._another = button("or…", lambda: self._show(len(self.values) + 1), "quiet")
        self._another.setAccessibleName("Another value")
        self._to, self.remove = label("to", "muted", wrap=False), button("✕", remove, "quiet")
        self.remove.setAccessibleName("Drop this condition")
        self._texts: list[str] = []
        self._subject_changed(condition)
        self.subject.changed.connect(self._subject_changed)
        self.test.currentIndexChanged.connect(self._test_changed)

    def term(self) -> Term:
        subject, test, first = self.subject.term(), self.test.value, self._first
        # A further value that was left empty is not meant.
        needed = _VALUES_NEEDED.get(test, 1)
        boxes = [box for n, box in enumerate(self.values) if n < needed or box.currentText()]
        options = first.options if first and first.test == test else ()
        column = self._editable.columns.get(subject.name) if isinstance(subject, Field) else None
        values = tuple(box.term() for box in boxes)
        timed = any(":" in str(getattr(value, "value", "")) for value in values)
        # A day takes in all its hours.
        if column and column.is_timed and values and not timed:
            subject = Operation("date", (subject,))
        return Condition(subject, test, values, options).term

    def _subject_changed(self, condition: Condition | None = None) -> None:
        subject, columns = self.subject.term(), self._editable.columns
        self._kind = kind = offers.kind_of(subject, columns)
        tests = dict(offers.tests_for(kind))
        if condition and condition.test not in tests.values():
            tests |= offers.tests_for("number") | offers.tests_for("text")  # type: ignore[operator]
        before = self.test.value if self.test.count() else None
        self.test.offer(tests, condition.test if condition else before)
        old, self._texts = self.values, []
        self.values = [self._box(value) for value in (condition.values if condition else ())]
        self._test_changed()
        for box in old:
            discard(box)
        if isinstance(subject, Field) and kind == "text" and subject.name in columns:
            found = partial(self._found, subject)
            Task(self, lambda _: self._editable.values_of(subject.name), found)

    def _found(self, subject: Term, texts: list[str]) -> None:
        if texts and subject == self.subject.term():
            self._texts = texts
            for box in self.values:
                box.offer_texts(texts)

    def _test_changed(self) -> None:
        several = self.test.value in ("==", "!=")
        self._show(_VALUES_NEEDED.get(self.test.value, max(len(self.values), 1) if several else 1))

    def _box(self, value: Term | None) -> ValueBox:
        subject, columns = self.subject.term(), self._editable.columns
        kind = self._kind
        offered = offers.values_for(subject, columns, self._editable.recipe.table)
        box = ValueBox(kind, offered, value or (offered["yes"] if kind == "boolean" else None))
        if self._texts:
            box.offer_texts(self._texts)
        return box

    def _show(self, count: int) -> None:
        for box in self.values[count:]:
            discard(box)
        self.values = self.values[:count] + [
            self._box(None) for _ in range(count - len(self.values))
        ]
        parts: list[QWidget] = [self.subject, self.test, *self.values]
        if self.test.value == "between":
            parts.insert(3, self._to)
        elif self.test.value in ("==", "!=") and self._kind != "boolean":
            parts.append(self._another)
        self.arrange([*parts, self.remove])


class ConditionsBox(QWidget):
    """Edits a list of conditions. It keeps at least one, unless it is `optional`."""

    def __init__(self, lead: str, editable: Editable, test: Term | None, optional: bool = False):
        super().__init__()
        self._editable, self._optional = editable, optional
        word, conditions = conditions_of(test) if test else ("and", [])
        self.word = Picker("Join the conditions", {"All must hold": "and", "Any may hold": "or"}, word)  # fmt: skip
        self.lines: list[ConditionLine] = []
        self._layout = column(spacing=6)
        more = button("+ Condition", lambda: self.add(None), "quiet")
        more.setAccessibleName("Add a condition")
        lines = column(self._layout, row(more, self.word, STRETCH, spacing=6), spacing=2)
        leading = lead_label(lead)
        leading.setFixedHeight(self.word.sizeHint().height())
        row(column(leading, STRETCH), lines, on=self, spacing=6).setStretch(1, 1)
        self.word.hide()
        for condition in conditions:
            self.add(condition)
        if not (conditions or optional):
            self.add(None)

    def add(self, condition: Condition | None) -> None:
        def remove() -> None:
            self.lines.remove(line)
            discard(line)
            self._counted()

        line = ConditionLine(self._editable, condition, remove)
        self.lines.append(line)
        self._layout.addWidget(line)
        self._counted()

    def term(self) -> Term | None:
        return joined(self.word.value, [line.term() for line in self.lines]) if self.lines else None

    def _counted(self) -> None:
        self.word.setVisible(len(self.lines) > 1)
        for line in self.lines:
            line.remove.setEnabled(self._optional or len(self.lines) > 1)
