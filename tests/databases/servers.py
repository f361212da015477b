"""A real PostgreSQL on loopback, and ways to put the same rows into each kind of database."""

import contextlib
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import duckdb
import sqlalchemy as sa

PASSWORD = "s3cret-marker"


def postgres_programs():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres(contextlib.AbstractContextManager):
    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="postgres-")), free_port()
        self.folder.joinpath("password").write_text(PASSWORD)
        # PostgreSQL refuses to run as root.
        self._user = {"user": "nobody"} if os.geteuid() == 0 else {}
        if self._user:
            shutil.chown(self.folder, "nobody")
        self._run("initdb", "-U", "owner", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--locale=C", "--no-sync")  # fmt: skip
        self.start()

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -F"
        self._run("pg_ctl", "-o", options, "-l", "log", "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-m", "immediate", "stop")

    def url(self, database="postgres"):
        return f"postgresql://owner:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def engine(self, database="postgres"):
        url = self.url(database).replace("postgresql", "postgresql+psycopg")
        return sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)

    def execute(self, database, sql):
        with self.engine(database).connect() as link:
            result = link.execute(sa.text(sql))
            return result.fetchall() if result.returns_rows else None

    def holding(self, database, frames):
        """Gives the new database's URL."""
        self.execute("postgres", f'CREATE DATABASE "{database}"')
        for name, frame in frames.items():
            frame.to_sql(name, self.engine(database), index=False)
        return self.url(database)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._user)


def sqlite_holding(file, frames):
    with contextlib.closing(sqlite3.connect(file)) as link:
        for name, frame in frames.items():
            frame.to_sql(
                name, link, index=False, dtype=dict.fromkeys(frame.select_dtypes(bool), "BOOLEAN")
            )
    return file


def duckdb_holding(file, frames):
    with duckdb.connect(file) as link:
        for name, frame in frames.items():
            link.from_df(frame).create(name)
    return file
