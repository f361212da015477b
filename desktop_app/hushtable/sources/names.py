"""The name by which code knows a table."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Collection

_RESERVED = {
    "df",
    "pd",
    "np",
    "today",
    "answer",
    "rows",
    "sql",
    "tally",
    "rows_of",
    *keyword.kwlist,
    *dir(builtins),
}
MAX_NAME_CHARS = 40


def table_name(title: str, taken: Collection[str]) -> str:
    letters = unicodedata.normalize("NFKC", title.lower())
    safe = "".join(c if f"a{c}".isidentifier() else "_" for c in letters)
    base = re.sub("_+", "_", safe)[:MAX_NAME_CHARS].strip("_") or "table"
    if not base.isidentifier():
        base = f"table_{base}"
    elif base in _RESERVED:
        base = f"{base}_table"
    name, number = base, 1
    while name in taken:
        number += 1
        name = f"{base}_{number}"
    return name
