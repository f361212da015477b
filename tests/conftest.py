import contextlib
import os
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from hushtable.analyst.taught import Taught
from hushtable.reports.report import Report
from hushtable.workspace.workspace import Workspace
from hushtable_models.client import ModelProcess
from tests.databases.servers import Postgres, postgres_programs
from tests.support import (
    REFERENCE_MODEL,
    SHOP,
    TEST_HOME,
    TODAY,
    outside_data,
    workspace_with,
)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "reference_file" in item.fixturenames:
            item.add_marker("real_model")
            # Whichever comes first reads the fixed prompts, which takes minutes.
            item.add_marker(pytest.mark.timeout(600))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HUSHTABLE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def stop():
    return threading.Event()


@pytest.fixture
def shared() -> Path:
    return outside_data() or pytest.skip("HUSHTABLE_TEST_DATA is not set")


@pytest.fixture
def shop_file(tmp_path):
    file = tmp_path / "shop.csv"
    file.write_text(SHOP)
    return file


@pytest.fixture(scope="session")
def _shop(tmp_path_factory):
    with workspace_with(tmp_path_factory.mktemp("shop"), shop=SHOP) as workspace:
        yield workspace


@pytest.fixture
def shop(_shop):
    """A workspace with one small table and a real kernel, and no conversation yet."""
    _shop.answers, _shop.notes, _shop.model, _shop.today = [], [], None, TODAY
    _shop.taught, _shop.report = Taught(), Report()
    return _shop


@pytest.fixture
def workspace():
    with contextlib.closing(Workspace()) as empty:
        empty.today = TODAY
        yield empty


@pytest.fixture(scope="session")
def reference_file():
    return (
        REFERENCE_MODEL
        if REFERENCE_MODEL.exists()
        else pytest.skip("the reference model is not here")
    )


@pytest.fixture
def warm_file(reference_file, home):
    """With the fixed prompt already read, which would take longer than most tests do."""
    home.mkdir(exist_ok=True)
    (TEST_HOME / "cache").mkdir(exist_ok=True)
    (home / "cache").symlink_to(TEST_HOME / "cache", target_is_directory=True)
    return reference_file


@pytest.fixture(scope="module")
def reference_model(reference_file):
    with contextlib.closing(ModelProcess(reference_file, TEST_HOME / "cache")) as process:
        yield process


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed: the test command says how")
    with Postgres() as server:
        yield server
