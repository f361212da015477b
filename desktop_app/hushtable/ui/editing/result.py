"""The form for what is done with the result: its order, how much is kept, and what is given."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from hushtable.analyst.editing import offers
from hushtable.computation.recipe import Recipe
from hushtable.computation.terms import Field, Order, Term
from hushtable.ui.editing.boxes import lead_label
from hushtable.ui.editing.forms import Form
from hushtable.ui.widgets import STRETCH, Picker, column, named, row

MAX_KEPT = 1_000_000
_DIRECTIONS = {"As they come": None, "Highest first": True, "Lowest first": False}
_PLACES = {"All": "all", "The first": "first", "The last": "last", "Only number": "only"}


class ResultForm(Form):
    def _build(self) -> None:
        recipe = self._recipe
        self.totals = named(QCheckBox("With totals"), "With totals", checked=recipe.totals)
        if recipe.across:
            column(self.totals, on=self)
            return
        first = next(iter(recipe.order), None)
        self.direction = Picker("Order", _DIRECTIONS, first and first.descending)
        self.by = Picker("Order by", self._sortable(), first and first.by)
        second = next(iter(recipe.order[1:]), None)
        self.tie_direction = Picker("Order of ties", _DIRECTIONS, second and second.descending)
        self.tie_by = Picker("Order ties by", self._sortable(), second and second.by)
        self._ties = QWidget()
        row(
            lead_label("If tied"),
            self.tie_direction,
            self.tie_by,
            STRETCH,
            on=self._ties,
            spacing=6,
        )
        place, count = _place(recipe)
        places = _PLACES | ({"As it is": place} if place not in _PLACES.values() else {})
        self.place = Picker("Keep", places, place)
        self.count = named(QSpinBox(minimum=1, maximum=MAX_KEPT, value=count), "How many")
        gives = {"The table" if recipe.per else "The rows": ""}
        gives |= {"Only the names": "names"} if recipe.per else {}
        lone = len(recipe.figures or recipe.shown) == 1
        gives |= {words: name for words, name in offers.OVERALL.items() if lone or name == "count"}
        self.give = Picker("Give", gives, "names" if recipe.names_only else recipe.overall or "")
        column(
            row(lead_label("Order"), self.direction, self.by, STRETCH, spacing=6),
            self._ties,
            row(lead_label("Keep"), self.place, self.count, STRETCH, spacing=6),
            row(lead_label("Give"), self.give, self.totals, STRETCH, spacing=6),
            on=self,
            spacing=6,
        )
        for box in (self.direction, self.tie_direction, self.place, self.give):
            box.currentIndexChanged.connect(self._refresh)
        self._refresh()

    def recipe(self) -> Recipe:
        recipe = self._recipe
        if recipe.across:
            return replace(recipe, totals=self.totals.isChecked())
        descending, count, give = self.direction.value, self.count.value(), self.give.value
        order: tuple[Order, ...] = () if descending is None else (Order(self.by.value, descending),)
        if order and not recipe.per and self.tie_direction.value is not None:
            order = (*order, Order(self.tie_by.value, self.tie_direction.value), *recipe.order[2:])
        kept = {
            "all": None,
            "first": (0, count),
            "last": (-count, None),
            "only": (count - 1, count),
        }
        return replace(
            recipe,
            order=order,
            kept=kept.get(self.place.value, recipe.kept),
            names_only=give == "names",
            overall=give if give not in ("", "names") else None,
            totals=self.totals.isChecked(),
        )

    def _sortable(self) -> dict[str, Term]:
        recipe = self._recipe
        terms = [*recipe.figures, *recipe.per[:1], *recipe.shown, *(o.by for o in recipe.order)]
        if not (recipe.per or recipe.distinct):
            terms += map(Field, self._editable.columns)
        return {f"by {offers.words_of(term)}": term for term in terms}

    def _refresh(self) -> None:
        whole = self.place.value == "all" and not (self.give.value or self._recipe.having)
        self.by.setVisible(self.direction.value is not None)
        self._ties.setVisible(self.direction.value is not None and not self._recipe.per)
        self.tie_by.setVisible(self.tie_direction.value is not None)
        self.count.setVisible(self.place.value in ("first", "last", "only"))
        self.totals.setVisible(bool(self._recipe.per) and whole)


def _place(recipe: Recipe) -> tuple[str, int]:
    match recipe.kept:
        case None:
            return "all", 5
        case (0, int(count)):
            return "first", count
        case (start, None) if start < 0:
            return "last", -start
        case (start, _) if start > 0 and recipe.is_one_place:
            return "only", start + 1
    return "own", 5
