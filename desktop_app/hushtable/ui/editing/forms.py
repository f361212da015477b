"""A form for each kind of part. Each gives the whole recipe, with that part as it now stands."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hushtable.analyst.editing import offers
from hushtable.analyst.editing.editable import Editable
from hushtable.analyst.editing.offers import EntryError
from hushtable.analyst.editing.parts import Part, table_words
from hushtable.computation.flattening import split
from hushtable.computation.pieces import ARITHMETIC, Figure, chained, figure_of, unchained
from hushtable.computation.recipe import Recipe
from hushtable.computation.terms import Field, Operation, Term
from hushtable.ui.editing.boxes import SIGNS, StepsBox, SubjectBox, ValueBox, lead_label
from hushtable.ui.editing.conditions import ConditionsBox
from hushtable.ui.widgets import STRETCH, Picker, column, label, row

_COMPARED = {"is above": ">", "is at least": ">=", "is below": "<", "is at most": "<=", "is": "==", "is not": "!="}  # fmt: skip
_ALONG = {
    "as a % of the whole": "percent of total", "as a running total": "running total",
    "change on the one before": "change", "relative change on the one before": "relative change",
}  # fmt: skip
_LISTS = {"List each": "each", "List the different": "different"}


class Form(QWidget):
    """The base of the forms that each edit one part of a recipe."""

    def __init__(self, editable: Editable, part: Part) -> None:
        super().__init__()
        self._editable, self._recipe, self._part = editable, editable.recipe, part
        self._build()

    def _build(self) -> None:
        raise NotImplementedError

    def recipe(self) -> Recipe:
        """The recipe as edited. Raises `EntryError` if something is still to be chosen."""
        raise NotImplementedError

    def _put(self, terms: tuple[Term, ...], *new: Term) -> tuple[Term, ...]:
        """The terms with `new` in the place of the part's own, or else at the end."""
        place = terms.index(self._part.term) if self._part.term in terms else len(terms)
        return (*terms[:place], *new, *terms[place + 1 :])


class RowsForm(Form):
    def _build(self) -> None:
        self.conditions = ConditionsBox("Rows where", self._editable, self._part.term)
        column(self.conditions, on=self)

    def recipe(self) -> Recipe:
        test = self.conditions.term()
        tests = split("and", test) if test else []
        return replace(self._recipe, filters=self._put(self._recipe.filters, *tests))


class FigureForm(Form):
    def _build(self) -> None:
        recipe, term, columns = self._recipe, self._part.term, self._editable.columns
        if term is None:
            figure = Figure("each" if recipe.shown else "sum")
        elif term in recipe.shown:
            figure = Figure("different" if recipe.distinct else "each", term)
        else:
            figure = figure_of(term)
        self._unfit = None if figure.how else figure.of
        own = {offers.words_of(self._unfit): ""} if self._unfit else {}
        self.how = Picker("Work out", own | offers.HOWS | _LISTS, figure.how)
        first, steps = unchained(figure.of, ARITHMETIC) if figure.of and figure.how else (None, ())
        self.subject = SubjectBox(columns, first)
        self.per_row = StepsBox("In each row", SIGNS, offers.operands_for(columns, False), steps)
        self.where = ConditionsBox("Only where", self._editable, figure.where, optional=True)
        signs = SIGNS | (_ALONG if recipe.per else {}) | _COMPARED
        self.then = StepsBox("Then", signs, offers.operands_for(columns, True), figure.steps)
        line = row(lead_label("Work out"), self.how, self.subject, STRETCH, spacing=6)
        column(line, self.per_row, self.where, self.then, on=self, spacing=6)
        self._how_changed()
        self.how.currentIndexChanged.connect(self._how_changed)

    def _how_changed(self) -> None:
        how = self.how.value
        has_column, lists = how not in ("", "rows", "percent"), how in _LISTS.values()
        self.subject.offer(offers.kinds_for(how))
        self.subject.setVisible(has_column)
        self.per_row.setVisible(has_column)
        self.where.setVisible(bool(how) and not lists)
        self.then.setVisible(not lists)
        if how == "percent" and not self.where.lines:
            self.where.add(None)

    def recipe(self) -> Recipe:
        recipe, how, old = self._recipe, self.how.value, self._part.term
        of = self._unfit
        if how not in ("", "rows", "percent"):
            of = chained(self.subject.term(), self.per_row.steps())
        if of and how in _LISTS.values():
            shown, distinct = self._put(recipe.shown, of), how == "different"
            listing = recipe if not recipe.figures else recipe.only_rows
            return replace(listing, shown=shown, distinct=distinct)
        where = self.where.term() if how else None
        if how == "percent" and not where:
            raise EntryError("Add the condition that the rows must meet.")
        new = Figure(how, of, where, self.then.steps()).term
        if old and old in recipe.figures:
            return recipe.with_figure(old, new)
        return replace(recipe, figures=(*recipe.figures, new))


