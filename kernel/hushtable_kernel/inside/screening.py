"""Where the system confines too little, code may use only an allowed set of imports and calls.

This is a screen and no wall: it stops what a model writes by mistake or because a cell told it
to, but it has not been proved against someone who studies the libraries for a way round.
"""

import ast
import builtins
import datetime as dt
import importlib
import re
from collections.abc import Collection, Iterator
from functools import cache
from types import ModuleType

import numpy as np
import pandas as pd

MODULES = (
    "pandas", "numpy", "math", "statistics", "datetime", "calendar", "itertools", "collections",
    "re", "scipy.stats", "sklearn.linear_model", "sklearn.metrics", "sklearn.model_selection",
    "sklearn.preprocessing", "sklearn.cluster", "sklearn.ensemble", "sklearn.tree",
    "hushtable_methods.analyses",
)  # fmt: skip
_BUILTINS = """abs all any bool dict divmod enumerate filter float int isinstance iter len list map max
    min next pow print range reversed round set slice sorted str sum tuple zip True False None
    Exception KeyError TypeError ValueError ZeroDivisionError"""
_RESULTS = """statistic pvalue slope intercept rvalue stderr correlation fit predict predict_proba
    fit_transform fit_predict transform score coef_ intercept_ labels_ feature_importances_
    cluster_centers_ cdf pdf ppf sf interval most_common stats table as_data"""
# Of the libraries' own names, those that reach files, run text as code or hand out internals.
_REFUSED = re.compile(
    r"_.*|read_.*|to_(?!(datetime|numeric|timedelta|period|timestamp|list|dict|frame|numpy|series)$).*"
    r"|load.*|save.*|.*file.*|genfromtxt|fromregex|memmap|dumps?|ctypes|eval|query|style|plot.*"
    r"|hist|boxplot|format(_map)?|Excel.*|HDF.*|.*options?(_context)?|test|info|show_.*|main"
    r"|namedtuple|mro|getitem|pipe|flags|buf"
)
# pandas calls the method that a string names here.
_DISPATCHING = {"agg", "aggregate", "apply", "transform", "pivot_table", "crosstab"}
_DISPATCHED = re.compile(r"to_\w+|eval|query|pipe|plot|hist|boxplot|style|info|__\w+")


class NotAllowedError(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} may not be used: this computer cannot fully isolate code.")


def screen(tree: ast.Module, columns: Collection[str]) -> None:
    modules = {"pandas", "numpy", *_imported(tree)}
    allowed = _methods().union(*map(_offered, modules))
    own = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    own |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(_, name) if name in _DISPATCHING and id(node) not in called:
                raise NotAllowedError(f".{name} without a call")
            case ast.Name(name) if name.startswith("__") or (
                hasattr(builtins, name)
                and name not in _BUILTINS.split()
                and not _is_harmless(name, own)
            ):
                raise NotAllowedError(name)
            case ast.Attribute(owner, name) if name not in allowed:
                on_table = isinstance(owner, ast.Name) and owner.id == "df" and "df" not in own
                if not (name in columns and on_table and not hasattr(pd.DataFrame, name)):
                    raise NotAllowedError(f".{name}")
            case ast.ImportFrom(_, names) if bad := [
                n.name for n in names if n.name not in allowed or n.name in _DISPATCHING
            ]:
                raise NotAllowedError(bad[0])
            case ast.Call(ast.Attribute(_, name), given, keywords) if name in _DISPATCHING:
                for each in (*given, *(keyword.value for keyword in keywords)):
                    _screen_dispatched(each, own)
            case ast.ClassDef() | ast.Match():
                raise NotAllowedError("That statement")


def _is_harmless(name: str, own: Collection[str]) -> bool:
    """People call their variables these, and the built-ins behind them reach nothing."""
    return name in own and name in ("id", "hash", "bin", "ord", "chr", "complex", "bytes")


def _screen_dispatched(node: ast.expr, own: Collection[str]) -> None:
    """A function's name must be written out where it can be seen."""
    match node:
        case ast.Constant(str(name)) if _DISPATCHED.fullmatch(name):
            raise NotAllowedError(name)
        case ast.List(items) | ast.Tuple(items) | ast.Dict(_, items):
            for item in items:
                _screen_dispatched(item, own)
        case ast.Constant() | ast.Lambda() | ast.Attribute(ast.Name("np" | "pd" | "stats")):
            pass
        case ast.Name(name) if name in _BUILTINS.split() and name not in own:
            pass
        case ast.Subscript(ast.Name("df"), ast.Constant()):
            pass
        case _:
            raise NotAllowedError("A function that is not written out")


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent = getattr(node, "module", None)
            for alias in node.names:
                name = parent if parent in MODULES else ".".join(filter(None, (parent, alias.name)))
                if name not in MODULES:
                    raise NotAllowedError(f"The module {name}")
                yield name


@cache
def _offered(module_name: str) -> frozenset[str]:
    module = importlib.import_module(module_name)
    names = getattr(module, "__all__", dir(module))
    return frozenset(
        name
        for name in names
        if not _REFUSED.fullmatch(name) and not isinstance(getattr(module, name), ModuleType)
    )


@cache
def _methods() -> frozenset[str]:
    dates, table = pd.Series([pd.Timestamp(0)]), pd.DataFrame({"key": [0]})
    things = (
        pd.DataFrame, pd.Series, pd.DatetimeIndex, pd.MultiIndex, pd.Timestamp, pd.Timedelta,
        pd.Period, dates.dt, (dates - dates).dt, pd.Series([""]).str, type(table.groupby("key")),
        type(dates.groupby(dates)), np.ndarray, dt.datetime, str, list, dict, set, re.Match,
    )  # fmt: skip
    names = {name for thing in things for name in dir(thing)}
    return frozenset(name for name in names if not _REFUSED.fullmatch(name)) | {*_RESULTS.split()}
