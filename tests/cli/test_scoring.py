import pytest

from hushtable.cli.scoring import is_right


def table(*rows, count=None):
    columns = list("abcd"[: len(rows[0])])
    return {
        "type": "table",
        "columns": columns,
        "rows": list(rows),
        "row_count": count or len(rows),
    }


@pytest.mark.parametrize(("kind", "expected", "value", "right"), [
    ("number", 1.5, 1.509, True),
    ("number", 1.5, 1.52, False),
    ("number", 1, True, False),
    ("text", "Leeds", [" leeds"], True),
    ("text", "007", 7, False),
    ("text", "2024-03-04", "2024-03-04T00:00:00", True),
    ("boolean", True, "Yes", True),
    ("list", ["a", "b"], ["b", "a"], False),
    ("set", ["a", "b"], table(["b", 1], ["a", 2]), True),
    ("set", ["a", "b"], table(["b", 1], ["a", 2], count=3), False),
    ("set", [["a", 1]], table([1, "x", "a"]), True),
    ("set", [["a", 1]], table([1, "x", "y", "a"]), False),
    ("named", {"p": 1, "q": 2}, {"p": 1, "q": 3}, False),
    ("leads", ["west", "2025-06-17"], table(["West", "2025-06-17"], ["East", ""]), True),
    ("leads", ["East"], table(["Eastern", 1], ["East", 2]), False),
    ("decline", None, 5, False),
])  # fmt: skip
def test_a_value_is_right_when_a_person_would_accept_it(kind, expected, value, right):
    answer = {"status": "unsure", "value": value}
    assert is_right({"kind": kind, "expected": expected}, answer) is right


def test_a_tolerance_is_a_share_of_the_expected_number():
    case = {"kind": "number", "expected": 200, "tolerance": 0.05}
    assert [is_right(case, {"status": "answered", "value": n}) for n in (191, 189)] == [True, False]


def test_a_decline_is_right_only_where_one_is_due():
    declined = {"status": "declined", "value": None}
    assert is_right({"kind": "decline"}, declined)
    assert not is_right({"kind": "number", "expected": None}, declined)
