"""The kinds of argument that a method may take.

A parameter's annotation says what it stands for. That decides how it is checked and worded, which
control a form shows for it, and what the model may write there. Text in the annotation is its label.
"""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

import pandas as pd

from hushtable_methods.cells import Cell

Kind = Literal[
    "column", "other column", "table", "name", "text", "value", "number", "flag", "choice",
    "formula", "condition", "figures", "spellings", "headings", "record", "period",
]  # fmt: skip
Purpose = Literal["", "amount", "label", "member", "outcome", "time", "side", "days", "buckets"]


@dataclass(frozen=True)
class Role:
    """What an argument stands for, such as a column or a period.

    `stored` is the argument's type as plain data. A column must hold one of `holding`, if given.
    `purpose` narrows what the model may write, where a type alone would allow too much.
    """

    kind: Kind
    stored: Any = str
    holding: tuple[str, ...] = ()
    purpose: Purpose = ""


class Found:
    """Marks an argument that the method's `find` takes from the data. The model is not asked."""


Column = Annotated[str, Role("column")]
TextColumn = Annotated[str, Role("column", holding=("text",))]
NumberColumn = Annotated[str, Role("column", holding=("number",))]
DateColumn = Annotated[str, Role("column", holding=("date",))]
Columns = Annotated[Sequence[str], Role("column", list[str])]
TextColumns = Annotated[Sequence[str], Role("column", list[str], ("text",))]
NumberColumns = Annotated[Sequence[str], Role("column", list[str], ("number",))]
# Numbers, or yes and no.
Amount = Annotated[str, Role("column", purpose="amount")]
# What sorts rows into groups.
Label = Annotated[str, Role("column", purpose="label")]
Labels = Annotated[Sequence[str], Role("column", list[str], purpose="label")]
# Who or what a row is about, such as a customer.
Member = Annotated[str, Role("column", purpose="member")]
OutcomeColumn = Annotated[str, Role("column", purpose="outcome")]
# Dates, years, or periods as text.
TimeColumn = Annotated[str, Role("column", purpose="time")]
# Stored by name. The function is given the rows.
Other = Annotated[pd.DataFrame, Role("table")]
Others = Annotated[Mapping[str, pd.DataFrame], Role("table", list[str])]
OtherColumn = Annotated[str, Role("other column")]
OtherColumns = Annotated[Sequence[str], Role("other column", list[str])]
Name = Annotated[str, Role("name")]
Names = Annotated[Sequence[str], Role("name", list[str])]
Text = Annotated[str, Role("text")]
Value = Annotated[Cell, Role("value", Cell)]
Values = Annotated[Sequence[Cell], Role("value", list[Cell])]
# Values of the column that another argument names.
Sides = Annotated[Sequence[Cell], Role("value", list[Cell], purpose="side")]
# As people write it: March, Q2 2025, last month, January to June.
Period = Annotated[str, Role("period")]
# A band of days, such as "31 to 60", and the days at which buckets end.
Days = Annotated[str, Role("text", purpose="days")]
Buckets = Annotated[str, Role("text", purpose="buckets")]
Number = Annotated[int, Role("number", int)]
Flag = Annotated[bool, Role("flag", bool)]
Formula = Annotated[str, Role("formula")]
Condition = Annotated[str, Role("condition")]
Figures = Annotated[Mapping[str, float], Role("figures", dict[str, float])]
AnyFigures = Annotated[Mapping[str, float] | None, Role("figures", dict[str, float])]
Spellings = Annotated[Mapping[str, str] | None, Role("spellings", dict[str, str]), Found]
Headings = Annotated[Mapping[str, str] | None, Role("headings", dict[str, str]), Found]
# What a step remembers of the table that it was made for. Nobody edits it.
SeenValues = Annotated[Sequence[str], Role("record", list[str]), Found]
SeenRow = Annotated[Mapping[str, str] | None, Role("record", dict[str, str]), Found]


@dataclass(frozen=True)
class Parameter:
    """One argument of a method, as its signature declares it."""

    name: str
    label: str
    role: Role
    required: bool
    default: Any
    found: bool

    @property
    def kind(self) -> Kind:
        return self.role.kind

    @property
    def many(self) -> bool:
        return get_origin(self.role.stored) is list

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.role.stored) if self.kind == "choice" else ()

    def takes(self, held: str) -> bool:
        """Whether a column of this type will do."""
        return not self.role.holding or held in self.role.holding

    def items(self, argument: Any) -> list[Any]:
        """An argument of one item or of several, as a list. An empty one has none."""
        if argument is None or argument == "":
            return []
        return list(argument) if self.many else [argument]


def parameter_of(declared: inspect.Parameter) -> Parameter:
    """Read a parameter from a method's signature. A `Literal` is a choice among its words."""
    annotated = get_origin(declared.annotation) is Annotated
    plain, *marks = get_args(declared.annotation) if annotated else (declared.annotation,)
    role = next((mark for mark in marks if isinstance(mark, Role)), Role("choice", plain))
    usual_label = declared.name.replace("_", " ").capitalize()
    label = next((mark for mark in marks if isinstance(mark, str)), usual_label)
    required = declared.default is inspect.Parameter.empty
    default = None if required else declared.default
    return Parameter(declared.name, label, role, required, default, Found in marks)
