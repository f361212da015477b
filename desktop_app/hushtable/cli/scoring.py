"""Whether an answer is right, by the rules in docs/accuracy.md."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

TOLERANCE = 0.01 + 1e-9
LABELLED_RIGHT = 0.85
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}


def is_right(case: Mapping[str, Any], answer: Mapping[str, Any]) -> bool:
    kind = case.get("kind")
    if kind == "decline" or answer["status"] not in ("answered", "unsure"):
        return kind == "decline" and answer["status"] == "declined"
    if kind == "chart":
        return answer["chart"] is not None and _same_chart(case, answer["chart"])
    if kind == "labels":
        return share_labelled(case, answer) >= LABELLED_RIGHT
    value = answer["value"]
    if kind == "leads":
        return _leads(case["expected"], value)
    number, margin = _plain(value), case.get("tolerance")
    if (
        margin
        and isinstance(number, float)
        and abs(number - case["expected"]) <= margin * abs(case["expected"])
    ):
        return True
    wanted = [case["expected"], *([case["also"]] if "also" in case else [])]
    return any(_same_value(kind, expected, value) for expected in wanted)


def _leads(labels: Sequence[str], value: Any) -> bool:
    is_table = isinstance(value, dict) and value.get("type") == "table"
    first = str(value["rows"][:1] if is_table else value).replace("T00:00:00", "")
    return all(re.search(rf"(?i)(?<!\w){re.escape(label)}(?!\w)", first) for label in labels)


def share_labelled(case: Mapping[str, Any], answer: Mapping[str, Any]) -> float:
    """The share of rows with the expected label, in the column that has the most."""
    expected, value = case["expected"], answer["value"]
    rows = value["rows"] if isinstance(value, dict) and value.get("type") == "table" else []
    if not rows or len(rows) != len(expected):
        return 0
    return max(sum(map(_same, expected, column)) for column in zip(*rows, strict=True)) / len(rows)


def _same_value(kind: str | None, expected: Any, value: Any) -> bool:
    if kind == "named":
        if isinstance(value, dict) and expected.keys() <= value.keys():
            return all(_same_value(None, item, value[name]) for name, item in expected.items())
        return len(expected) == 1 and _same_value(None, next(iter(expected.values())), value)
    items = expected if isinstance(expected, list) else [expected]
    ordered = kind != "set"
    is_table = isinstance(value, dict) and value.get("type") == "table"
    if is_table and len(value["rows"]) != value["row_count"]:
        return False
    given = (
        list(value.values())
        if isinstance(value, dict)
        else value
        if isinstance(value, list)
        else [value]
    )
    if items and isinstance(items[0], list):
        rows = (
            value["rows"]
            if is_table
            else [given]
            if len(items) == 1 and not isinstance(given[:1] and given[0], list)
            else given
        )
        return _pair_up(items, rows, _same_row, ordered)
    if is_table:
        columns = [[row[n] for row in value["rows"]] for n in range(len(value["columns"]))]
        return len(columns) <= 3 and any(
            _pair_up(items, column, _same, ordered) for column in columns
        )
    return (len(given) == 1 or not isinstance(value, dict)) and _pair_up(
        items, given, _same, ordered
    )


def _pair_up(
    wanted: Sequence[Any],
    given: Sequence[Any],
    same: Callable[[Any, Any], bool],
    ordered: bool,
    spare: int = 0,
) -> bool:
    if not 0 <= len(given) - len(wanted) <= spare:
        return False
    if ordered:
        return all(map(same, wanted, given))
    left = list(given)
    for item in wanted:
        place = next((n for n, other in enumerate(left) if same(item, other)), None)
        if place is None:
            return False
        del left[place]
    return True


def _same_row(wanted: list[Any], row: Any) -> bool:
    return isinstance(row, list) and _pair_up(wanted, row, _same, ordered=False, spare=1)


def _same(expected: Any, value: Any) -> bool:
    expected, value = _plain(expected), _plain(value)
    if isinstance(expected, float) and isinstance(value, float):
        return abs(expected - value) <= TOLERANCE
    return type(expected) is type(value) and bool(expected == value)


def _plain(value: Any) -> Any:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    if not isinstance(value, str):
        return value
    text = value.strip().lower().removesuffix("t00:00:00").removesuffix(" 00:00:00")
    is_code = text[:1] == "0" and text[1:2].isdigit()
    is_number = text.removeprefix("-").replace(".", "", 1).isdecimal() and not is_code
    return float(text) if is_number else _TRUTHS.get(text, text)


def _same_chart(case: Mapping[str, Any], chart: Mapping[str, Any]) -> bool:
    expected = case["expected"]
    if any(
        expected.get(part) != chart[part]
        for part in ("mark", "aggregate")
        if part not in case.get("unsaid", ())
    ):
        return False
    if "series" not in case:
        roles = ("x", "y", "color", "facet")
        return {expected.get(role) for role in roles} - {None} == {
            chart[role] for role in roles
        } - {None}
    series = case["series"]
    points = [
        [label, value, name] if len(series) > 1 else [label, value]
        for name, values in series.items()
        for label, value in zip(case["labels"], values, strict=True)
    ]
    return _pair_up(points, chart["data"]["rows"], _same_row, ordered=False)
