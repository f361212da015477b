"""An analysis with its arguments, as plain data."""

import ast
from typing import Any

from msgspec import Struct

from hushtable_methods.analyses import ANALYSES
from hushtable_methods.declaring import Analysis, Arguments

OVERVIEW = "find_interesting"


class Call(Struct, frozen=True):
    """One call of an analysis: the method, its table and its arguments.

    Tables go by their sources' names. A file that is part of a stack stands for the stack.
    """

    method: str
    table: str
    arguments: Arguments = {}

    @property
    def declared(self) -> Analysis:
        return ANALYSES[self.method]

    @property
    def words(self) -> str:
        """The call in words. It stands in place of a question, if it came from a menu."""
        return self.declared.in_words(self.arguments)

    @property
    def tables(self) -> list[str]:
        return [self.table, *self.declared.tables_in(self.arguments)]

    @property
    def columns(self) -> list[str]:
        parameters = self.declared.parameters.values()
        naming = (each for each in parameters if each.kind in ("column", "other column"))
        return [name for each in naming for name in each.items(self.arguments.get(each.name))]

    @property
    def written(self) -> str:
        """The call as Python, which is how the model writes it too."""
        given = (
            argument_text(name, self.arguments[name], parameter.kind == "table")
            for name, parameter in self.declared.parameters.items()
            if name in self.arguments
        )
        return f"{self.method}({self.table}{''.join(given)})"

    def leaves_out(self, value: str) -> bool:
        unequal = "<> '" + value.replace("'", "''") + "'"
        return value in self.arguments.get("without", ()) or unequal in self.arguments.get(
            "where", ""
        )

    def with_tables(self, names: dict[str, str]) -> "Call":
        parameters = self.declared.parameters
        others = {n: names[t] for n, t in self.arguments.items() if parameters[n].kind == "table"}
        return Call(self.method, names[self.table], self.arguments | others)


def argument_text(name: str, value: Any, is_table: bool = False) -> str:
    return f", {name}={value if is_table else repr(value)}"


def call_from(node: ast.expr) -> Call | None:
    """Read a call from Python. None unless its tables are names and the rest is written out."""
    match node:
        case ast.Call(ast.Name(method), [ast.Name(table)], named) if method in ANALYSES:
            parameters, arguments = ANALYSES[method].parameters, {}
            for each in named:
                if each.arg not in parameters:
                    return None
                if parameters[each.arg].kind == "table":
                    arguments[each.arg] = ast.unparse(each.value)
                    continue
                try:
                    arguments[each.arg] = ast.literal_eval(each.value)
                except (ValueError, TypeError):
                    return None
            return Call(method, table, arguments)
    return None
