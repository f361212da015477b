"""A call in pandas code, and which of its keywords a reading can do justice to."""

from dataclasses import dataclass, replace

from hushtable.computation.terms import Constant, Term

# The parameters that a reading states, in their order.
_STATED = {
    "between": ("left", "right", "inclusive"), "fillna": ("value",), "where": ("cond", "other"),
    "diff": ("periods",), "pct_change": ("periods",), "shift": ("periods",), "quantile": ("q",),
    "corr": ("other",), "isin": ("values",), "rolling": ("window",), "contains": ("pat",),
    "startswith": ("pat",), "endswith": ("pat",), "transform": ("func",), "unstack": ("level",),
    "to_period": ("freq",), "groupby": ("by",), "sort_values": ("by",), "head": ("n",),
    "tail": ("n",), "nlargest": ("n", "columns"), "nsmallest": ("n", "columns"),
    "duplicated": ("subset",), "value_counts": ("normalize",),
}  # fmt: skip
# Keywords that are looked up by name.
_READ = {
    "sort_values": {"ascending"}, "sort_index": {"ascending"}, "value_counts": {"ascending"},
    "corr": {"method"}, "dropna": {"subset"},
}  # fmt: skip
# These leave what a result means as it is: with any value, or with the usual ones.
_HARMLESS = {
    "numeric_only", "observed", "as_index", "ignore_index", "kind", "min_count", "min_periods",
    "case", "regex", "fill_value", "fill_method", "ddof", "dropna", "interpolation",
}  # fmt: skip
_USUAL: dict[str, tuple[object, ...]] = {
    "axis": (0, "index"), "skipna": (True,), "na": (False,), "keep": ("first",), "how": ("any",),
    "na_position": ("last",), "sort": (True,), "normalize": (False,),
}  # fmt: skip


@dataclass(frozen=True)
class Call:
    """A call of a method or a function, with its arguments as terms."""

    method: str
    arguments: tuple[Term, ...]
    keywords: dict[str, Term]

    def get(self, place: int, *keywords: str) -> Term | None:
        """The argument in that place, or with one of those names. A place of -1 goes by name only."""
        named = (self.keywords[keyword] for keyword in keywords if keyword in self.keywords)
        return self.arguments[place] if 0 <= place < len(self.arguments) else next(named, None)

    def literal(self, place: int, *keywords: str, default: object = None) -> object:
        """The argument that `get` finds, with a constant unwrapped."""
        term = self.get(place, *keywords)
        return term.value if isinstance(term, Constant) else term or default

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.arguments, *self.keywords.values())

    def in_order(self) -> "Call":
        """The same call, with the arguments that a reading states given by their place."""
        arguments, keywords = list(self.arguments), dict(self.keywords)
        for name in _STATED.get(self.method, ())[len(arguments) :]:
            if name not in keywords:
                break
            arguments.append(keywords.pop(name))
        return replace(self, arguments=tuple(arguments), keywords=keywords)

    @property
    def is_plain(self) -> bool:
        """Whether a reading may pass over every keyword that it does not state."""
        return all(self._is_plain(name) for name in self.keywords)

    def _is_plain(self, keyword: str) -> bool:
        value = self.literal(-1, keyword)
        match self.method, keyword, value:
            case ("nlargest" | "nsmallest", "keep", _) | ("groupby", "sort", _):
                return True
        return (
            keyword in _HARMLESS
            or keyword in _READ.get(self.method, ())
            or value in _USUAL.get(keyword, ())
        )
