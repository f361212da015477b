"""Cells that are not what they seem: guarded and full-width figures, lists, day numbers, CR and DR."""

import re
import unicodedata
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.reading.grid import NO_TEXT, STORED_NUMBER, Texts
from hushtable.sources.reading.numbers import CREDIT, DEBIT

# Exports put an apostrophe before a minus sign, lest a spreadsheet take it for a formula.
_GUARD = r"^'([-+(]?\D{0,3}[0-9].*)$"
_FULL_WIDTH = "[０-９]"
_LIST = f"^{STORED_NUMBER}?[1-9][0-9]?(?:,[1-9][0-9]?)*$"
_LIST_NAME = re.compile(r"(?i)select|tick|choose|choices|all that|multi|options|codes")
MOST_CHOICES = 20
# "Sales to date" are no dates.
_DATE_NAME = re.compile(
    r"(?i:^(date|datum|fecha|dob)(\b|_)|((?<!to[-_ ])(?<![a-z])date|datum)\W*$)|(?<!To)(?<=[a-z])Date$|"
    r"(?i:^(started|ended|born|hired|joined|created|updated|modified|expiry|deadline|day)$|ed[ _](on|at)$)"
)
_DAY_NUMBER = rf"^{STORED_NUMBER}?[1-6][0-9]{{4}}(?:[.,][0-9]+)?$"
# The day numbers of 1 January 1970, in Excel's two ways of counting.
_UNIX_DAY, _UNIX_DAY_FROM_1904 = 25_569, 24_107


def respelled(cell: str) -> str:
    if not cell.isascii() and re.search(_FULL_WIDTH, cell):
        cell = unicodedata.normalize("NFKC", cell)
    return re.sub(_GUARD, r"\1", cell) if cell.startswith("'") else cell


def all_respelled(cells: Texts) -> Texts | None:
    """The cells without full-width digits and guarding apostrophes. None if none changes."""
    wide = pc.match_substring_regex(cells, _FULL_WIDTH)
    plain = pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
    plain = pc.replace_substring_regex(plain, _GUARD, r"\1")
    return None if plain.equals(cells) else plain


def could_be_lists(cells: Sequence[str]) -> bool:
    """Whether they are small whole numbers, some with commas between, and rise as ticked options do."""
    lists = [cell for cell in cells if "," in cell]
    if not lists or not all(re.match(_LIST, cell) for cell in lists):
        return False
    return all(
        int(item.lstrip(STORED_NUMBER)) <= MOST_CHOICES for c in lists for item in c.split(",")
    )


def are_lists(name: str, cells: Texts, commas_are_usual: bool, has_points: bool = False) -> bool:
    """Where decimal commas are usual, it takes more to show that 1,3 is no 1.3.

    A file that `has_points` for its decimals needs nothing more.
    """
    written = cells.filter(pc.match_substring(cells, ",")).unique()
    if not pc.all(pc.match_substring_regex(written, _LIST)).as_py():
        return False
    lists = [[int(item) for item in cell.split(",")] for cell in written.to_pylist()]
    if has_points or _LIST_NAME.search(name) or any(len(items) > 2 for items in lists):
        return True
    rising = all(first < second for first, second in lists)
    only_halves = all(second == 5 for _, second in lists)
    return rising and not only_halves and len(lists) >= (6 if commas_are_usual else 2)


def names_dates(name: str) -> bool:
    return _DATE_NAME.search(name) is not None


def are_day_numbers(cells: Sequence[str]) -> bool:
    return any(re.match(_DAY_NUMBER, cell) for cell in cells)


def from_day_numbers(cells: Texts, counts_from_1904: bool) -> Texts:
    """Write Excel's day numbers of the years 1927 to 2091 as dates."""
    numbered = pc.match_substring_regex(cells, _DAY_NUMBER)
    digits = pc.utf8_ltrim(pc.if_else(numbered, cells, NO_TEXT), STORED_NUMBER)
    days = pc.replace_substring(digits, ",", ".").cast(pa.float64())
    days = pc.subtract(days, _UNIX_DAY_FROM_1904 if counts_from_1904 else _UNIX_DAY)
    moments = pc.round(pc.multiply(days, 86_400)).cast(pa.int64()).cast(pa.timestamp("s"))
    return pc.coalesce(moments.cast(pa.string()), cells)


def with_sides(cells: Texts, figures: Texts) -> tuple[Texts, str | None]:
    """The figures, and how CR and DR were read if any cell has them.

    A card statement marks only its few credits, so there the amounts without a mark are debits.
    """
    if not pc.any(marked := pc.match_substring_regex(cells, f"{CREDIT}|{DEBIT}")).as_py():
        return figures, None
    has_debits = pc.any(pc.match_substring_regex(cells, DEBIT)).as_py()
    unmarked = pc.and_(pc.invert(marked), pc.not_equal(figures, 0))
    if has_debits or not pc.any(unmarked).as_py() or pc.min(figures).as_py() < 0:
        return figures, "CR as positive and DR as negative"
    signed = pc.if_else(marked, figures, pc.subtract(0.0, figures))
    return signed, "CR as positive and the amounts without it as negative"
