"""Link the rows of two tables by a reference, which may stand inside free text."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.guessing import is_identifier, plain_keys
from hushtable_methods.cells import Cells, as_text, kind_of

# INV-2025-0042 is three words.
MAX_REFERENCE_WORDS = 4
MAX_TRIED_ROWS = 3_000
MAX_TRIED_COLUMNS = 4


@dataclass(frozen=True)
class Links:
    """The references that two tables share.

    For each table, the places of rows and the number of the reference that each has. A `weak` link
    is by the digits alone, and holds only if the amounts agree.
    """

    rows: tuple[Any, Any]
    keys: tuple[Any, Any]
    weak: tuple[Any, Any]


def links_between(ours: Cells, theirs: Cells) -> Links:
    """The column with the shorter texts holds the references, and the other may quote them."""
    if _usual_length(ours) > _usual_length(theirs):
        links = links_between(theirs, ours)
        return Links(links.rows[::-1], links.keys[::-1], links.weak[::-1])
    alike = kind_of(ours) == kind_of(theirs)
    both = pd.concat(
        [each if alike else as_text(each) for each in (ours, theirs)], ignore_index=True
    )
    places, distinct = pd.factorize(both)
    our_places, their_places = places[: len(ours)], places[len(ours) :]
    known = int(our_places.max(initial=-1)) + 1
    rows = np.flatnonzero((their_places >= 0) & (their_places < known))
    keys, weak = their_places[rows], np.zeros(len(rows), bool)
    if len(rest := np.flatnonzero(their_places >= known)):
        texts = as_text(pd.Series(distinct))
        quoted = _quoted_in(texts[known:], texts[:known])
        found = pd.DataFrame({"row": rest, "text": their_places[rest]}).merge(quoted, on="text")
        rows, keys = np.append(rows, found["row"]), np.append(keys, found["key"])
        weak = np.append(weak, found["weak"])
    our_rows = np.flatnonzero(our_places >= 0)
    return Links(
        (our_rows, rows), (our_places[our_rows], keys), (np.zeros(len(our_rows), bool), weak)
    )


def _usual_length(cells: Cells) -> float:
    return float(as_text(cells.head(MAX_TRIED_ROWS)).str.len().fillna(0).mean())


def _quoted_in(texts: Cells, references: Cells) -> pd.DataFrame:
    """Which text has which reference, by their index. Runs of words are looked up, never searched for."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def look_up(wanted: Any, among: Cells) -> Any:
        return (
            pc.index_in(wanted, pa.array(among, pa.large_string()), skip_nulls=True)
            .fill_null(-1)
            .to_numpy()
        )

    keys = plain_keys(references)
    whole = look_up(pa.array(plain_keys(texts), pa.large_string()), keys)
    found = [pd.DataFrame({"text": texts.index, "key": whole, "weak": False})[whole >= 0]]
    texts = texts[whole < 0]
    spaced = texts.str.lower().str.replace(r"[\-_/.,:;#'’()*&+]", " ", regex=True)
    lists = pc.utf8_split_whitespace(
        pa.chunked_array([pa.array(spaced, pa.large_string())]).combine_chunks()
    )
    words, owners = pc.list_flatten(lists), texts.index.to_numpy()[pc.list_parent_indices(lists)]
    # In free text, a plain word or a short number would be found by chance.
    telling = keys.where(keys.str.contains(r"\d") & (keys.str.len() > 3))
    length = (
        int(references.head(MAX_TRIED_ROWS).str.count(r"[^\W_]+").max()) + 1 if len(keys) else 0
    )
    runs = words
    for count in range(1, min(length, MAX_REFERENCE_WORDS, len(words)) + 1):
        if count > 1:
            runs = pc.binary_join_element_wise(
                runs[:-1], words[count - 1 :], pa.scalar("", pa.large_string())
            )
        hits, starts = look_up(runs, telling), owners[: len(runs)]
        kept = (hits >= 0) & (starts == owners[count - 1 :])
        found.append(pd.DataFrame({"text": starts[kept], "key": hits[kept], "weak": False}))
    lacking = ~np.isin(owners, pd.concat(found)["text"])
    digits = r"^\D*0*"
    cores = keys.str.replace(digits, "", regex=True)
    cores = cores.where(~cores.duplicated(keep=False) & (cores.str.len() > 1))
    hits = look_up(
        pc.replace_substring_regex(words.filter(lacking), digits, "", max_replacements=1), cores
    )
    found.append(pd.DataFrame({"text": owners[lacking], "key": hits, "weak": True})[hits >= 0])
    quoted: pd.DataFrame = pd.concat(found).drop_duplicates(["text", "key"])
    return quoted


def reference_columns(table: pd.DataFrame) -> list[str]:
    """The columns that tell rows apart, the most telling first."""
    head = table.head(MAX_TRIED_ROWS)
    shares = {
        str(name): cells.nunique() / len(head)
        for name, cells in head.items()
        if kind_of(cells) == "text" or is_identifier(cells)
    }
    ranked = sorted((name for name in shares if shares[name] > 0.3), key=lambda name: -shares[name])
    return ranked[:MAX_TRIED_COLUMNS]


def shared_reference(
    tables: tuple[pd.DataFrame, pd.DataFrame], cents: tuple[Any, Any], given: tuple[str, str]
) -> tuple[str, str]:
    """The two columns whose links agree best on the amount: rows numbered 1, 2, 3 link by chance."""
    sizes = [abs(each) for each in cents]
    tried = _alike_in_amount(sizes)
    ours, theirs = (
        [name] if name else reference_columns(t) for name, t in zip(given, tables, strict=True)
    )
    best, most = ("", ""), 0.0
    for pair in product(ours, theirs):
        links = links_between(
            *(t[n].take(rows) for t, n, rows in zip(tables, pair, tried, strict=True))
        )
        left, right = (
            pd.DataFrame({"key": keys, "size": size[some][rows]}).drop_duplicates("key")
            for rows, keys, size, some in zip(links.rows, links.keys, sizes, tried, strict=True)
        )
        linked = left.merge(right, on="key")
        agreeing = int((linked["size_x"] == linked["size_y"]).sum())
        if agreeing > max(most, 0.3 * len(linked), 0.1 * min(map(len, tried))):
            best, most = pair, agreeing
    return best


def _alike_in_amount(sizes: list[Any]) -> list[Any]:
    """Of large tables, the rows with the largest amounts that both have, since those may be pairs."""
    if max(map(len, sizes)) <= MAX_TRIED_ROWS or not sizes[0].any():
        return [np.arange(min(len(each), 10 * MAX_TRIED_ROWS)) for each in sizes]
    fewer = min(sizes, key=len)
    wanted = np.partition(fewer, -min(len(fewer), MAX_TRIED_ROWS))[-MAX_TRIED_ROWS:]
    return [np.flatnonzero(pd.Series(each).isin(wanted))[: 3 * MAX_TRIED_ROWS] for each in sizes]
