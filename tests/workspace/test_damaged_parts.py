import json
from pathlib import Path

import pytest

from hushtable.workspace import file_format
from hushtable.workspace.plain_data import answer_json

VERSIONS = Path(__file__).with_name("versions")


def with_spoilt(*keys):
    content = part = json.loads((VERSIONS / "1.hushtable").read_bytes())
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = 7
    return file_format.decode(json.dumps(content).encode(), "work")


def counts(saved):
    return tuple(map(len, (saved.sources, saved.notes, saved.answers, saved.report.items)))


def test_a_file_saved_with_charts_of_nothing_opens_without_them():
    saved = file_format.read(VERSIONS / "1-empty-chart.hushtable")
    total, unpaid, unmanaged, by_manager = saved.answers
    assert (total.value, unpaid.value.row_count, unmanaged.value.row_count) == (7770, 12, 15)
    assert (unpaid.chart, unpaid.warnings) == (None, ("Its saved chart could not be read.",))
    assert [each.chart.data for each in saved.report.items] == [by_manager.chart.data]
    assert saved.notes == ("unpaid means paid on is empty",)


@pytest.mark.parametrize(("version", "added"), [(1, {"taught", "steps", "report"}), (2, set())])
def test_a_sound_file_loses_nothing_and_is_written_as_it_was_read(version, added):
    saved = file_format.read(file := VERSIONS / f"{version}.hushtable")
    again, before = json.loads(file_format.encode(saved)), json.loads(file.read_bytes())
    assert (saved.losses, set(again)) == ((), {*before, *added} - {"pinned"})
    for new, old in zip(again["turns"], before["turns"], strict=True):
        assert all(type(new[key]) is type(old[key]) for key in old)


@pytest.mark.parametrize(("keys", "loss", "left"), [
    (("sources", 0, "name"), "source 1", (0, 1, 3, 1)),
    (("notes", 0), "note 1", (1, 0, 3, 1)),
    (("notes",), "the notes", (1, 0, 3, 1)),
    (("turns", 1), "answer 2", (1, 1, 2, 1)),
    (("turns", 1, "status"), "answer 2", (1, 1, 3, 1)),
    (("turns", 1, "table", 0), "the table of answer 2", (1, 1, 3, 1)),
    (("turns", 1, "chart", "spec"), "the chart of answer 2", (1, 1, 3, 1)),
    (("pinned", 0, "data"), "pinned chart 1", (1, 1, 3, 0)),
])  # fmt: skip
def test_a_part_that_cannot_be_read_costs_only_itself(keys, loss, left):
    whole, saved = file_format.read(VERSIONS / "1.hushtable"), with_spoilt(*keys)
    assert (saved.losses, counts(saved)) == ((loss,), left)
    assert answer_json(saved.answers[0]) == answer_json(whole.answers[0])
    assert {a.code for a in saved.answers} <= {a.code for a in whole.answers}
    assert file_format.decode(file_format.encode(saved), "work").losses == ()
