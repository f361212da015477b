import json

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from tests.sources.expected_files import differences


def test_files_as_people_really_save_them(shared):
    lines = (shared / "files" / "expected.jsonl").read_text("utf-8").splitlines()
    misread = {}
    with Opener() as opener:
        for expected in map(json.loads, lines):
            tables = opener.open(shared / "files" / expected["file"], ImportOptions())
            if problems := differences(expected, tables):
                misread[expected["file"]] = problems
                assert any(table.notes for table in tables), f"misread without a word: {problems}"
    assert len(lines) - len(misread) >= 58, misread
