"""What a table's columns are for, where nobody has said. It goes by their cells and headings."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.saying import FRACTIONS, Saying, saying_for
from hushtable_methods.analyses.timeline import time_columns, timeline_of
from hushtable_methods.cells import YES_OR_NO, Cells, MisfitError, as_text, kind_of, loosely
from hushtable_methods.formulas.evaluating import rows_where
from hushtable_methods.formulas.wording import spoken

SAMPLE_ROWS = 5_000
PLAN_NAME = re.compile(r"(?i)budget|target|plan|quota|forecast|goal|expected|estimate")
PARTY_NAME = re.compile(
    r"(?i)customer|client|debtor|vendor|supplier|payee|creditor|merchant|employee|member|patient"
    r"|user|tenant|donor|guest|subscriber|company|staff|claimant|name|account|e-?mail"
)
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|no|nr|num|number|code|key|ref|reference|zip|postcode|phone|sku)\W*$|^id[\W_]|#)"
    r"|[a-z](Id|ID|No|Number|Code|Key)$"
)
_CODED_NAME = re.compile(
    r"(?i)(account|store|branch|dept|department|cent(re|er)|grade|level|class|band|nominal|\bgl|invoice|\border"
    r"|cheque|voucher|ticket|document|transaction|employee|customer|client|vendor|supplier|patient)\W*$"
)
_LEVEL_NAME = re.compile(
    r"(?i)price|rate|ratio|percent|%|score|rating|average|avg|mean|index|\bper\b|\bage\b|tenure"
    r"|satisfaction|margin|unit.?cost"
)
_MONEY_NAME = re.compile(
    r"(?i)amount|amt|revenue|sales|total|actual|net|gross|value|cost|spend|salary|pay|price|turnover|debit"
    r"|fee|income|charge|profit|wage"
)
_SIDE_FIGURE = re.compile(
    r"(?i)vat|tax|discount|balance|variance|unit|qty|quantity|prior|last|years|days"
)
_IN_AND_OUT = (
    (r"debits?|\bdr\b", r"credits?|\bcr\b"),
    (r"\bin\b|deposits?|receipts|inflow", r"\bout\b|withdrawals?|payments|outflow"),
)


def sample_of(table: Any) -> Any:
    """Rows from all through a table. They serve to choose columns, and never give a figure."""
    stride = len(table) // SAMPLE_ROWS
    return table.take(np.arange(0, len(table), stride)) if stride > 1 else table


def narrowed(table: pd.DataFrame, where: str, period: str = "") -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        # The kernel then fetches a database's table, and tries again.
        raise MisfitError("An analysis needs the table's rows at hand.")
    if period:
        time = timeline_of(table)
        table = table[time.within(time.meant(period)[0])]
    kept = table[rows_where(table, where)] if where else table
    if not len(kept):
        raise MisfitError(f"There are no rows{scope_of(where)}.")
    return kept


def with_figures(table: pd.DataFrame, amount: str) -> pd.DataFrame:
    filled = table[amount].notna()
    if not filled.any():
        raise MisfitError(f"“{amount}” is empty.")
    return table if filled.all() else table[filled]


def scope_of(where: str, period: str = "") -> str:
    return (f" in {period}" if period else "") + (f" where {spoken(where)}" if where else "")


def is_identifier(cells: Cells) -> bool:
    """Whether a column's numbers name things, and make no sense to add up."""
    head = cells.head(SAMPLE_ROWS).dropna()
    if kind_of(cells) != "number" or (head % 1).any():
        return False
    name = str(cells.name)
    is_coded = _CODED_NAME.search(name) and " per " not in name.lower()
    counts_up = len(head) > 20 and head.is_unique and head.max() - head.min() < 1.2 * len(head)
    return bool(ID_NAME.search(name) or is_coded or counts_up)


def is_level_name(name: str) -> bool:
    """Whether it is averaged, as a price is, and not added up."""
    return bool(_LEVEL_NAME.search(name))


