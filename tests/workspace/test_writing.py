import os
import stat
import sys

import pytest

from hushtable.workspace.writing import SavingError, _overwrite, write_file
from tests.support import full_disk

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix's modes and links")


@pytest.fixture
def file(tmp_path):
    write_file(old := tmp_path / "team.hushtable", b"old text")
    return old


def test_a_new_file_is_private_and_a_shared_one_stays_shared(file):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    file.chmod(0o664)
    group = 12345 if os.geteuid() == 0 else max(os.getgroups(), default=os.getegid())
    os.chown(file, -1, group)
    write_file(file, b"new")
    assert (stat.S_IMODE(file.stat().st_mode), file.stat().st_gid) == (0o664, group)


@pytest.mark.parametrize("content", [b"new", b"new and longer"])
@pytest.mark.parametrize("kind", ["symlink_to", "hardlink_to"])
def test_a_linked_file_stays_linked(file, tmp_path, kind, content):
    getattr(link := tmp_path / "link.hushtable", kind)(file)
    write_file(link, content)
    assert link.samefile(file) and file.read_bytes() == content
    assert len(list(tmp_path.iterdir())) == 2


def test_a_full_disk_does_not_spoil_a_file_that_is_written_in_place(file, tmp_path):
    (draft := tmp_path / "draft").write_bytes(bytes(1000))
    with full_disk(), pytest.raises(OSError, match="too large"):
        _overwrite(file, draft)
    assert file.read_bytes() == b"old text"


def test_a_read_only_file_is_not_replaced(file):
    file.chmod(0o444)
    with pytest.raises(SavingError, match="read-only"):
        write_file(file, b"new")
    assert file.read_bytes() == b"old text"