class PerForm(Form):
    def _build(self) -> None:
        recipe, columns, term = self._recipe, self._editable.columns, self._part.term
        # What a person groups by has few values.
        free = (c for name, c in columns.items() if Field(name) not in recipe.per and not c.unique)
        first = next((Field(c.name) for c in free if c.type in ("text", "boolean")), None)
        self.subject = SubjectBox(columns, term or first)
        if not isinstance(term, Field | Operation) or self.subject.part.isHidden():
            self.subject.part.choose("calendar month")
        places = {"down the side": False, "across the top": True}
        self.across = Picker("Where it goes", places, self._part.kind == "across")
        row(lead_label("For each"), self.subject, self.across, STRETCH, on=self, spacing=6)
        self.across.setVisible(any(other != term for other in recipe.per))

    def recipe(self) -> Recipe:
        recipe, new, old = self._recipe, self.subject.term(), self._part.term
        others = [key for key in recipe.per if key != old]
        if self.across.value and others:
            if len(recipe.figures) > 1:
                raise EntryError("Only a table of one figure can have columns across the top.")
            return replace(recipe, per=(*others, new), across=True)
        order = tuple(replace(o, by=new) if o.by == old else o for o in recipe.order)
        if recipe.across and self._part.kind != "across":
            per = (*self._put(recipe.per[:-1], new), recipe.per[-1])
            return replace(recipe, per=per)
        # What ranked or cut a list of rows says nothing of groups.
        start = recipe if recipe.figures else recipe.only_rows
        order = order if recipe.figures else ()
        return replace(start, per=self._put(recipe.per, new), order=order, across=False)


class HavingForm(Form):
    """Edits a test of each group's figure."""

    def _build(self) -> None:
        recipe, tested, sign, value = self._recipe, self._recipe.figures[0], ">", None
        match self._part.term:
            case Operation(name, (figure, limit)) if name in _COMPARED.values():
                tested, sign, value = figure, name, limit
        offered = offers.operands_for(self._editable.columns, True)
        own = {offers.words_of(f): f for f in (tested, *recipe.figures)}
        figures = own | {words: f for words, f in offered.items() if f not in own.values()}
        self.figure, self.sign = Picker("Figure", figures, tested), Picker("Test", _COMPARED, sign)
        self.value = ValueBox("number", {}, value)
        parts = (lead_label("Only where"), self.figure, self.sign, self.value, STRETCH)
        row(*parts, on=self, spacing=6)

    def recipe(self) -> Recipe:
        test = Operation(self.sign.value, (self.figure.value, self.value.term()))
        return replace(self._recipe, having=self._put(self._recipe.having, test), across=False)


class TableForm(Form):
    def _build(self) -> None:
        tables = self._editable.tables
        names = {table_words(view): view.name for view in (*tables.by_name.values(), *tables.views)}
        self.table = Picker("Table", names, self._recipe.table)
        hint = label("Parts that need a column which it lacks are removed.", "muted")
        row(lead_label("Table"), self.table, hint, on=self, spacing=6).setStretch(2, 1)

    def recipe(self) -> Recipe:
        name = self.table.value
        return self._recipe if name == self._recipe.table else self._editable.on_table(name)
