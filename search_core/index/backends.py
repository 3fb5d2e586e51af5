"""Which storage holds the index."""

from pathlib import Path

from search_core.index.embedded.store import EmbeddedStore
from search_core.index.store import Store
from search_core.settings.index import IndexSettings


def open_store(home: Path, settings: IndexSettings) -> Store:
    return EmbeddedStore(home / "index")
