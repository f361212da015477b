import pytest

from tests.databases.servers import Postgres, postgres_programs


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed: the test command says how")
    with Postgres() as server:
        yield server
