"""What the methods share: the types of cells, and ways to change them and to say so."""

import difflib
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Cell = None | bool | int | float | str
Cells: TypeAlias = "pd.Series[Any]"
MAX_NAMED = 6
# A step that would make more is refused before it takes the memory.
MAX_MADE_CELLS = 100_000_000
MAX_MADE_CHARS = 500_000_000
YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}


class MisfitError(Exception):
    """A method does not fit its table. The message is for the person, and names the cause."""


class TooLittleError(MisfitError):
    """A method fits, but the rows do not reach far enough. No other way would do better."""


def kind_of(cells: Cells) -> str:
    kinds = {"b": "boolean", "M": "date", "m": "duration", **dict.fromkeys("iuf", "number")}
    is_time = str(cells.dtype).startswith("time64")
    return "time" if is_time else kinds.get(cells.dtype.kind, "text")


def per_value(cells: Cells, change: Callable[[Cells], Cells]) -> Cells:
    """Change each different value once, which is far quicker than each cell. Gaps stay gaps."""
    places, distinct = pd.factorize(cells)
    changed = change(pd.Series(distinct))
    if changed.dtype.kind in "biu":
        changed = changed.astype("boolean" if changed.dtype.kind == "b" else "Int64")
    return pd.Series(changed.array.take(places, allow_fill=True), cells.index, copy=False)


def as_text(cells: Cells) -> Cells:
    """Cells as a person would type them: 3 and not 3.0, and a date without its midnight."""
    match kind_of(cells):
        case "text":
            return cells.astype("str")
        case "boolean":
            return per_value(cells, lambda each: each.map({True: "Yes", False: "No"}).astype("str"))
        case "date":
            return per_value(cells, lambda each: each.astype("str").str.removesuffix(" 00:00:00"))
    return per_value(cells, lambda each: each.astype("str").str.removesuffix(".0"))


def loosely(cells: Cells) -> Cells:
    """Text in which letter case and stray spaces make no difference."""
    return as_text(cells).str.replace(r"[\s\xa0]+", " ", regex=True).str.strip().str.lower()


def without_blanks(texts: Cells) -> Cells:
    return texts.mask(texts == "")


def tidy_numbers(numbers: Cells) -> Cells:
    """Make numbers whole if all are whole. What comes of dividing by zero becomes empty."""
    numbers = numbers.astype("float64")
    numbers = numbers.where(np.isfinite(numbers))
    filled = numbers.dropna().to_numpy()
    whole = (filled == np.floor(filled)).all() and (np.abs(filled) < 2**53).all()
    return numbers.astype("Int64") if whole else numbers


def as_cell(value: Cell, cells: Cells) -> Any:
    """A value as it was typed, in the type of this column."""
    if value is None or value == "":
        return None
    kind, text = kind_of(cells), str(value)
    try:
        match kind:
            case "number":
                number = float(text)
                if not np.isfinite(number):
                    raise ValueError
                return int(number) if number.is_integer() and abs(number) < 2**53 else number
            case "boolean":
                return YES_OR_NO[text.strip().lower()]
            case "date":
                # Any other order could be read in two ways.
                return pd.to_datetime(text.strip(), format="ISO8601").as_unit("us")
            case "duration":
                return pd.Timedelta(text).as_unit("us")
            case "time":
                return pd.Timestamp(f"2000-01-01 {text}").time()
    except (KeyError, ValueError) as error:
        like = {"number": "1250.5", "boolean": "Yes", "date": "2025-03-31"}.get(kind, "14:30:00")
        raise MisfitError(
            f"“{value}” does not fit “{cells.name}”. Write it like {like}, or change the column’s type."
        ) from error
    return text


def put(cells: Cells, chosen: Any, value: Any) -> Cells:
    """Put a value in the chosen cells. A fraction turns whole numbers into decimals."""
    if isinstance(value, float) and cells.dtype.kind in "iu":
        return tidy_numbers(cells.astype("float64").mask(chosen, value))
    return cells.mask(chosen, value)


def with_columns(table: pd.DataFrame, columns: dict[str, Cells], after: str = "") -> pd.DataFrame:
    """Add columns to a copy of a table.

    One that the table has is replaced where it stands. New ones go `after` a column, or last.
    """
    table = table.copy(deep=False)
    place = list(table.columns).index(after) + 1 if after else table.shape[1]
    for name, cells in columns.items():
        if name in table.columns:
            table[name] = cells
        else:
            table.insert(place, name, cells)
            place += 1
    return table


def no_column(table: pd.DataFrame, name: str, title: str = "The table") -> MisfitError:
    names = {str(each).casefold(): each for each in table.columns}
    near = difflib.get_close_matches(name.casefold(), names, 1)
    hint = f" It may be called “{names[near[0]]}”." if near else ""
    return MisfitError(f"{title} has no column “{name}”.{hint}")


def check_free(names: Iterable[str], taken: Iterable[str]) -> None:
    used = set(taken)
    for name in names:
        if name in used:
            raise MisfitError(f"There is already a column “{name}”. Choose another name.")
        used.add(name)


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_MADE_CELLS:
        raise MisfitError(
            f"That would make {rows:,} rows of {columns:,} columns, and a step may make {MAX_MADE_CELLS:,} cells."
        )


def check_length(chars: float) -> None:
    if chars > MAX_MADE_CHARS:
        raise MisfitError(f"A step may make a column of up to {MAX_MADE_CHARS:,} characters.")


def remarked(table: pd.DataFrame, *remarks: str | None) -> pd.DataFrame:
    """Note in a table's `attrs` what the person should know of how the step went."""
    table.attrs["remarks"] = [remark for remark in remarks if remark]
    return table


def counting(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def joined(items: Iterable[object], word: str = "and") -> str:
    texts = [str(item) for item in items]
    if len(texts) > MAX_NAMED:
        texts[MAX_NAMED - 1 :] = [f"{len(texts) - MAX_NAMED + 1:,} more"]
    return f" {word} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def in_quotes(items: Iterable[object], word: str = "and") -> str:
    return joined((f"“{item[:60]}”" if isinstance(item, str) else item for item in items), word)
