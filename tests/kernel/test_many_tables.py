import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="tables take no descriptors there")
def test_many_tables_open_under_the_limit_on_files_that_macos_sets(tmp_path):
    for number in range(150):
        (tmp_path / f"part{number}.csv").write_text(f"Units{number},Town\n{number},York\n")
    command = [sys.executable, "-m", "hushtable", "run", *tmp_path.glob("*.csv"), "--json"]
    limited = ["sh", "-c", 'ulimit -S -n 256 && exec "$@"', "-"]
    code = ["--code", "part149['Units149'].sum()"]
    run = subprocess.run([*limited, *command, *code], capture_output=True, text=True)
    assert '"value":149' in run.stdout, run.stderr
