"""From the index's address to a store."""

from pathlib import Path

from index.sqlite.store import SqliteStore
from index.store import Store

EMBEDDED_FILE = "index.sqlite"


def open_store(
    address: str,
    home: Path,
    api_key: str = "",
    password: str = "",
    ca_file: str = "",
    *,
    create: bool = True,
    shards: int = 1,
) -> Store:
    """The store at the address. An empty one, or `sqlite`, means the embedded index in `home`."""
    if address.strip().lower() in ("", "sqlite"):
        return SqliteStore(home / EMBEDDED_FILE, create=create)
    # Imported here so that the embedded index does not wait for an HTTP client to load.
    from index.elastic.connection import Connection
    from index.elastic.store import ElasticStore

    connection = Connection(address.strip(), api_key=api_key, password=password, ca_file=ca_file)
    return ElasticStore(connection, create=create, shards=shards)
