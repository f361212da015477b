"""Notice code that saves a file. The kernel's folder goes with it, so the person must be told."""

import ast
import contextlib
import os
from pathlib import PurePath

_SAVERS = {
    f"to_{kind}"
    for kind in ("csv", "excel", "json", "parquet", "feather", "pickle", "html", "xml", "markdown")
}
_PLACES = {"path", "path_or_buf", "path_or_buffer", "excel_writer", "buf"}


def give_instead_of_saving(tree: ast.Module) -> bool:
    """Makes a last line such as `rows.to_csv('out.csv')` give `rows`, which can be exported."""
    match tree.body[-1:]:
        case [ast.Expr(ast.Call(ast.Attribute(rows, name), given, named)) as last] if (
            name in _SAVERS
        ):
            places = [*given[:1], *(each.value for each in named if each.arg in _PLACES)]
            if places and _is_here(places[0]):
                last.value = rows
                return True
    return False


def _is_here(place: ast.expr) -> bool:
    """Writing anywhere else is refused, with an error that says so."""
    name = place.value if isinstance(place, ast.Constant) else None
    return isinstance(name, str) and PurePath(name).name == name


def files_here() -> set[tuple[str, int]]:
    """The files in the working folder, each with the time of its last change.

    Libraries keep their own in hidden files and in folders, which are left out.
    """
    with contextlib.suppress(OSError), os.scandir() as entries:
        shown = (each for each in entries if each.is_file() and not each.name.startswith("."))
        return {(each.name, each.stat().st_mtime_ns) for each in shown}
    return set()
