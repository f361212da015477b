"""A computation as the few parts that a person can change."""

from dataclasses import dataclass, replace

from hushtable.computation.terms import Measure, Order, Term, swapped

COUNT = Measure("count")


class NoRecipeError(Exception):
    """The code does something that the parts cannot hold."""


@dataclass(frozen=True)
class Recipe:
    """The rows of `table` that pass the `filters`, as `figures` for each of `per`.

    Without figures the rows are listed, whole or only what is `shown`. Each of `joins` is another
    table, and the keywords that match it. `having` tests each group's figures. `overall` names a
    measure that makes one figure of the whole result. The rest is as in a `Computation`.
    """

    table: str
    joins: tuple[tuple[str, str], ...] = ()
    filters: tuple[Term, ...] = ()
    figures: tuple[Term, ...] = ()
    per: tuple[Term, ...] = ()
    shown: tuple[Term, ...] = ()
    distinct: bool = False
    having: tuple[Term, ...] = ()
    order: tuple[Order, ...] = ()
    kept: tuple[int, int | None] | None = None
    names_only: bool = False
    overall: str | None = None
    across: bool = False
    totals: bool = False

    @property
    def is_figure(self) -> bool:
        return bool(self.figures) and not self.per

    @property
    def is_one_place(self) -> bool:
        return self.kept is not None and (self.kept[1] or 0) - self.kept[0] == 1

    @property
    def only_rows(self) -> "Recipe":
        return Recipe(self.table, self.joins, self.filters)

    def with_figure(self, old: Term, new: Term) -> "Recipe":
        """Replace a figure, also where it is tested or ranked by."""

        def renewed(term: Term) -> Term:
            return swapped(term, lambda part: new if part == old else None)

        return replace(
            self,
            figures=tuple(new if figure == old else figure for figure in self.figures),
            having=tuple(map(renewed, self.having)),
            order=tuple(replace(order, by=renewed(order.by)) for order in self.order),
        )

    def settled(self) -> "Recipe":
        """Drop the parts that no longer make sense after another has changed."""
        figures, per = tuple(dict.fromkeys(self.figures)), tuple(dict.fromkeys(self.per))
        rows = replace(self.only_rows, filters=tuple(dict.fromkeys(self.filters)))
        if per:
            return self._grouped(replace(rows, figures=figures or (COUNT,), per=per))
        if figures:
            return replace(rows, figures=figures)
        shown = tuple(dict.fromkeys(self.shown))
        distinct = self.distinct and bool(shown)
        order = (o for o in self.order if not isinstance(o.by, Measure))
        return replace(
            rows,
            shown=shown,
            distinct=distinct,
            order=tuple(o for o in order if o.by in shown or not distinct),
            kept=self.kept,
            overall=self.overall if len(shown) == 1 or self.overall == "count" else None,
        )

    def _grouped(self, table: "Recipe") -> "Recipe":
        lone = len(table.figures) == 1
        if self.across and lone and len(table.per) > 1:
            return replace(table, across=True, totals=self.totals)
        sortable = (*table.figures, table.per[0])
        order = (Order(o.by if o.by in sortable else sortable[0], o.descending) for o in self.order)
        overall = self.overall if lone or self.overall == "count" else None
        whole = not (self.having or self.kept or self.names_only or overall)
        return replace(
            table,
            having=self.having,
            order=tuple(order)[:1],
            kept=self.kept,
            names_only=self.names_only and not overall,
            overall=overall,
            totals=self.totals and whole,
        )
