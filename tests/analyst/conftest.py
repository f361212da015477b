import contextlib
from pathlib import Path

import pytest

from hushtable.workspace.workspace import Workspace
from tests.support import open_files


@pytest.fixture(scope="module")
def harbour():
    with contextlib.closing(Workspace()) as workspace:
        workspace.set_tables(open_files(Path(__file__).with_name("example_tables")))
        yield workspace
