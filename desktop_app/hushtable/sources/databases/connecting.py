"""Connect to a database with the engine for its kind."""

from hushtable.sources.databases.engines import Engine
from hushtable.sources.wire import Connection


def connect(connection: Connection) -> Engine:
    # Each engine's library is slow to load, and opening a CSV needs neither.
    if connection.kind in ("duckdb", "large file"):
        from hushtable.sources.databases.duck import Duck

        return Duck(connection)
    from hushtable.sources.databases.servers import Server

    return Server(connection)
