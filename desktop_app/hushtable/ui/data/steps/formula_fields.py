"""Controls for a formula, and for a condition that can be picked as well as typed."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit

from hushtable.sources.profile import Profile
from hushtable.ui.data.steps.fields import Field
from hushtable.ui.widgets import STRETCH, choice, column, menu_button, named, row
from hushtable_methods.formulas.functions import FUNCTIONS
from hushtable_methods.formulas.parsing import FORMULA_TOKEN, bracketed, literal, unquoted

MAX_MENU_COLUMNS = 200
TESTS = {
    "is": "{} = {}",
    "is not": "{} <> {}",
    "contains": "CONTAINS({}, {})",
    "does not contain": "NOT CONTAINS({}, {})",
    "starts with": "STARTSWITH({}, {})",
    "ends with": "ENDSWITH({}, {})",
    "is more than": "{} > {}",
    "is at least": "{} >= {}",
    "is less than": "{} < {}",
    "is at most": "{} <= {}",
    "is empty": "ISBLANK({})",
    "is not empty": "NOT ISBLANK({})",
}


class FormulaField(Field):
    def __init__(self, name: str, profile: Profile, formula: str) -> None:
        super().__init__()
        self.line = named(QLineEdit(formula), name)
        columns = {c.name: bracketed(c.name) for c in profile.columns[:MAX_MENU_COLUMNS]}
        functions = {function: f"{function}(" for function in sorted([*FUNCTIONS, "NOT", "TODAY"])}
        menus = (
            menu_button(title, {text: partial(self._insert, part) for text, part in parts.items()})
            for title, parts in (("Insert a column", columns), ("Insert a function", functions))
        )
        self._parts = column(self.line, row(*menus, STRETCH, spacing=0), on=self, spacing=4)
        self.setFocusProxy(self.line)
        self.line.textChanged.connect(lambda _: self.edited.emit())

    def argument(self) -> Any:
        return self.line.text().strip()

    def _insert(self, part: str) -> None:
        self.line.insert(part)
        self.line.setFocus()


class ConditionField(FormulaField):
    """A formula that can also be written by picking a column, a test and a value."""

    def __init__(self, name: str, profile: Profile, formula: str, about: str | None) -> None:
        super().__init__(name, profile, formula)
        self._profile = profile
        self.column = choice("Column to test", {c.name: c.name for c in profile.columns}, about)
        self.test = choice("Test", TESTS, TESTS["is"])
        self.value = named(QLineEdit(), "Value to compare with", placeholderText="Value")
        self.line.setPlaceholderText('Or a formula: [Units] > 5 AND [Town] = "York"')
        self._parts.insertLayout(0, column(row(self.column, self.test), self.value, spacing=4))
        self.setFocusProxy(self.value)
        self._pick(formula)
        for changed in (self.column.activated, self.test.activated, self.value.textChanged):
            changed.connect(self._write)

    def _pick(self, formula: str) -> None:
        """Shows a formula in the controls above it, if they could have written it."""
        tokens = list(FORMULA_TOKEN.finditer(formula))
        names = [token["column"].replace("]]", "]") for token in tokens if token["column"]]
        values = [token for token in tokens if token["text"] or token["number"]]
        given = [*map(bracketed, names), *(token[0] for token in values), "", ""]
        for test, form in TESTS.items():
            if len(names) == 1 and form.format(*given) == formula:
                self.column.setCurrentText(names[0])
                self.test.setCurrentText(test)
                self.value.setText("".join(t["number"] or unquoted(t["text"]) for t in values))

    def _write(self) -> None:
        form, name, text = self.test.currentData(), self.column.currentData(), self.value.text()
        takes_value = form.count("{}") == 2
        self.value.setEnabled(takes_value)
        tested = self._profile.column(name)
        is_number = (
            tested and tested.type == "number" and text.lstrip("-").replace(".", "", 1).isdecimal()
        )
        written = form.format(bracketed(name), text if is_number else literal(text))
        self.line.setText(written if text or not takes_value else "")
