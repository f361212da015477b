"""All the open tables as views, and the lines that let code use them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from hushtable.analyst.knowing import parts
from hushtable.analyst.knowing.children import counts_of_children
from hushtable.analyst.knowing.defined import with_defined
from hushtable.analyst.knowing.extras import extras_of
from hushtable.analyst.knowing.view import Extra, View
from hushtable.analyst.taught import Taught
from hushtable.sources.names import table_name
from hushtable.sources.source import RemoteTable, Source


class Tables:
    """Made once for a set of sources. A lone table, or a lone stack of files, is called `df`."""

    def __init__(self, sources: Sequence[Source], taught: Taught | None = None) -> None:
        self.sources, self.taught = tuple(sources), taught or Taught()

    @cached_property
    def _families(self) -> list[list[Source]]:
        families: dict[object, list[Source]] = {}
        for source in self.sources:
            # Tables in a database cannot be stacked without fetching them.
            apart = isinstance(source, RemoteTable) and not source.is_whole
            apart = apart or source.name in self.taught.apart
            families.setdefault(source if apart else parts.shape_of(source), []).append(source)
        return list(families.values())

    @cached_property
    def parents(self) -> list[Source]:
        """Those that may lend their columns: no part of a stack does."""
        return [family[0] for family in self._families if len(family) == 1]

    @cached_property
    def views(self) -> list[View]:
        """Those that the model is told of."""
        taken, views = [source.name for source in self.sources], []
        for family in self._families:
            first, lone = family[0], len(self._families) == 1
            if len(family) > 1:
                taken.append("df" if lone else table_name(parts.family_name(family), taken))
                views.append(parts.stacked(taken[-1], family))
            else:
                views.append(_of_source(first, "df" if lone else first.name))
        views = [replace(view, find_extras=self._extras) for view in views]
        pairs = [pair for pair in combinations(self.sources, 2) if parts.are_alike(*pair)]
        paired = Counter(source for pair in pairs for source in pair)
        for first, second in pairs:
            # With a third of their kind, nothing says which two are to be compared.
            if paired[first] == paired[second] == 1:
                taken.append(table_name("changes", taken))
                views += filter(None, [parts.side_by_side(taken[-1], first, second)])
        return views

    def _extras(self, view: View) -> tuple[Extra, ...]:
        links = self.taught.links
        # One view for each family comes first. The rest put two tables side by side, and are no child.
        tables = self.views[: len(self._families)]
        extras = extras_of(view, self.parents, links)
        extras += tuple(counts_of_children(view, tables, self.parents, links))
        return with_defined(view, extras, self.taught.definitions)

    @cached_property
    def by_name(self) -> dict[str, View]:
        """Every name that code can use, those of a stack's parts too."""
        plain = {source.name: _of_source(source, source.name) for source in self.sources}
        return plain | {view.name: view for view in self.views}

    def view_of(self, source: Source) -> View:
        """The source alone, though it be a part of a stack."""
        return next(v for v in (*self.views, *self.by_name.values()) if v.sources == (source,))

    def used_by(self, names: Collection[str], texts: Collection[object]) -> dict[str, View]:
        """The views behind code's free `names`. `df` is the largest view that has all its columns."""
        used = {name: view for name, view in self.by_name.items() if name in names}
        if "df" in names and "df" not in used:
            own = {view: {c.name for c in view.own if c.name in texts} for view in self.views}
            wanted = set[str]().union(*own.values())
            able = [view for view in self.views if own[view] == wanted]
            able = able or [v for v in self.views if own[v] and wanted <= v.columns.keys()]
            used |= {"df": max(able, key=lambda view: view.rows)} if able and wanted else {}
        return used

    def setups(self, names: Collection[str], texts: Collection[object]) -> list[str]:
        """Lines to put before code that has these free names and these texts, to be tried in turn.

        Code that names a parent may join it itself, and would then get its columns twice.
        """
        used = self.used_by(names, texts)

        def setup(skipped: Collection[str]) -> str:
            lines = []
            # Children come first, so that a parent is joined before it has gained any columns.
            for name, view in sorted(used.items(), key=lambda pair: -len(pair[1].parents)):
                lines.append(view.setup)
                for extra in view.extras:
                    skip = extra.parent and extra.parent.name in skipped
                    lines += extra.lines if extra.column.name in texts and not skip else ()
                if name != view.name:
                    lines.append(f"{name} = {view.name}\n")
            return "".join(dict.fromkeys(lines))

        return list(dict.fromkeys([setup(names), setup(())]))


def _of_source(source: Source, name: str) -> View:
    return View(name, (source,), source.profile.rows, source.profile.columns)
