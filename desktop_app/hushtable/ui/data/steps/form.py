"""A method's form, made from its declaration."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hushtable.sources.profile import Column
from hushtable.sources.source import Table
from hushtable.ui.data.steps import fields
from hushtable.ui.data.steps.fields import Field
from hushtable.ui.data.steps.formula_fields import ConditionField, FormulaField
from hushtable.ui.data.steps.found_fields import HeadingsField, SpellingsField
from hushtable.ui.widgets import STRETCH, clear, column, label
from hushtable_methods.declaring import Arguments, Declaration
from hushtable_methods.parameters import Parameter

# What was found in the data holds only as long as arguments of these kinds stay.
_LOCATING = ("column", "table", "number")


class StepForm(QWidget):
    """A field for each of a method's parameters. `about` is the column that was pointed at."""

    edited = Signal()

    def __init__(
        self, method: Declaration, given: Arguments, table: Table, others: Sequence[Table], about: str | None
    ) -> None:  # fmt: skip
        super().__init__()
        self.method, self.table, self._others, self._about = method, table, others, about
        self._parameters = method.parameters.values()
        self._found = {
            p.name: given[p.name] for p in self._parameters if p.found and p.name in given
        }
        self.fields: dict[str, Field] = {}
        self._places = {parameter.name: column(spacing=3) for parameter in self._parameters}
        column(label(method.about, "muted"), *self._places.values(), STRETCH, on=self, spacing=12)
        for parameter in self._parameters:
            self._build(
                parameter, given.get(parameter.name, None if parameter.found else parameter.default)
            )

    def arguments(self) -> Arguments:
        return self._found | {name: field.argument() for name, field in self.fields.items()}

    def show_found(self, completed: Arguments) -> None:
        """Add the fields for what the preview found in the data."""
        for parameter in self._parameters:
            if parameter.found and parameter.name not in self._found:
                self._found[parameter.name] = completed[parameter.name]
                self._build(parameter, completed[parameter.name])

    def _build(self, parameter: Parameter, value: Any) -> None:
        clear(place := self._places[parameter.name])
        self.fields.pop(parameter.name, None)
        if field := self.field_for(parameter, value):
            self.fields[parameter.name] = field
            field.edited.connect(partial(self._changed, parameter))
            if parameter.kind != "flag":
                place.addWidget(label(parameter.label.upper(), "caption"))
            place.addWidget(field)

    def _changed(self, changed: Parameter) -> None:
        if changed.kind in _LOCATING and not changed.found:
            for parameter in self._parameters:
                if parameter.found or (changed.kind, parameter.kind) == ("table", "other column"):
                    self._found.pop(parameter.name, None)
                    self._build(parameter, None)
        self.edited.emit()

    def field_for(self, parameter: Parameter, value: Any) -> Field | None:
        name, profile = parameter.label, self.table.profile
        if parameter.found and value is None:
            return None  # Until the preview has found it.
        match parameter.kind:
            case "column" | "other column" | "table" if parameter.many:
                return fields.Ticks(name, self.options_for(parameter), value or ())
            case "column" | "other column" | "table" | "choice":
                optional = [] if parameter.required or parameter.choices else [""]
                return fields.Pick(name, [*optional, *self.options_for(parameter)], value)
            case "name" | "text" | "value":
                return (
                    fields.Lines(name, value or ()) if parameter.many else fields.Line(name, value)
                )
            case "number":
                return fields.Count(name, value, optional=parameter.default == 0)
            case "flag":
                return fields.Tick(name, bool(value))
            case "figures":
                return fields.Figures(name, value or {})
            case "formula":
                return FormulaField(name, profile, value or "")
            case "condition":
                return ConditionField(name, profile, value or "", self._about)
            case "spellings" if held := self._text_column():
                return SpellingsField(self.table.rows.arrow[held.name], value)
            case "headings":
                ours, theirs = (
                    {c.name: None for c in cs} for cs in (profile.columns, self._theirs())
                )
                return HeadingsField(list(ours), [n for n in theirs if n not in ours], value)
        return None

    def options_for(self, parameter: Parameter) -> Sequence[str]:
        if parameter.kind in ("table", "choice"):
            return parameter.choices or [other.name for other in self._others]
        columns = self.table.profile.columns if parameter.kind == "column" else self._theirs()
        return [each.name for each in columns if parameter.takes(each.type)]

    def _chosen(self, kind: str) -> list[str]:
        chosen = (p for p in self._parameters if p.kind == kind and p.name in self.fields)
        return [item for p in chosen for item in p.items(self.fields[p.name].argument())]

    def _theirs(self) -> list[Column]:
        chosen = self._chosen("table")
        return [c for other in self._others if other.name in chosen for c in other.profile.columns]

    def _text_column(self) -> Column | None:
        held = self.table.profile.column(next(iter(self._chosen("column")), None))
        return held if held and held.type == "text" else None
