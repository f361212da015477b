"""A method's one declaration, from which come its checks, its words, its form and its grammar."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import Any, TypeVar

import msgspec
import pandas as pd

from hushtable_methods.cells import MisfitError, in_quotes, joined, kind_of, no_column
from hushtable_methods.formulas.wording import spoken
from hushtable_methods.parameters import Parameter, parameter_of

Arguments = dict[str, Any]
# Gives another table's rows by its name.
Tables = Callable[[str], pd.DataFrame]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_HELD = {"number": "numbers", "date": "dates", "text": "text"}


@dataclass(frozen=True)
class Declaration:
    """What is declared of a method: its function, its title, its words and its examples.

    `words` is a template over the arguments, whose parts in <angles> go if theirs are unsaid.
    `examples` are requests with their arguments, over our own tables, such as rentals and boats.
    """

    function: Callable[..., Any]
    title: str
    group: str
    words: str
    examples: Mapping[str, Arguments] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def about(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        _table, *declared = inspect.signature(self.function).parameters.values()
        return {each.name: parameter_of(each) for each in declared}

    def checked(self, arguments: Mapping[str, Any]) -> Arguments:
        """Check arguments, and give them as plain data of the declared types.

        They may come from a model, a file or a caller.
        """
        if unknown := arguments.keys() - self.parameters.keys():
            raise MisfitError(f"“{self.title}” takes no {in_quotes(sorted(unknown))}.")
        checked: Arguments = {}
        for name, parameter in self.parameters.items():
            given = arguments.get(name)
            if given is None or given in ("", [], (), {}):
                if parameter.required:
                    raise MisfitError(f"Fill in “{parameter.label}”.")
                # Nothing found, or nothing put between two texts, is not the same as unsaid.
                if given is None or not (
                    parameter.found or (parameter.kind == "text" and parameter.default)
                ):
                    continue
            if parameter.many and not isinstance(given, list | tuple):
                given = [given]
            try:
                checked[name] = msgspec.convert(given, parameter.role.stored)
            except msgspec.ValidationError as error:
                allowed = parameter.choices and f" Choose {in_quotes(parameter.choices, 'or')}."
                raise MisfitError(
                    f"“{parameter.label}” cannot be {given!r}.{allowed or ''}"
                ) from error
        return checked

    def tables_in(self, arguments: Arguments) -> list[str]:
        taking = (each for each in self.parameters.values() if each.kind == "table")
        return [name for each in taking for name in each.items(arguments.get(each.name))]

    def in_parts(self, arguments: Arguments) -> dict[str, str]:
        """Each argument that is not the usual one, with its label."""
        given = (
            p for p in self.parameters.values() if arguments.get(p.name, p.default) != p.default
        )
        return {p.name: _labelled(p, arguments[p.name]) for p in given}

    def in_words(self, arguments: Arguments) -> str:
        said = {name: _said(each, arguments.get(name)) for name, each in self.parameters.items()}
        given = {n for n, p in self.parameters.items() if arguments.get(n, p.default) != p.default}

        def part(match: re.Match[str]) -> str:
            return match[1] if given.issuperset(re.findall(r"{(\w+)", match[1])) else ""

        return re.sub("<(.*?)>", part, self.words).format_map(said)


@dataclass(frozen=True)
class Method(Declaration):
    """A step. Its first example stands for it in the model's menu; with none it is not offered.

    `find` gives the arguments that are marked `Found`. A method that `reshapes` gives rows that are
    not the rows it was given; if it `condenses` them too, its result is better kept beside the
    table than in its place.
    """

    function: Callable[..., pd.DataFrame]
    find: Callable[..., Arguments] | None = None
    reshapes: bool = False
    condenses: bool = False

    def completed(self, table: pd.DataFrame, arguments: Arguments, tables: Tables) -> Arguments:
        """Add the arguments that are still to be found in the data.

        From then on they are stored, and not looked for.
        """
        arguments = self.checked(arguments)
        lacking = {name for name, each in self.parameters.items() if each.found} - set(arguments)
        if not (self.find and lacking):
            return arguments
        found = self.find(table, **self._bound(table, arguments, tables))
        return self.checked(found | arguments)

    def apply(self, table: pd.DataFrame, arguments: Arguments, tables: Tables) -> pd.DataFrame:
        bound = self._bound(table, self.checked(arguments), tables)
        return self.function(table, **bound)

    def _bound(self, table: pd.DataFrame, arguments: Arguments, tables: Tables) -> Arguments:
        """With rows for the names of tables, once every column is seen to be there."""
        others = {name: tables(name) for name in self.tables_in(arguments)}
        bound = dict(arguments)
        for name, given in arguments.items():
            parameter = self.parameters[name]
            if parameter.kind == "table":
                bound[name] = others if parameter.many else others[given]
            elif parameter.kind == "column":
                for column in parameter.items(given):
                    _check_column(table, column, parameter, "The table")
            elif parameter.kind == "other column":
                ((title, other),) = others.items()
                for column in parameter.items(given):
                    _check_column(other, column, parameter, title)
            if parameter.many and parameter.kind != "value" and len(set(given)) < len(given):
                raise MisfitError(f"“{parameter.label}” has the same name twice.")
        return bound


@dataclass(frozen=True, kw_only=True)
class Analysis(Declaration):
    """The declaration of an analysis.

    It gives a `Finding`, and takes whatever is unsaid from the data.

    The model names it by its `kind`, and `asks` is what a request for it asks. The model writes
    only arguments that the examples have, and always those that all of them have. An example names
    its table as "table", unless that is rentals. One that `ranges` looks at every column.
    """

    kind: str
    asks: str
    ranges: bool = False


def step(title: str, group: str, words: str, **more: Any) -> Callable[[_Function], _Function]:
    """Declares a function from a table to a table. `more` are the other fields of `Method`."""

    def declare(function: _Function) -> _Function:
        function.__dict__["method"] = Method(function, title, group, words, **more)
        return function

    return declare


def analysis(title: str, group: str, words: str, **more: Any) -> Callable[[_Function], _Function]:
    """Declares a function from a table to a finding. `more` are the other fields of `Analysis`."""

    def declare(function: _Function) -> _Function:
        function.__dict__["method"] = Analysis(function, title, group, words, **more)
        return function

    return declare


def declared_in(*modules: ModuleType) -> dict[str, Method]:
    found = (getattr(each, "method", None) for module in modules for each in vars(module).values())
    return {method.name: method for method in found if isinstance(method, Method)}


def _check_column(table: pd.DataFrame, column: str, parameter: Parameter, title: str) -> None:
    if column not in table.columns:
        raise no_column(table, column, title)
    if not parameter.takes(kind_of(table[column])) and table[column].notna().any():
        wanted = _HELD[parameter.role.holding[0]]
        raise MisfitError(f"“{column}” does not hold {wanted}. Change its type first.")


def _labelled(parameter: Parameter, argument: Any) -> str:
    """An argument after its label, unless that would say the same twice."""
    said = _said(parameter, argument)
    if said.casefold() != parameter.label.casefold():
        return f"{parameter.label}: {said}"
    return f"Column “{said}”" if parameter.kind.endswith("column") else parameter.label


def _said(parameter: Parameter, argument: Any) -> str:
    argument = parameter.default if argument is None else argument
    match parameter.kind:
        case "formula" | "condition":
            return spoken(argument or "")
        case "value" | "text":
            return in_quotes(parameter.items(argument), "or") or "nothing"
        case "figures":
            return joined(f"{label} {figure:,.10g}" for label, figure in (argument or {}).items())
        case "flag":
            return parameter.label.lower() if argument else ""
    return joined(parameter.items(argument))
