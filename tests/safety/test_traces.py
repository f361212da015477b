import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from hushtable.workspace.home import Settings, save_settings
from tests.models.tiny import write_tiny_model
from tests.support import SHOP

MARKER = "Zanzibarford"
RUN = [sys.executable, "-m", "tests.safety.whole_run"]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's own means to watch")


@pytest.fixture
def computer(monkeypatch):
    """A folder that holds every place in which a program may write unasked."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("HOME", "TMPDIR", "HUSHTABLE_HOME", "XDG_RUNTIME_DIR", "exports"):
            Path(folder, name).mkdir(mode=0o700)
            monkeypatch.setenv(name, f"{folder}/{name}")
        for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            monkeypatch.delenv(name, raising=False)
        save_settings(Settings(private=True))
        yield Path(folder)


@pytest.fixture
def marked(tmp_path):
    (file := tmp_path / "marked.csv").write_text(SHOP.replace("York", MARKER))
    return file


def holding_marker(computer):
    forms = [MARKER.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")]
    files = (f for f in computer.rglob("*") if f.is_file() and f.name != "report.pdf")
    return [file.name for file in files if any(form in file.read_bytes() for form in forms)]


def outliving(processes):
    """Those that do not end by themselves, which are then killed."""

    def runs(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 20
    while (left := list(filter(runs, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for process in left:
        process.kill()
    return left


def test_a_whole_run_needs_no_network_tries_none_and_leaves_nothing(
    computer, marked, reference_file, tmp_path
):
    if not shutil.which("strace") or subprocess.run(["unshare", "-rn", "true"]).returncode:
        pytest.skip("needs strace and a network namespace")
    alone = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    watched = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmmsg,openat",
        "-o",
        tmp_path / "calls",
    ]
    run = subprocess.run([*alone, *watched, *RUN, marked, computer / "exports", reference_file], capture_output=True, text=True)  # fmt: skip
    assert run.stdout == "answered 3\n", run.stderr
    calls = (tmp_path / "calls").read_text()
    assert "AF_UNIX" in calls
    assert not re.findall(r".*(?:AF_INET|/etc/resolv\.conf|/etc/hosts\b).*", calls)
    written = re.findall(r'openat\(\w+, "(/[^"]+)", [^)\n]*O_(?:CREAT|TMPFILE)', calls)
    assert [
        f
        for f in written
        if not f.startswith((str(computer), os.devnull)) and "__pycache__" not in f
    ] == []
    assert MARKER not in run.stderr
    assert holding_marker(computer) == []


def test_after_a_kill_no_process_is_left_and_the_next_start_clears_up(computer, marked, shop_file):
    lingering = os.environ | {"LINGER": "1"}
    with subprocess.Popen(
        [*RUN, marked, computer / "exports"], stdout=subprocess.PIPE, env=lingering
    ) as app:
        try:
            assert app.stdout.readline() == b"saving\n"
            children = psutil.Process(app.pid).children(recursive=True)
        finally:
            app.kill()
    assert children and not outliving(children)
    assert holding_marker(computer) == ["copy"]
    subprocess.run([*RUN, shop_file, computer / "exports"], check=True)
    assert holding_marker(computer) == []


APP = """
import sys, threading
from hushtable_kernel.client import Kernel
from hushtable_models.client import ModelProcess
kernel, model = Kernel(), ModelProcess(*sys.argv[1:])
model.wait_loaded(threading.Event())
print(kernel.process.scratch, flush=True)
kernel.run('''import signal; signal.signal(signal.SIGIO, signal.SIG_IGN)
open('looping', 'w'); sum(range(10**15))''')
"""


def test_the_model_and_a_kernel_in_an_endless_c_loop_end_with_the_app(computer, tmp_path):
    command = [sys.executable, "-c", APP, write_tiny_model(tmp_path / "tiny.gguf"), tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        looping = Path(app.stdout.readline().strip(), "looping")
        while not looping.exists():
            assert app.poll() is None
            time.sleep(0.05)
        children = psutil.Process(app.pid).children()
        app.kill()
    assert len(children) == 2 and not outliving(children)


def test_a_kernel_that_is_still_starting_ends_with_the_app():
    lifeline, apps_end = os.pipe()
    os.close(apps_end)
    code = f"from hushtable_kernel.confinement import linux; linux.die_with_app({lifeline}); print('on')"
    run = subprocess.run([sys.executable, "-c", code], pass_fds=[lifeline], capture_output=True)
    os.close(lifeline)
    assert (run.stdout, run.stderr) == (b"", b"")
