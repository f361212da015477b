import msgspec
import pytest

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.workspace.saving import reopen_all, source_of


@pytest.fixture(scope="module")
def opener():
    with Opener() as running:
        yield running


def test_each_table_of_a_sheet_is_found_again(opener, tmp_path):
    (file := tmp_path / "t.csv").write_text("Town,Sales,,Town,Sales\nA,1,,C,5\nB,3,,D,9\n")
    sources = [source_of(table) for table in opener.open(file, ImportOptions())]
    found = reopen_all(sources, None, opener)
    assert [table.values("Town", 9) for table in found.tables] == [["A", "B"], ["C", "D"]]
    assert not found.changed


def test_a_sheet_that_an_earlier_release_read_otherwise_opens_and_says_so(opener, tmp_path):
    (file := tmp_path / "t.csv").write_text("Town,Shop,Sales\nA,x,1\n,y,5\nB,x,3\n,z,8\n")
    (table,) = opener.open(file, ImportOptions())
    found = reopen_all(
        [msgspec.structs.replace(source_of(table), options=ImportOptions())], None, opener
    )
    assert found.changed == ["t"] and "Repeated each label of Town" in found.read_differently[0]
