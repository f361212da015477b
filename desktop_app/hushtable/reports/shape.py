"""What a result's figures are, going by the code that made them: their units, and which add up."""

from collections.abc import Sequence

from msgspec import Struct

from hushtable.analyst.figures import column_of
from hushtable.analyst.steps import Answer
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.terms import Computation, Field, Measure, Operation, Term
from hushtable.sources.display import show_cell
from hushtable.sources.profile import SHARE, type_of
from hushtable.sources.source import Source
from hushtable_kernel.wire import ResultTable
from hushtable_methods.analyses.finding import TOTAL

_ADDING = {"sum", "count", "count if"}


class Shape(Struct, frozen=True):
    """What a result's figures are: their units, and which can be totalled.

    `units` are by column; a lone figure's has the name "". A table's last row may be its own total.
    One that `is_cut` holds only some of its groups, such as the top five.

    `totals` is the person's choice, which overrides `adds_up`. `heading` is for a list's one
    column. `labels` are columns of numbers that name groups, such as years.
    """

    units: dict[str, str] = {}
    adds_up: tuple[str, ...] = ()
    ends_in_total: bool = False
    is_cut: bool = False
    totals: bool | None = None
    heading: str = "Value"
    labels: tuple[str, ...] = ()


def shape_of(answer: Answer, sources: Sequence[Source]) -> Shape:
    value = answer.value
    if not isinstance(value, ResultTable):
        return Shape(dict(answer.units) | _figure_unit(answer, sources))
    computed = computed_by(answer, sources)
    numbers = [f.name for f in value.rows.schema if type_of(f.type) == "number"]
    if answer.call or not isinstance(computed, Computation):
        last = value.rows.slice(max(0, value.row_count - 1)).to_pylist()[:1]
        has_total = bool(answer.call) and any(TOTAL in list(row.values())[:1] for row in last)
        units = _units({name: Field(name) for name in numbers}, sources) | dict(answer.units)
        # Nothing says that its groups are all there.
        return Shape(units, ends_in_total=has_total, is_cut=True)
    made = _terms_of(computed, value.rows.column_names)
    terms = {name: made.get(name, Field(name)) for name in numbers}
    return Shape(
        _units(terms, sources),
        tuple(name for name in numbers if name in made and _adds_up(made[name])),
        computed.totals,
        computed.kept is not None or bool(computed.having) or computed.picks_from_source,
        labels=tuple(name for name in numbers if made and name not in made),
    )


def computed_by(answer: Answer, sources: Sequence[Source]) -> Term:
    tables = {s.name: [c.name for c in s.profile.columns] for s in sources}
    return read_pandas(answer.code or "", tables, [])


def _terms_of(computed: Computation, names: list[str]) -> dict[str, Term]:
    """The figure in each column that follows the groups' labels."""
    if not computed.measured:
        return {}
    if len(computed.values) == 1 and len(names) != len(computed.groups) + 1:
        (only,), first = computed.values, max(1, len(computed.groups) - computed.across)
        if isinstance(only, Measure) and len(only.parts) > 1:
            return {name: Measure(only.name, (Field(name),)) for name in names[first:]}
        return dict.fromkeys(names[max(1, len(computed.groups) - 1) :], only)
    figures = names[len(computed.groups) :]
    fits = len(figures) == len(computed.values)
    return dict(zip(figures, computed.values, strict=True)) if fits else {}


def _adds_up(term: Term) -> bool:
    match term:
        case Measure(name):
            return name in _ADDING
        case Field(_, definition) if definition:
            return _adds_up(definition)
        case Operation("+" | "-" | "negative", parts):
            return all(map(_adds_up, parts))
    return False


def _units(terms: dict[str, Term], sources: Sequence[Source]) -> dict[str, str]:
    columns = {name: column_of(term, sources) for name, term in terms.items()}
    return {name: column.unit for name, column in columns.items() if column and column.unit}


def _figure_unit(answer: Answer, sources: Sequence[Source]) -> dict[str, str]:
    """The one that the figure was written with."""
    known = {column.unit for source in sources for column in source.profile.columns}
    fitting = (
        unit
        for unit in ("%", SHARE, *known)
        if unit and answer.figure == show_cell(answer.value, unit) != show_cell(answer.value)
    )
    own = next(fitting, None) if isinstance(answer.value, int | float) else None
    return {"": own} if own else {}
