"""What the kernel is given: the tables, and the functions through which code reaches the app."""

from collections.abc import Callable, Sequence
from functools import partial

from hushtable.analyst.tools import Tool
from hushtable.sources.databases.client import Databases
from hushtable.sources.source import RemoteTable, Table
from hushtable_kernel.client import Contents, Function
from hushtable_kernel.wire import SQL, Call, Outcome


def contents_of(tables: Sequence[Table], databases: Databases, tools: Sequence[Tool]) -> Contents:
    functions: dict[str, Function] = {tool.name: partial(_call_tool, tool) for tool in tools}
    if databases.shapes:
        functions[SQL] = databases
    loaded = {table.name: table.rows for table in tables if not isinstance(table, RemoteTable)}
    return Contents(loaded, databases.shapes, functions)


def _call_tool(tool: Tool, call: Call, _given_up: Callable[[], bool]) -> Outcome:
    from hushtable_kernel.inside.plain import plain

    try:
        return Outcome(plain(tool.function(*call.arguments, **call.keywords)))
    except Exception as error:  # The caller's code: whatever went wrong is the next observation.
        # Applied to each cell of a column, a tool need not expect the empty ones.
        if call.arguments == [None]:
            return Outcome(None)
        return Outcome(error=f"{tool.name} failed with {type(error).__name__}: {error}")
