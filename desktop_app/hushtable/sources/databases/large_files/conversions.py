"""What the app's reader does to a cell, in DuckDB's SQL. CELL stands for the cell."""

import pyarrow as pa

from hushtable.sources.databases.duck import Duck, text_literal
from hushtable.sources.options import DecimalMark
from hushtable.sources.profile import type_of
from hushtable.sources.reading import numbers
from hushtable.sources.reading.cells import EXCEL_ERRORS, FALSE, GAP, TRUE
from hushtable.sources.reading.dates import CENTURY_PIVOT
from hushtable.sources.reading.grid import Texts

CELL = "<cell>"
PLAIN = {
    "number": f"NULLIF(TRY_CAST({CELL} AS DOUBLE), 'NaN')",
    "date": f"TRY_CAST({CELL} AS TIMESTAMP)",
}
_BARE = rf"regexp_replace({CELL}, '^[\s\p{{Z}}]+|[\s\p{{Z}}]+$', '', 'g')"
# Tidying is slow, and most cells need none.
_UNTIDY = " OR ".join([
    f"{CELL} < '$'",
    *(f"prefix({CELL}, '{letter}')" for letter in "=\u00a0"),
    *(f"suffix({CELL}, '{letter}')" for letter in " \t\n\u00a0"),
])  # fmt: skip
_TIDIED = f"""regexp_replace({_BARE}, '^(?:="([^"]*)"|{EXCEL_ERRORS})$', '\\1')"""
TEXT = f"CASE WHEN {_UNTIDY} THEN NULLIF({_TIDIED}, '') ELSE {CELL} END"
IS_GAP = f"regexp_matches({_BARE}, {text_literal(GAP + '|^$')})"
IS_CODE = (
    f"CASE WHEN ({CELL} < '1' AND NOT contains({CELL}, '.')) OR strlen({CELL}) > 15 "
    f"THEN regexp_matches({CELL}, '{numbers.CODE}') ELSE FALSE END"
)

_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DAYS = [
    sign.join((*order, year))
    for year in ("%y", "%Y")
    for order in (("%d", "%m"), ("%m", "%d"))
    for sign in "/.-"
] + ["%Y%m%d", "%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]


def _written(mark: DecimalMark) -> str:
    other = "," if mark == "." else "."
    pointed = PLAIN["number"].replace(CELL, f"replace({CELL}, ',', '.')")
    quick = f"CASE WHEN NOT contains({CELL}, '{other}') THEN {pointed} END"
    digits = f"regexp_replace({TEXT}, {text_literal(numbers.TRIMMINGS)}, '', 'g')"
    return (
        f"COALESCE({quick}, CASE WHEN regexp_matches({TEXT}, {text_literal(numbers.PATTERNS[mark])}) "
        f"THEN TRY_CAST(replace(replace({digits}, '{other}', ''), ',', '.') AS DOUBLE) "
        f"* IF(regexp_matches({CELL}, {text_literal(numbers.NEGATIVE)}), -1, 1) END)"
    )


def _dated(day: str) -> str:
    date = f"TRY_STRPTIME({TEXT}, {[day + time for time in _TIMES]})"
    late = f" - to_years(IF(year({date}) > {2000 + CENTURY_PIVOT}, 100, 0))"
    return f"({date}{late})" if "%y" in day else f"({date})"


def _candidates(kind: str, mark: DecimalMark) -> list[str]:
    if kind == "number":
        # Whole numbers fit either mark, so the file's own comes first.
        both = [PLAIN[kind], _written("."), _written(",")]
        return both if mark == "." else both[::-1]
    if kind == "date":
        zone = r"'(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[-+]\d\d:?\d*)$'"
        unzoned = rf"TRY_CAST(regexp_replace({CELL}, {zone}, '\1') AS TIMESTAMP)"
        return [PLAIN[kind], unzoned, *map(_dated, _DAYS)]
    word = f"lower({TEXT})"
    return {
        "time": [f"TRY_CAST({CELL} AS TIME)"],
        "boolean": [
            f"CASE WHEN {word} IN {yes} THEN TRUE WHEN {word} IN {no} THEN FALSE END"
            for yes, no in ((TRUE, FALSE), ((*TRUE, "yes", "y", "1"), (*FALSE, "no", "n", "0")))
        ],
    }.get(kind, [])


def agreeing(duck: Duck, cells: Texts, typed: Texts, mark: DecimalMark) -> str | None:
    """The first conversion that makes of these cells what the app's reader made of them."""
    pairs = pa.table({"cell": cells, "typed": typed}).group_by(["cell", "typed"]).aggregate([])
    duck.offer("pairs", pairs)
    for conversion in _candidates(type_of(typed.type), mark):
        differs = f"({conversion.replace(CELL, 'cell')}) IS DISTINCT FROM typed"
        if not duck.fetch(f"SELECT 1 FROM pairs WHERE {differs}", 1, 0).num_rows:
            return conversion
    return None
