"""What of each row is still owed, however the table marks what was paid."""

import re
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import settled
from hushtable_methods.analyses.guessing import (
    ID_NAME,
    figures_in,
    net_amounts,
    sample_of,
    yes_or_no,
)
from hushtable_methods.cells import in_quotes, kind_of, loosely

MAX_STATUSES = 12
OWED_NAME = re.compile(r"(?i)outstanding|balance|remaining|\bopen\b|unpaid|owed|owing|\bdue\b")
PAID_NAME = re.compile(r"(?i)(?<!un)paid|settled|cleared|received|payment|closed")
_SETTLED = r"(?:fully )?(?:paid|settled|closed|cleared|received|collected|void(?:ed)?|cancell?ed|written.off|complete[d]?|draft)(?: in full)?"


def still_owed(
    table: pd.DataFrame, amount: str, date: str, today: pd.Timestamp
) -> tuple[Any, str, str]:
    """What each row still owes, what to call that, and a sentence on the rows counted as paid."""
    (owed, called), reasons = net_amounts(table, amount), []
    paid_on = [str(n) for n in table if PAID_NAME.search(str(n)) and n not in (date, amount)]
    parts = [
        n
        for n in paid_on
        if kind_of(table[n]) == "number" and yes_or_no(table[n]) is None and not _is_no_money(n)
    ]
    is_net = _is_net(table, amount, parts)
    if parts and not is_net:
        owed, called = (
            settled(owed - np.nan_to_num(figures_in(table, parts[0])[0])),
            f"{amount} less {parts[0]}",
        )
    paid, later = np.zeros(len(table), bool), np.zeros(len(table), bool)
    for name, cells in table.items():
        if name in paid_on and kind_of(cells) == "date" and "due" not in str(name).lower():
            day = cells.dt.tz_localize(None).dt.normalize()
            later |= (day > today).to_numpy()
            # Where amounts say what was paid, a date may be that of a part payment.
            if not (parts or is_net):
                paid |= (day <= today).to_numpy()
                reasons.append(f"{name} has passed")
        elif name in paid_on and (truths := yes_or_no(cells)) is not None:
            paid |= truths == 1
            reasons.append(f"{name} is yes")
        elif kind_of(cells) == "text" and sample_of(cells).nunique() <= MAX_STATUSES:
            values = pd.Series(cells.unique()).dropna()
            if len(done := values[loosely(values).str.fullmatch(_SETTLED)]):
                paid |= cells.isin(done).to_numpy()
                reasons.append(f"{name} is {in_quotes(done, 'or')}")
    left_out = f"Rows count as paid if {', or '.join(reasons)}." if reasons else ""
    return np.where(paid & ~later, 0, owed), called, left_out


def _is_no_money(name: str) -> bool:
    return bool(ID_NAME.search(name) or re.search(r"(?i)term|days", name))


def _is_net(table: pd.DataFrame, amount: str, parts: list[str]) -> bool:
    """Whether payments are off it already. What is "due" may be either, so the figures must tell."""
    if not OWED_NAME.search(amount):
        return False
    if any(word.lower() != "due" for word in OWED_NAME.findall(amount)):
        return True
    if not parts:
        return False
    few = sample_of(table).select_dtypes("number").astype("float64").fillna(0)
    gross = few[amount] + few[parts[0]]
    return any(np.allclose(few[name], gross, atol=0.01) for name in few if name != amount)
