"""Which storage holds the index."""

from pathlib import Path

from search_core.index.embedded.store import EmbeddedStore
from search_core.index.store import Store
from search_core.settings.index import IndexSettings
from search_core.shared import open_database


def open_store(home: Path, settings: IndexSettings) -> Store:
    if not (url := settings.shared_url):
        return EmbeddedStore(home / "index")
    database = open_database(url)

    from search_core.index.postgres.store import PostgresStore

    return PostgresStore(database, home)