def amount_columns(table: pd.DataFrame) -> list[str]:
    """The columns of amounts: money that was really paid first, then plans, prices and counts."""
    units, times, few = table.attrs.get("units", {}), time_columns(table), sample_of(table)

    def worth(name: str) -> float:
        good = 2 * bool(_MONEY_NAME.search(name)) + bool(units.get(name))
        bad = 4 * bool(PLAN_NAME.search(name)) + 2 * bool(_SIDE_FIGURE.search(name))
        size = np.log10(1 + few[name].abs().mean()) / 20
        return float(good - bad - is_level_name(name) + (few[name].nunique() > 12) + size)

    numbers = (str(n) for n, c in few.items() if kind_of(c) == "number" and c.notna().any())
    kept = [name for name in numbers if name not in times and not is_identifier(table[name])]
    return sorted(kept, key=worth, reverse=True)


def chief_amount(table: pd.DataFrame, amount: str) -> str:
    if not (amount := amount or next(iter(amount_columns(table)), "")):
        raise MisfitError("This needs a column of amounts, and the table has none.")
    return amount


def label_columns(
    table: pd.DataFrame, but: Collection[str] = (), any_size: bool = False
) -> list[str]:
    """The columns that sort rows into groups: no amounts, periods, or names for each row."""
    times, found = time_columns(table), []
    for name, cells in sample_of(table).items():
        is_label = kind_of(cells) in ("text", "boolean") or is_identifier(table[name])
        if is_label and name not in but and name not in times:
            most = len(cells) if any_size else 0.6 * cells.count() + 1
            found += [str(name)] if 1 < cells.nunique(dropna=False) <= most else []
    return found


def party_column(table: pd.DataFrame, but: Collection[str] = ()) -> str:
    """The column that says whom the rows are about, such as a customer; "" if there is none."""
    named = [n for n in label_columns(table, but, any_size=True) if PARTY_NAME.search(n)]
    few = sample_of(table)
    # "Account" may be a ledger's, and a name reads better than a number.
    return min(
        named,
        key=lambda n: ("account" in n.lower(), few[n].nunique() < 4, bool(ID_NAME.search(n))),
        default="",
    )


def member_column(table: pd.DataFrame) -> str:
    """The party, or else the column of labels with the most values. No text if there is none."""
    labels = label_columns(table)
    return party_column(table) or max(
        labels, key=lambda n: sample_of(table[n]).nunique(), default=""
    )


def yes_or_no(cells: Cells) -> Any:
    """A column of yes and no as 1 and 0, or None if it holds anything else."""
    if sample_of(cells).nunique() > 8:
        return None
    places, distinct = pd.factorize(cells)
    read = [YES_OR_NO.get(text) for text in loosely(pd.Series(distinct))]
    return None if None in read or not read else np.array([*read, np.nan], float)[places]


def figures_in(table: pd.DataFrame, column: str) -> tuple[Any, Saying]:
    """A column as floats, and how to write them. Yes counts as 1."""
    cells = table[column]
    if (truths := yes_or_no(cells)) is not None:
        return truths, Saying(FRACTIONS)
    if kind_of(cells) != "number":
        raise MisfitError(f"“{column}” does not hold numbers. Change its type first.")
    numbers = cells.to_numpy("float64", na_value=np.nan)
    return np.where(np.isinf(numbers), np.nan, numbers), saying_for(table, column)


def is_count(table: pd.DataFrame, amount: str) -> bool:
    """Whether a column holds counts, such as of orders. To count those is to add them up."""
    return bool(amount) and table[amount].dtype.kind in "iu" and not _MONEY_NAME.search(amount)


def net_amounts(table: pd.DataFrame, column: str) -> tuple[Any, str]:
    """A column's amounts and their name: debits less credits, if it is one of such a pair.

    An empty cell counts as 0.
    """
    own = np.nan_to_num(figures_in(table, column)[0])
    numbers = [str(name) for name, cells in table.items() if kind_of(cells) == "number"]
    for pair in _IN_AND_OUT:
        for this, that in (pair, pair[::-1]):
            others = [n for n in numbers if n != column and re.search(that, n, re.IGNORECASE)]
            if others and re.search(this, column, re.IGNORECASE):
                other = np.nan_to_num(figures_in(table, others[0])[0])
                # Some banks write the second column with a minus already.
                if (other <= 0).all() != (own <= 0).all() and other.any():
                    return own + other, f"{column} and {others[0]}"
                return own - other, f"{column} less {others[0]}"
    return own, column


def plain_keys(cells: Cells) -> Cells:
    """Text in which only letters and digits count: INV-0042 is inv 0042."""
    keys = as_text(cells).str.lower().str.replace(r"[\s\-_/.,:;#'’()*]+", "", regex=True)
    return keys.mask(keys == "")
