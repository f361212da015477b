"""An analysis's form: that of a step, in which whatever is left open is taken from the data."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QComboBox, QSpinBox

from hushtable.analyst.analysing.fitting import columns_for, periods_of
from hushtable.analyst.knowing.view import View
from hushtable.ui.data.steps.fields import Field, Pick
from hushtable.ui.data.steps.form import StepForm
from hushtable_methods.parameters import Parameter

AUTOMATIC = "automatic"


class PeriodField(Field):
    """A box for one of the table's periods, or any other that is typed."""

    def __init__(self, name: str, periods: Sequence[str], period: str) -> None:
        super().__init__()
        self.box = QComboBox(editable=True)
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.addItems(["", *periods])
        self.box.setCurrentText(period)
        if line := self.box.lineEdit():
            line.setPlaceholderText(AUTOMATIC)
        self.hold(self.box, name, self.box.currentTextChanged)

    def argument(self) -> Any:
        return self.box.currentText().strip()


class AnyCount(Field):
    """A box for a count, in which zero leaves it to the analysis."""

    def __init__(self, name: str, value: int) -> None:
        super().__init__()
        self.box = QSpinBox(maximum=9_999)
        self.box.setSpecialValueText(AUTOMATIC)
        self.box.setValue(min(value, self.box.maximum()))
        self.hold(self.box, name, self.box.valueChanged)

    def argument(self) -> Any:
        return self.box.value() or None


class AnalysisForm(StepForm):
    def field_for(self, parameter: Parameter, value: Any) -> Field | None:
        match parameter.kind:
            case "period":
                periods = periods_of(self.table, self.method.name, parameter.name)
                return PeriodField(parameter.label, periods, value or "")
            case "number":
                return AnyCount(parameter.label, value or 0)
            case "column" | "other column" if not parameter.many:
                return Pick(parameter.label, ["", *self.options_for(parameter)], value, AUTOMATIC)
        return super().field_for(parameter, value)

    def options_for(self, parameter: Parameter) -> Sequence[str]:
        if parameter.kind != "column":
            return super().options_for(parameter)
        table = self.table
        view = View(table.name, (table,), table.profile.rows, table.profile.columns)
        return [column.name for column in columns_for(parameter, view)]
