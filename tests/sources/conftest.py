import pytest

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions


@pytest.fixture(scope="module")
def opener():
    with Opener() as running:
        yield running


@pytest.fixture
def read_all(opener, tmp_path):
    """The tables of a file with this content."""

    def reading(content, name="table.csv", **options):
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return opener.open(file, ImportOptions(**options))

    return reading


@pytest.fixture
def read(read_all):
    """The one table of a file with this content."""

    def reading(*file, **options):
        (table,) = read_all(*file, **options)
        return table

    return reading
