import subprocess
import sys

import pytest

pytest.importorskip("resource")


@pytest.mark.parametrize(
    ("target", "count"), [("tables", 400), ("replies", 4000), ("workspaces", 400)]
)
def test_damaged_input_gives_only_clean_errors(target, count):
    command = [sys.executable, "-m", "tests.safety.fuzzing", target, str(count)]
    run = subprocess.run(command, capture_output=True, text=True)
    assert not run.returncode, run.stdout + run.stderr
