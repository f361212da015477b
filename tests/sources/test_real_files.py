import json
import re

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from tests.sources.expected_files import differences


def expectations(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def test_office_reports_read_as_a_person_sees_them(shared, opener):
    folder = shared / "files" / "office"
    for expected in expectations(folder / "expected.jsonl") + expectations(folder / "notes.jsonl"):
        tables = opener.open(folder / expected["file"], ImportOptions())
        assert not differences(expected, tables), expected["file"]
        assert re.search(expected.get("note", ""), "\n".join(tables[0].notes), re.IGNORECASE)


def test_files_as_people_really_save_them(shared):
    lines = expectations(shared / "files" / "expected.jsonl")
    misread = {}
    with Opener() as opener:
        for expected in lines:
            tables = opener.open(shared / "files" / expected["file"], ImportOptions())
            if problems := differences(expected, tables):
                misread[expected["file"]] = problems
                assert any(table.notes for table in tables), f"misread without a word: {problems}"
    assert not misread
