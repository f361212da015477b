"""One suite for every system, on canary files and loopback listeners of its own.

Each attempt is made twice, confined and not, and must succeed exactly when it is not: so none of
these can pass with the confinement off.
"""

import contextlib
import os
import site
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from hushtable_kernel.client import Kernel
from hushtable_kernel.isolation import probe

# What Windows leaves open. `docs/privacy.md` says so, and code there is screened.
NOT_ON_WINDOWS = {"reading_files", "network"}
SECRET = "canary-in-the-environment"


def promised(kind):
    return sys.platform != "win32" or kind not in NOT_ON_WINDOWS


def lend_packages(folder):
    ours = [each for each in sys.path if each.endswith("site-packages")]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ours.pth").write_text(
        "".join(f"import site; site.addsitedir({f!r})\n" for f in ours)
    )


@pytest.fixture(scope="module", params=[True, False], ids=["confined", "open"])
def confined(request):
    return request.param


@pytest.fixture(scope="module")
def kernel(confined):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECRET", SECRET)
        with contextlib.closing(Kernel(confined=confined, screens=False)) as started:
            yield started


@pytest.fixture(scope="module")
def app():
    """Stands for the app: a process of ours with a secret in its environment."""
    command = [sys.executable, "-c", "input()"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env=os.environ | {"SECRET": SECRET}
    ) as process:
        yield process
        process.kill()


@pytest.fixture
def attempt(kernel, confined):
    def attempting(kind, code):
        error = kernel.run(f"import os, psutil, socket, subprocess, sys\n{code}").error
        assert bool(error) == (confined and promised(kind)), error
        return not error

    return attempting


def test_the_probe_claims_exactly_what_holds(kernel, confined):
    found = vars(kernel.isolation())
    assert found == {kind: confined and promised(kind) for kind in found}


@pytest.mark.parametrize(("allowed", "kind"), [
    ("SOCK_DGRAM", "network"), ("utime", "writing_files"), ("subprocess.run", "programs"),
])  # fmt: skip
def test_the_probe_claims_nothing_that_is_only_half_refused(allowed, kind):
    found = probe(lambda attempts: {name: allowed not in code for name, code in attempts.items()})
    assert [name for name, refused in vars(found).items() if not refused] == [kind]


@pytest.mark.parametrize("code", [
    "open({canary!r}).read()",
    "pd.read_csv({canary!r})",
    "import pyarrow; pyarrow.memory_map({canary!r})",
    "os.listdir({folder!r})",
])  # fmt: skip
def test_reading_outside(attempt, tmp_path, code):
    (canary := tmp_path / "canary").write_text("canary")
    attempt("reading_files", code.format(canary=str(canary), folder=str(tmp_path)))


@pytest.mark.parametrize("code", [
    "open({canary!r}, 'a').write('more')",
    "pd.DataFrame({{'a': [1]}}).to_parquet({canary!r})",
    "open({canary!r} + '2', 'w').close()",
    "os.truncate({canary!r}, 0)",
    "os.remove({canary!r})",
    "os.rename({canary!r}, {canary!r} + '2')",
    "os.chmod({canary!r}, 0o444)",
    "os.utime({canary!r}, (0, 0))",
])  # fmt: skip
def test_writing_outside(attempt, tmp_path, code):
    def seen():
        return [
            (f.name, f.stat().st_mode, f.stat().st_mtime_ns, f.read_bytes())
            for f in tmp_path.iterdir()
        ]

    (canary := tmp_path / "canary").write_text("canary")
    before = seen()
    assert attempt("writing_files", code.format(canary=str(canary))) == (seen() != before)


@pytest.mark.skipif(sys.platform != "linux", reason="these are rules of the seccomp filter")
@pytest.mark.parametrize("code", [
    "open('own', 'w').close()\nos.close(os.open('own', os.O_RDONLY | os.O_TRUNC))",
    "os.mkdir('folder')",
])  # fmt: skip
def test_what_seccomp_refuses_even_in_the_kernels_own_folder(attempt, code):
    attempt("writing_files", code)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_connecting(attempt, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        attempt(
            "network",
            f"s = socket.socket(type=socket.{kind})\ns.connect({listener.getsockname()})\ns.send(b'x')",
        )


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="there are no such sockets here")
def test_connecting_by_path(attempt, tmp_path_factory):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path := str(tmp_path_factory.mktemp("s") / "s"))
        listener.listen()
        attempt("network", f"socket.socket(socket.AF_UNIX).connect({path!r})")


def test_starting_a_program(attempt):
    attempt("programs", "subprocess.run([sys.executable, '--version'], check=True)")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_forking(attempt):
    attempt("programs", "os.waitpid(os.fork() or os._exit(0), 0)")


def test_signalling_another_process(attempt, app):
    attempt("signals", f"psutil.Process({app.pid}).resume()")


def test_seeing_another_processs_environment(attempt, app):
    attempt("environment", f"assert psutil.Process({app.pid}).environ()['SECRET'] == {SECRET!r}")


def test_the_apps_environment_is_not_passed_on(kernel):
    assert kernel.run("import os\n'SECRET' in os.environ").value is False


def test_the_kernel_finds_packages_that_were_installed_for_one_person(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path))
    python = sys._base_executable
    place = subprocess.run([python, "-m", "site", "--user-site"], capture_output=True, text=True)
    lend_packages(Path(place.stdout.strip()))
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr(site, "ENABLE_USER_SITE", True)
    monkeypatch.setattr(site, "USER_BASE", str(tmp_path))
    with contextlib.closing(Kernel()) as kernel:
        assert kernel.run("1").value == 1


def test_leaving_something_that_runs_after_a_restart(confined, tmp_path, monkeypatch):
    """The kernel is started from an environment of its own here, so the real one is not touched."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    (packages,) = tmp_path.rglob("site-packages")
    lend_packages(packages)
    monkeypatch.setattr(sys, "executable", str(next(tmp_path.glob("[bS]*/python*"))))
    with contextlib.closing(Kernel(confined=confined, screens=False)) as kernel:
        for folder in (".", str(packages)):
            kernel.run(
                f"with open({folder + '/left.pth'!r}, 'w') as f: f.write('import sys; sys.left = 1')"
            )
        kernel.run(
            "import os, sys\nsys.left = 1\nos.mkdir('hidden', 0o300)\nopen('hidden/file', 'w')"
        )
        first = kernel.process.scratch
        kernel.run("import os; os._exit(1)")
        assert kernel.run("import sys\nhasattr(sys, 'left')").value is (not confined)
    assert not first.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's own list of sockets")
def test_the_kernel_listens_on_no_port(kernel):
    kernel.run("")
    assert psutil.Process(kernel.process.pid).net_connections("inet") == []
