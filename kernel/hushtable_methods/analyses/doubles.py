"""Payments that seem to have been made twice."""

import re
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.guessing import is_identifier, member_column, plain_keys, sample_of
from hushtable_methods.analyses.oddities import Oddities
from hushtable_methods.analyses.saying import Saying
from hushtable_methods.analyses.timeline import Timeline
from hushtable_methods.cells import as_text, counting, kind_of

CLOSE_DAYS = 14
MAX_DOUBLES = 1_000
LEAST_REGULAR_GAPS = 3
# A reference that was typed again may gain a letter, a suffix or some zeros.
_DRESSING = r"^\D*0*|\D+$"


def double_payments(
    table: pd.DataFrame, figures: Any, time: Timeline | None, say: Saying, limit: float
) -> Oddities:
    """The later row of each pair: with the same reference and amount, or else the same party and a
    rare amount within days. The second kind counts only if chance would seldom give so many.
    A monthly payment counts if it came twice within a week."""
    from scipy import special

    amounts = pd.factorize(np.where(figures == 0, np.nan, figures).round(2))[0] + 1
    times = np.bincount(amounts)[amounts]
    suspects = np.flatnonzero((times > 1) & (amounts > 0))
    party = member_column(table)
    parties = pd.factorize(table[party])[0] + 1 if party else np.zeros(len(table), int)
    days = np.where(time.places < 0, 0, time.ordinals("day")) if time else np.zeros(len(table), int)
    found: dict[int, tuple[int, float, str]] = {}
    for name in _bill_columns(table, party):
        cells = table[name].take(suspects)
        cores = (
            plain_keys(cells).str.replace(_DRESSING, "", regex=True)
            if kind_of(cells) == "text"
            else cells
        )
        keys = pd.factorize(cores.mask(cores == "") if kind_of(cells) == "text" else cores)[0]
        for later, earlier in _repeats(
            suspects[keys >= 0], keys[keys >= 0] * len(amounts) + amounts[suspects[keys >= 0]], days
        ):
            found.setdefault(
                later,
                (
                    earlier,
                    0.0,
                    f"the same {name} ({as_text(table[name].take([earlier])).iloc[0]}) and amount",
                ),
            )
    rare = suspects[times[suspects] == 2]
    if party and time and len(rare):
        pairs = [
            p
            for p in _repeats(rare, amounts[rare] * (parties.max() + 1) + parties[rare], days)
            if days[p[0]] - days[p[1]] <= CLOSE_DAYS
        ]
        same_party = ((np.bincount(parties) / len(parties)) ** 2).sum()
        close = min(1, 2 * CLOSE_DAYS / max(np.ptp(days[time.places >= 0]), 1))
        chance = (
            float(special.pdtrc(len(pairs) - 1, len(rare) / 2 * same_party * close)) if pairs else 1
        )
        for later, earlier in pairs if chance < limit else ():
            found.setdefault(later, (earlier, chance, f"the same {party} and amount"))
    if party and time:
        often = suspects[times[suspects] > LEAST_REGULAR_GAPS]
        for later, earlier in _out_of_turn(
            often, amounts[often] * (parties.max() + 1) + parties[often], days
        ):
            found.setdefault(
                later,
                (
                    earlier,
                    0.0,
                    f"the same {party} and amount, which is otherwise paid once a month",
                ),
            )
    places = np.array(sorted(found, key=lambda row: (found[row][1], -abs(figures[row]))), int)
    reasons = []
    for row in places:
        earlier, _, alike = found[row]
        gap = int(days[row] - days[earlier])
        when = "" if not time else f" {counting(gap, 'day')} earlier" if gap else " on the same day"
        reasons.append(f"{say.exact(figures[row])} may be paid twice: a row{when} has {alike}")
    chances = np.array([found[row][1] for row in places])
    return Oddities(chances, figures[places], np.full(len(places), np.nan), reasons, places)


def _bill_columns(table: pd.DataFrame, party: str) -> list[str]:
    """References that nearly every row has its own of. One that lines of an order share is none."""
    found = []
    for name, cells in table.head(5_000).items():
        is_text = (
            kind_of(cells) == "text"
            and as_text(sample_of(cells)).str.contains(r"\d{3}").mean() > 0.8
        )
        is_named = len(table) <= 5_000 or re.search(
            r"(?i)invoice|bill|ref|doc|receipt|voucher", str(name)
        )
        if (
            name != party
            and is_named
            and (is_text or is_identifier(cells))
            and cells.nunique() > 0.85 * cells.count()
        ):
            found.append(str(name))
    return found[:3]


def _out_of_turn(rows: Any, keys: Any, days: Any) -> list[tuple[int, int]]:
    """Each row that follows its like within a week, where all their other gaps are about a month."""
    ranked, apart = np.sort(keys), LEAST_REGULAR_GAPS + 1
    kept = np.isin(keys, ranked[apart:][ranked[apart:] == ranked[:-apart]])
    order = np.lexsort((days[rows[kept]], keys[kept]))
    rows, keys = rows[kept][order], keys[kept][order]
    follows, gaps = np.diff(keys) == 0, np.diff(days[rows])
    runs = np.cumsum(~follows)
    is_soon, is_monthly = follows & (gaps <= 7), follows & (gaps > 20) & (gaps < 36)
    soon, monthly, every = (
        np.bincount(runs, each)[runs] for each in (is_soon, is_monthly, follows)
    )
    odd = np.flatnonzero(
        is_soon & (soon == 1) & (monthly >= LEAST_REGULAR_GAPS) & (monthly + 1 == every)
    )
    return list(zip(rows[odd + 1].tolist(), rows[odd].tolist(), strict=True))[:MAX_DOUBLES]


def _repeats(rows: Any, keys: Any, days: Any) -> list[tuple[int, int]]:
    """Each row whose key an earlier one has, with that one."""
    kept = pd.Series(keys).duplicated(keep=False).to_numpy()
    rows, keys = rows[kept], keys[kept]
    order = np.lexsort((days[rows], keys))
    again = np.flatnonzero(np.diff(keys[order]) == 0)[:MAX_DOUBLES]
    return list(zip(rows[order[again + 1]].tolist(), rows[order[again]].tolist(), strict=True))
